"""Put speakers' names on the lines of a transcriber's captions."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from clustering.errors import LabelError, OptionError
from clustering.formats import read_captions
from clustering.formats.coverage import check_length
from clustering.formats.cues import Cue, write_cues
from clustering.formats.delimited import write_rows
from clustering.formats.shaping import turns_by_speaker
from clustering.formats.source import Readable, load, naming
from clustering.formats.times import as_seconds
from clustering.timeline import Diarization, Turn

TRANSCRIPT_FORMATS = ("txt", "vtt", "srt", "csv", "json")
MAX_LINES = 50_000
UNKNOWN = "Unknown"
# Caption times are loose, so a second speaker counts from this long, or this share of a short line.
SECOND_SPEAKER_MS, SECOND_SPEAKER_SHARE = 500, 0.3
REACH_MS = 1000  # how far to look for a speaker when nobody speaks during a line


@dataclass(frozen=True, slots=True)
class Line:
    """`speaker` talks longest during it, or is None if nobody is near. It is flagged if there are `others`."""

    start_ms: int
    end_ms: int
    text: str
    speaker: str | None
    others: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        times = {"start": self.start_ms / 1000, "end": self.end_ms / 1000}
        return {**times, "speaker": self.speaker, "others": list(self.others), "text": self.text}


def read_transcript(file: Readable, name: str = "", *, duration_ms: int | None = None) -> list[Cue]:
    """The lines of a WebVTT or SRT file, in order. Any names in it give way to ours."""
    data, name = load(file, name)
    captions = read_captions(data, name)
    with naming(name):
        cues = sorted((cue for cue in captions.cues if cue.text), key=lambda cue: cue.start_ms)
        if not cues:
            raise LabelError("its captions have no words.")
        if len(cues) > MAX_LINES:
            raise LabelError(f"it has more than {MAX_LINES:,} lines, the limit for a transcript.")
        if duration_ms is not None:
            check_length(Diarization(Turn(cue.start_ms, cue.end_ms, "") for cue in cues), duration_ms)
    return cues


def name_lines(cues: Iterable[Cue], diarization: Diarization) -> list[Line]:
    clocks = {speaker: _TalkClock(turns) for speaker, turns in turns_by_speaker(diarization).items()}

    def talk(start_ms: int, end_ms: int) -> dict[str, int]:
        return {name: ms for name, clock in clocks.items() if (ms := clock.at(end_ms) - clock.at(start_ms))}

    lines = []
    for cue in cues:
        during = talk(cue.start_ms, cue.end_ms)
        near = during or talk(cue.start_ms - REACH_MS, cue.end_ms + REACH_MS)
        speaker, *rest = sorted(near, key=lambda name: -near[name]) or [""]
        enough = max(1, min(SECOND_SPEAKER_MS, SECOND_SPEAKER_SHARE * (cue.end_ms - cue.start_ms)))
        others = tuple(name for name in rest if during.get(name, 0) >= enough)
        lines.append(Line(cue.start_ms, cue.end_ms, cue.text, speaker or None, others))
    return lines


class _TalkClock:
    """How long one speaker has talked by any moment."""

    def __init__(self, turns: list[Turn]) -> None:
        self._turns = turns
        self._starts = [turn.start_ms for turn in turns]
        self._totals = list(accumulate(turn.duration_ms for turn in turns))

    def at(self, ms: int) -> int:
        latest = bisect_right(self._starts, ms) - 1
        return 0 if latest < 0 else self._totals[latest] - max(0, self._turns[latest].end_ms - ms)


def format_transcript(lines: Sequence[Line], format: str = "txt") -> bytes:
    """Text is "Name: words", a line each. CSV and JSON also say who else speaks during a line."""
    cues = [Cue(line.start_ms, line.end_ms, line.text, line.speaker or UNKNOWN) for line in lines]
    match format:
        case "txt":
            text = "".join(f"{cue.speaker}: {cue.text}\n" for cue in cues)
        case "vtt" | "srt":
            text = write_cues(cues, format)
        case "csv":
            rows = (
                (as_seconds(cue.start_ms), as_seconds(cue.end_ms), cue.speaker, ", ".join(line.others), cue.text)
                for cue, line in zip(cues, lines, strict=True)
            )
            text = write_rows([("start", "end", "speaker", "others", "text"), *rows])
        case "json":
            text = json.dumps({"lines": [line.as_json() for line in lines]}, ensure_ascii=False, indent=1) + "\n"
        case _:
            raise OptionError(
                f"A transcript cannot be written as {format!r}. Choose from {', '.join(TRANSCRIPT_FORMATS)}."
            )
    return text.encode()
