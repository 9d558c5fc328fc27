"""NIST's STM: `file channel speaker start end words`."""

from __future__ import annotations

from clustering.errors import LabelError
from clustering.formats.label_file import UNSCORED, Entry, LabelFile, gather, named_turn, parse_each
from clustering.formats.source import RawFile
from clustering.formats.times import parse_seconds, span_ms
from clustering.timeline import Turn

NOBODY = {"inter_segment_gap", "intersegment_gap"}
IGNORE = "ignore_time_segment_in_scoring"


def read(file: RawFile) -> LabelFile:
    return LabelFile(gather(parse_each(file.records(), _parse)))


def _parse(line: str) -> Entry | None:
    fields = line.split(maxsplit=5)
    if len(fields) < 5:
        raise LabelError(
            f"an STM line begins with file, channel, speaker, start and end; this has {len(fields)} fields."
        )
    file_id, _, speaker, start, end = fields[:5]
    is_unscored = speaker.lower() == "excluded_region" or IGNORE in line.lower()
    if speaker.lower() in NOBODY and not is_unscored:
        return None
    span = span_ms(parse_seconds(start), parse_seconds(end))
    return file_id, Turn(*span, UNSCORED) if is_unscored else named_turn(span, speaker)
