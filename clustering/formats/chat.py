"""TalkBank's CHAT: `*MOT: words`, with its start and end in milliseconds between two bullets."""

from __future__ import annotations

import re
from collections.abc import Iterator

from clustering.errors import LabelError
from clustering.formats.label_file import LabelFile, check_count, gather, named_turn, parse_each, within_count
from clustering.formats.source import RawFile
from clustering.formats.times import parse_seconds, quoted, span_ms
from clustering.timeline import Turn

UTTERANCE = re.compile(r"\*([^:\s]+):\s*(.*)")
BULLET = re.compile(r'[\x15•·](?:%\w+:"[^"]*"_)?(\d+)_(\d+)-?[\x15•·]')
SILENT = re.compile(r"0(?!\w)")  # an action without speech


def read(file: RawFile) -> LabelFile:
    file.check_pieces(b"_")
    utterances = list(parse_each(_utterances(file), _parse))
    check_count(sum(map(len, utterances)))
    if utterances and not any(utterances):
        raise LabelError("this CHAT transcript has no times. Link it to its recording in CLAN, or with Batchalign.")
    untimed = utterances.count([])
    notes = [f"Utterances without times were left out: {untimed}."] if untimed else []
    return LabelFile(gather((("", turn) for turns in utterances for turn in turns), notes))


def _utterances(file: RawFile) -> Iterator[tuple[int, str]]:
    """Each speaker's line with those that continue it. Headers (@) and dependent tiers (%) are passed over."""
    start = 0
    lines: list[str] = []
    for number, line in file.lines():
        if line[0] in "*%@":
            if lines:
                yield start, " ".join(lines)
            start, lines = number, [line] if line[0] == "*" else []
        elif not start:
            raise LabelError(f"line {number}: a CHAT file begins with @UTF8 or @Begin, not {quoted(line)}.")
        elif lines:
            lines.append(line)
    if lines:
        yield start, " ".join(lines)


def _parse(line: str) -> list[Turn] | None:
    utterance = UTTERANCE.match(line)
    if utterance is None:
        raise LabelError(f"an utterance begins like '*MOT:', not {quoted(line)}.")
    if SILENT.match(utterance[2]):
        return None
    spans = (span_ms(*(parse_seconds(ms) / 1000 for ms in times.groups())) for times in BULLET.finditer(utterance[2]))
    return within_count(named_turn(span, utterance[1]) for span in spans)
