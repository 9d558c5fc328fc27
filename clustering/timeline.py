"""Who spoke when, in integer milliseconds, and the one mapping between frames and time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from operator import attrgetter
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

RATE = 16_000  # samples a second of all audio that is analysed

Span = tuple[int, int]  # start and end, in milliseconds or frames


@dataclass(frozen=True, order=True, slots=True)
class Turn:
    """One speaker talking from `start_ms` up to `end_ms`."""

    start_ms: int
    end_ms: int
    speaker: str
    confidence: float | None = field(default=None, compare=False)

    @property
    def duration_ms(self) -> int:
        return self.end_ms - self.start_ms


@dataclass(frozen=True, init=False)
class Diarization:
    """A recording's turns in time order. Turns of different speakers may overlap.

    `notes` are sentences for the user. `details` is plain JSON data about how the labels were made.
    `unscored` are the regions that a reference marks as not to be scored.
    """

    turns: tuple[Turn, ...]
    notes: tuple[str, ...] = field(compare=False)
    details: Mapping[str, Any] = field(compare=False, repr=False)
    unscored: tuple[Span, ...]

    def __init__(
        self,
        turns: Iterable[Turn] = (),
        notes: Iterable[str] = (),
        details: Mapping[str, Any] | None = None,
        unscored: Iterable[Span] = (),
    ) -> None:
        ordered = sorted(turns, key=attrgetter("start_ms", "end_ms", "speaker"))
        object.__setattr__(self, "turns", tuple(ordered))
        object.__setattr__(self, "notes", tuple(notes))
        object.__setattr__(self, "details", details or {})
        object.__setattr__(self, "unscored", tuple(union(unscored)))

    def __iter__(self) -> Iterator[Turn]:
        return iter(self.turns)

    @property
    def speakers(self) -> list[str]:
        """In the order in which they first speak."""
        return list(dict.fromkeys(turn.speaker for turn in self.turns))

    @property
    def end_ms(self) -> int:
        return max((turn.end_ms for turn in self.turns), default=0)

    def talk_time_ms(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for turn in self.merged():
            totals[turn.speaker] += turn.duration_ms
        return dict(totals)

    def merged(self, gap_ms: int = 0) -> Diarization:
        """Join each speaker's turns that overlap, touch or lie at most `gap_ms` apart, and drop empty ones."""
        kept: list[Turn] = []
        latest: dict[str, int] = {}
        for turn in self.turns:
            if turn.end_ms <= turn.start_ms:
                continue
            index = latest.get(turn.speaker)
            if index is None or turn.start_ms - kept[index].end_ms > gap_ms:
                latest[turn.speaker] = len(kept)
                kept.append(turn)
            elif turn.end_ms > kept[index].end_ms:
                kept[index] = replace(kept[index], end_ms=turn.end_ms)
        return self if len(kept) == len(self.turns) else replace(self, turns=tuple(kept))

    def renamed(self, names: Mapping[str, str]) -> Diarization:
        turns = tuple(replace(turn, speaker=names.get(turn.speaker, turn.speaker)) for turn in self.turns)
        return replace(self, turns=turns)

    def to_rows(self) -> list[dict[str, Any]]:
        """For `pandas.DataFrame` and its like: `start` and `end` in seconds, and `speaker`."""
        from clustering import conversions

        return conversions.to_rows(self)

    @staticmethod
    def from_rows(rows: Any) -> Diarization:
        """From a data frame, from mappings, or from (start, end, speaker) tuples."""
        from clustering import conversions

        return conversions.from_rows(rows)

    def to_annotation(self, uri: str | None = None) -> Any:
        """As a `pyannote.core.Annotation`."""
        from clustering import conversions

        return conversions.to_annotation(self, uri)

    @staticmethod
    def from_annotation(annotation: Any) -> Diarization:
        from clustering import conversions

        return conversions.from_annotation(annotation)

    def _repr_svg_(self) -> str:
        from clustering.reports.figures import timeline_svg

        return timeline_svg(self)

    def _repr_html_(self) -> str:
        return self._repr_svg_() + "".join(f"<p>{escape(note)}</p>" for note in self.notes)


def joined(parts: Iterable[tuple[Diarization, int]]) -> Diarization:
    """The labels of a recording's tracks or parts as one. Each comes with the millisecond at which it starts."""
    turns: list[Turn] = []
    notes: list[str] = []
    unscored: list[Span] = []
    for part, at in parts:
        turns += (replace(turn, start_ms=turn.start_ms + at, end_ms=turn.end_ms + at) for turn in part)
        notes += part.notes
        unscored += ((start + at, end + at) for start, end in part.unscored)
    return Diarization(turns, dict.fromkeys(notes), unscored=unscored)


def union(spans: Iterable[Span]) -> list[Span]:
    """The same time, as spans that are in order and apart."""
    apart: list[Span] = []
    for start, end in sorted(spans):
        if apart and start <= apart[-1][1]:
            apart[-1] = apart[-1][0], max(end, apart[-1][1])
        elif end > start:
            apart.append((start, end))
    return apart


def without(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    """The time that is in `spans` and not in `holes`."""
    ahead = union(holes)[::-1]
    left = []
    for start, end in union(spans):
        while ahead and ahead[-1][1] <= end:
            hole_start, hole_end = ahead.pop()
            left.append((start, hole_start))
            start = max(start, hole_end)
        left.append((start, min(end, ahead[-1][0]) if ahead else end))
    return union(left)


def speaker_name(index: int) -> str:
    """What every method calls the speaker who is `index`-th to speak."""
    return f"S{index + 1}"


@dataclass(frozen=True, slots=True)
class FrameGrid:
    """Frames `hop` samples apart, the first centred on sample `first_centre`.

    A frame stands for the `hop` samples around its centre.
    """

    hop: int
    first_centre: int

    @property
    def per_second(self) -> float:
        return RATE / self.hop

    def frames_in(self, seconds: float) -> int:
        return round(seconds * self.per_second)

    def centre(self, frame: int) -> int:
        """The sample on which a frame is centred."""
        return self.first_centre + frame * self.hop

    def count(self, samples: int) -> int:
        """How many frames are centred inside a recording of this length."""
        return max(0, -((self.first_centre - samples) // self.hop))

    def edge_ms(self, frame: int) -> int:
        """When a frame begins, which is when the one before it ends."""
        return 0 if frame <= 0 else round((self.centre(frame) - self.hop / 2) * 1000 / RATE)

    def frame_at(self, ms: int) -> int:
        """The first frame centred at or after this time."""
        return self.count(ms * RATE // 1000)


def true_spans(mask: np.ndarray) -> list[Span]:
    """Each stretch of True in a row of booleans, as its first index and the one after its last."""
    import numpy as np  # here, so that reading labels and `diarize --help` don't wait for numpy

    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
