"""Praat's TextGrid, in its long and short text forms.

praatio writes them. Its reader takes a cut-off file for a whole one, so they are read here as Praat reads them:
as a stream of numbers and quoted strings, with everything else a comment.
"""

from __future__ import annotations

import re

from praatio.utilities.constants import Interval
from praatio.utilities.textgrid_io import getTextgridAsStr

from clustering.errors import LabelError
from clustering.formats.label_file import LabelFile, check_count, clean_name
from clustering.formats.source import RawFile
from clustering.formats.target import Target
from clustering.formats.tiers import Intervals, RawTier, check_tier_count, read_tiers, speaker_tiers
from clustering.formats.times import parse_seconds, quoted, span_ms
from clustering.timeline import Diarization

TOKEN = re.compile(r'"(?P<text>(?:[^"]++|"")*+)"|(?<![^\s=])(?P<number>[-+]?\.?\d[^\s!]*)|![^\r\n]*|\[[\d ]*+\]')


class _Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = (token for token in TOKEN.finditer(text) if token.lastgroup)
        self._position = 0

    @property
    def line(self) -> int:
        return self._text.count("\n", 0, self._position) + 1

    def take(self, kind: str) -> str:
        token = next(self._tokens, None)
        if token is None:
            raise LabelError("the TextGrid ends too soon. Was it cut off?")
        self._position = token.start()
        if token.lastgroup != kind:
            raise LabelError(f"expected a {kind}, and found {quoted(token[0])}.")
        return token[kind].replace('""', '"').strip()

    def seconds(self) -> float:
        return parse_seconds(self.take("number"))

    def count(self) -> int:
        if not (text := self.take("number")).isdecimal() or len(text) > 9:
            raise LabelError(f"{quoted(text)} is not a count.")
        return int(text)

    def check_end(self) -> None:
        if token := next(self._tokens, None):
            self._position = token.start()
            raise LabelError("the TextGrid has more tiers or intervals than it says.")


def read(file: RawFile) -> LabelFile:
    if file.data.startswith(b"ooBinaryFile"):
        raise LabelError("it is a binary TextGrid. In Praat, choose 'Save as text file'.")
    tokens = _Tokens(file.text)
    try:
        if not tokens.take("text").startswith("ooTextFile") or tokens.take("text") != "TextGrid":
            raise LabelError("it does not begin as a TextGrid does.")
        tokens.seconds(), tokens.seconds()
        count = 0 if "<absent>" in file.text[:200] else tokens.count()
        check_tier_count(count)
        tiers = [_tier(tokens) for _ in range(count)]
        tokens.check_end()
    except LabelError as error:
        raise LabelError(f"line {tokens.line}: {error}") from error
    return read_tiers(tiers, file.tiers)


def _tier(tokens: _Tokens) -> RawTier:
    kind, name = tokens.take("text"), clean_name(tokens.take("text"))
    tokens.seconds(), tokens.seconds()
    tier = RawTier(name, "" if kind == "IntervalTier" else "points, not intervals")
    for _ in range(tokens.count()):
        times = [tokens.seconds() for _ in range(1 if tier.unfit else 2)]
        if (text := tokens.take("text")) and not tier.unfit:
            tier.intervals.append((span_ms(*times), text))
            check_count(len(tier.intervals))
    return tier


def write(diarization: Diarization, target: Target) -> str:
    return write_tiers(speaker_tiers(diarization), target)


def write_tiers(tiers: Intervals, target: Target) -> str:
    end = max(target.duration_ms, 1) / 1000
    grid = [
        {
            "class": "IntervalTier",
            "name": name,
            "xmin": 0,
            "xmax": end,
            "entries": [Interval(start / 1000, stop / 1000, text) for start, stop, text in intervals],
        }
        for name, intervals in (tiers or {"speech": []}).items()  # Praat needs a tier
    ]
    return getTextgridAsStr({"xmin": 0, "xmax": end, "tiers": grid}, "long_textgrid", includeBlankSpaces=True)
