"""Audacity's label track: start, end and label, between tabs."""

from __future__ import annotations

import re

from clustering.errors import LabelError
from clustering.formats.captions import labels_of
from clustering.formats.cues import Cue
from clustering.formats.label_file import UNNAMED, Entry, LabelFile, gather, named_turn, parse_each, within_count
from clustering.formats.source import RawFile
from clustering.formats.target import Target
from clustering.formats.times import parse_seconds, span_ms
from clustering.timeline import Diarization, Span

WHISPERX = re.compile(r"\[\[([^\]]{1,80})\]\]")  # "[[SPEAKER_00]]Hello", and bare words where it could not tell
PREFIX = re.compile(r"([^:]{1,80}): ")
SENTENCE = re.compile(r"\S+ .*[.?!,]$|(\S+ ){5}|.{4}[。？！]$")


def read(file: RawFile) -> LabelFile:
    # A line that begins with a backslash gives the frequency range of the label above it.
    rows = within_count((number, _fields(line)) for number, line in file.lines() if line[0] not in "\\#")
    if rows and all(len(fields) == 2 for _, fields in rows):
        entries = parse_each(rows, lambda fields: ("", named_turn(_span(fields), UNNAMED)))
        return LabelFile(gather(entries), without_speakers="its labels have no text, so they don't say who spoke.")
    labels = ["".join(fields[2:]) for _, fields in rows]
    if any(map(WHISPERX.match, labels)):
        return LabelFile(gather(parse_each(rows, _whisperx)))
    if _is_transcript(labels):
        return labels_of(list(parse_each(rows, lambda fields: Cue(*_span(fields), "".join(fields[2:])))))
    return LabelFile(gather(parse_each(rows, lambda fields: ("", named_turn(_span(fields), "".join(fields[2:]))))))


def _whisperx(fields: list[str]) -> Entry:
    name = WHISPERX.match("".join(fields[2:]))
    return "", named_turn(_span(fields), name[1] if name else "", required=False)


def _is_transcript(labels: list[str]) -> bool:
    """Names come again, where what people say mostly differs."""
    distinct = set(labels)
    if len(labels) < 2 or 2 * len(distinct) <= len(labels):
        return False
    names = [found[1] for label in distinct if (found := PREFIX.match(label))]
    has_names = 1 < len(set(names)) < len(names) and 2 * len(names) > len(distinct)
    return has_names or 2 * sum(bool(SENTENCE.match(label[:300])) for label in distinct) > len(distinct)


def _fields(line: str) -> list[str]:
    return re.split(r"\t+" if "\t" in line else " +", line, maxsplit=2)


def _span(fields: list[str]) -> Span:
    if len(fields) < 2:
        raise LabelError("an Audacity label has a start, an end and a name, between tabs.")
    return span_ms(parse_seconds(fields[0]), parse_seconds(fields[1]))


def write(diarization: Diarization, target: Target) -> str:
    return "".join(f"{turn.start_ms / 1000:.6f}\t{turn.end_ms / 1000:.6f}\t{turn.speaker}\n" for turn in diarization)
