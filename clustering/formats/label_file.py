"""What a reader returns: turns by recording, gathered within the limits."""

from __future__ import annotations

import heapq
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from clustering.errors import LabelError
from clustering.formats.file_ids import find_file_id
from clustering.formats.times import quoted
from clustering.timeline import Diarization, Turn

MAX_TURNS = 200_000
MAX_SPEAKERS = 1000
MAX_AT_ONCE = 50
MAX_NAME_LENGTH = 200
UNNAMED = "speech"  # the one speaker of a file that names none
UNSCORED = "\0"  # in place of a speaker: the span is not to be scored. No name can be this.
# What is replaced in a name, in this order. The editor is sent these, so JavaScript must read them alike.
NAME_CLEANING = (
    (r"[\u200b\u2060\ufeff\ufffe\uffff]", ""),
    (r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " "),
    (r"^ | $", ""),
)

Entry = tuple[str, Turn]  # a file id, or "" where the file gives none, and a turn
Item = TypeVar("Item")
Parsed = TypeVar("Parsed")


class NotLabels(LabelError):
    """Not a damaged label file, but some other kind of file."""


class NoSpeakers(LabelError):
    """It has times, but does not say who spoke."""


@dataclass(frozen=True)
class Tier:
    """A tier of an ELAN or Praat file. `reason` says why it is left out unless chosen."""

    name: str
    turns: int
    taken: bool
    reason: str = ""


@dataclass(frozen=True)
class LabelFile:
    """`recordings` are keyed by file id. `without_speakers` says why the turns are unnamed, if they are.

    `assumed_encoding` is set if the file was not UTF-8, and nobody had said what it was.
    """

    recordings: dict[str, Diarization] = field(default_factory=dict)
    tiers: tuple[Tier, ...] = ()
    without_speakers: str = ""
    assumed_encoding: bool = False

    def noting(self, *notes: str) -> LabelFile:
        """With these notes on every recording."""
        if not notes:
            return self
        noted = {key: replace(labels, notes=(*notes, *labels.notes)) for key, labels in self.recordings.items()}
        return replace(self, recordings=noted)

    def pick(self, recording: str | None = None) -> Diarization:
        """The turns of the recording with this name. A file with only one id needn't match."""
        if len(self.recordings) <= 1:
            return next(iter(self.recordings.values()), Diarization())
        file_id = find_file_id(self.recordings, recording or "")
        if file_id is None:
            some = ", ".join(map(quoted, list(self.recordings)[:5]))
            problem = f"none is {quoted(recording)}" if recording else "one must be chosen"
            raise LabelError(f"it labels {len(self.recordings)} recordings (such as {some}), and {problem}.")
        return self.recordings[file_id]


@lru_cache(maxsize=MAX_SPEAKERS)
def clean_name(name: str) -> str:
    """One spelling for names that look alike: no control characters, single spaces and composed accents."""
    if len(name) > MAX_NAME_LENGTH:
        raise LabelError(f"the name {quoted(name)} is longer than {MAX_NAME_LENGTH} characters.")
    for pattern, replacement in NAME_CLEANING:
        name = re.sub(pattern, replacement, name)
    return unicodedata.normalize("NFC", name)


def parse_each(
    items: Iterable[tuple[int, Item]], parse: Callable[[Item], Parsed | None], unit: str = "line"
) -> Iterator[Parsed]:
    """Parse numbered lines or rows, skipping those that give None, and say which one is at fault."""
    count = 0
    for number, item in items:
        try:
            parsed = parse(item)
        except LabelError as error:
            raise LabelError(f"{unit} {number}: {error}") from error
        if parsed is not None:
            check_count(count := count + 1)
            yield parsed


def within_count(items: Iterable[Item]) -> list[Item]:
    """As a list, which is refused as soon as it has more items than a file may have turns."""
    listed = list(islice(items, MAX_TURNS + 1))
    check_count(len(listed))
    return listed


def check_count(turns: int) -> None:
    if turns > MAX_TURNS:
        raise LabelError(f"it has more than {MAX_TURNS:,} turns, the limit for a label file.")


def named_turn(span: tuple[int, int], speaker: str, required: bool = True) -> Turn:
    name = clean_name(speaker)
    if required and not name and span[1] > span[0]:
        raise LabelError("the turn has no speaker.")
    return Turn(*span, name)


def gather(entries: Iterable[Entry], notes: Collection[str] = ()) -> dict[str, Diarization]:
    """Each recording's turns, less those of no length. Those without a speaker are left out, and counted in a note."""
    by_id = defaultdict(list)
    for file_id, turn in entries:
        by_id[file_id].append(turn)
    return {file_id: _within_limits(_recording(turns, notes)) for file_id, turns in by_id.items()}


def _recording(turns: list[Turn], notes: Collection[str]) -> Diarization:
    turns = [turn for turn in turns if turn.end_ms > turn.start_ms]
    if unnamed := sum(not turn.speaker for turn in turns):
        notes = [*notes, f"Segments without a speaker were left out: {unnamed}."]
    unscored = ((turn.start_ms, turn.end_ms) for turn in turns if turn.speaker == UNSCORED)
    return Diarization((turn for turn in turns if turn.speaker not in ("", UNSCORED)), notes, unscored=unscored)


def _within_limits(diarization: Diarization) -> Diarization:
    speakers = len(diarization.speakers)
    if speakers > MAX_SPEAKERS:
        raise LabelError(f"it names {speakers:,} speakers, and the limit is {MAX_SPEAKERS:,}. Are they words?")
    if speakers > MAX_AT_ONCE:
        ends: list[int] = []
        for turn in diarization.merged():
            while ends and ends[0] <= turn.start_ms:
                heapq.heappop(ends)
            heapq.heappush(ends, turn.end_ms)
            if len(ends) > MAX_AT_ONCE:
                raise LabelError(f"more than {MAX_AT_ONCE} people speak at once at {turn.start_ms / 1000:g} s.")
    return diarization
