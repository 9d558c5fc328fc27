"""NIST's MDTM: `file channel start duration speaker confidence gender name`."""

from __future__ import annotations

from clustering.errors import LabelError
from clustering.formats.label_file import Entry, LabelFile, gather, named_turn, parse_each
from clustering.formats.source import RawFile
from clustering.formats.times import parse_seconds, span_ms


def read(file: RawFile) -> LabelFile:
    return LabelFile(gather(parse_each(file.records(), _parse)))


def _parse(line: str) -> Entry | None:
    fields = line.split(maxsplit=7)
    if len(fields) < 8:
        raise LabelError(f"an MDTM line has eight fields, and this has {len(fields)}.")
    start = parse_seconds(fields[2])
    turn = named_turn(span_ms(start, start + parse_seconds(fields[3])), fields[7])
    return (fields[0], turn) if fields[4].lower() == "speaker" else None
