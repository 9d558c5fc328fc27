"""NIST's CTM: `file channel start duration word confidence`. The standard has no speaker, so tools improvise."""

from __future__ import annotations

import re

from clustering.errors import LabelError
from clustering.formats import words
from clustering.formats.label_file import (
    MAX_AT_ONCE,
    UNNAMED,
    Entry,
    LabelFile,
    gather,
    named_turn,
    parse_each,
    within_count,
)
from clustering.formats.source import RawFile
from clustering.formats.times import parse_seconds, span_ms
from clustering.timeline import Span

GECKO_ID = re.compile(r"(.*)_\d{5}_audio")  # the speaker, and the number of their turn
NO_SPEAKERS = "this CTM times words, but doesn't say who spoke them. Give the RTTM or STM file that goes with it."


def read(file: RawFile) -> LabelFile:
    rows = list(parse_each(file.records(), _parse))
    channels = {fields[1] for _, fields in rows}

    def entries(span: Span, fields: list[str]) -> list[Entry]:
        if gecko := GECKO_ID.fullmatch(fields[0]):
            return [("", named_turn(span, name, required=False)) for name in gecko[1].split("+", MAX_AT_ONCE)]
        if len(fields) == 8 and fields[7] not in ("NA", "<NA>"):  # NIST's Rich Transcription and NeMo
            return [(fields[0], named_turn(span, fields[7]))]
        if len(channels) > 1:  # the sides of a call, or NeMo's speakers
            return [(fields[0], named_turn(span, fields[1]))]
        return [(fields[0], named_turn(span, UNNAMED))]

    recordings = gather(words.turns_of(within_count(entry for row in rows for entry in entries(*row))), [words.NOTE])
    is_unnamed = {name for labels in recordings.values() for name in labels.speakers} == {UNNAMED}
    return LabelFile(recordings, without_speakers=NO_SPEAKERS if is_unnamed else "")


def _parse(line: str) -> tuple[Span, list[str]]:
    fields = line.split(maxsplit=8)
    if len(fields) < 5:
        raise LabelError(f"a CTM line has a file, channel, start, duration and word; this has {len(fields)} fields.")
    start = parse_seconds(fields[2])
    return span_ms(start, start + parse_seconds(fields[3])), fields
