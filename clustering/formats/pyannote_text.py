"""What pyannote's users print: an annotation, or the lines of the loop in its README."""

from __future__ import annotations

import re

from clustering.errors import LabelError
from clustering.formats.label_file import Entry, LabelFile, gather, named_turn, parse_each
from clustering.formats.source import RawFile
from clustering.formats.times import parse_seconds, quoted, span_ms

ANNOTATION = re.compile(r"\[ *(-?[\d:.]+) --> +([\d:.]+)\] (?:[A-Z]{1,4}|\d+|_) (\S+(?: \d+)?)")
LOOP = re.compile(r"start=([-\d.]+)s stop=([\d.]+)s (?:speaker_)?(.+)")


def read(file: RawFile) -> LabelFile:
    return LabelFile(gather(parse_each(file.lines(), _parse)))


def _parse(line: str) -> Entry:
    found = ANNOTATION.fullmatch(line) or LOOP.fullmatch(line)
    if found is None:
        raise LabelError(f"{quoted(line)} is not a turn as pyannote prints it. Save the labels with write_rttm.")
    start = 0 if found[1].startswith("-") else parse_seconds(found[1])
    return "", named_turn(span_ms(start, parse_seconds(found[2])), found[3])
