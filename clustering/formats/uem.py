"""NIST's UEM, the regions to score: `file channel start end`."""

from __future__ import annotations

from clustering.errors import LabelError
from clustering.formats.label_file import UNNAMED, Entry, LabelFile, gather, parse_each
from clustering.formats.source import RawFile
from clustering.formats.times import parse_seconds, span_ms
from clustering.timeline import Turn


def read(file: RawFile) -> LabelFile:
    reason = "a UEM says which parts to score, not who spoke."
    return LabelFile(gather(parse_each(file.records(), _parse)), without_speakers=reason)


def _parse(line: str) -> Entry:
    fields = line.rsplit(maxsplit=3)
    if len(fields) < 4:
        raise LabelError(f"a UEM line has four fields (file, channel, start, end), and this has {len(fields)}.")
    return fields[0], Turn(*span_ms(parse_seconds(fields[2]), parse_seconds(fields[3])), UNNAMED)
