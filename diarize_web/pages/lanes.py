"""Sets of labels lined up for the timeline, with one colour for one person throughout."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self, cast

from django.core.cache import caches

from clustering.scoring import Comparison, Scores, compare
from clustering.timeline import Diarization, Span
from diarize_web.recordings.turns import encode_turns


@dataclass(frozen=True)
class Verdict:
    """As much of a comparison as a page shows."""

    scores: Scores
    mapping: dict[str, str]
    errors: list[tuple[int, int, str]]
    confusion: dict[tuple[str | None, str | None], int]

    @classmethod
    def of(cls, comparison: Comparison) -> Self:
        errors = [(start, end, kind) for start, end, kind in comparison.errors()]
        return cls(comparison.scores, comparison.mapping, errors, comparison.confusion_matrix())


@dataclass(eq=False)
class Lane:
    """`line_up` fills in each speaker's colour slot and, if there is a truth, its verdict."""

    id: str
    title: str
    diarization: Diarization
    subtitle: str = ""
    slots: dict[str, int] = field(default_factory=dict)
    verdict: Verdict | None = None

    def label(self, speaker: str) -> str:
        """The speaker's name, with who they are in the truth."""
        match = self.verdict.mapping.get(speaker, speaker) if self.verdict else speaker
        return speaker if match == speaker else f"{speaker} · {match}"

    def as_json(self) -> dict[str, Any]:
        """What lanes.js reads."""
        return {
            "id": self.id,
            "title": self.title,
            "subtitle": self.subtitle,
            "speakers": [{"name": name, "slot": slot, "label": self.label(name)} for name, slot in self.slots.items()],
            "turns": encode_turns(self.diarization),
            "errors": self.verdict.errors if self.verdict else None,
        }


def line_up(lanes: Sequence[Lane], *, first_is_truth: bool, uem: Sequence[Span] | None = None) -> None:
    """Match every lane's speakers to the first lane's. Those left over get colours that it does not use."""
    if not lanes:
        return
    first, *others = lanes
    first.slots = {speaker: slot for slot, speaker in enumerate(first.diarization.speakers)}
    for lane in others:
        verdict = _verdict(first.diarization, lane.diarization, uem)
        matched = {speaker: first.slots[match] for speaker, match in verdict.mapping.items()}
        spare = count(len(first.slots))
        slots = {name: matched[name] if name in matched else next(spare) for name in lane.diarization.speakers}
        lane.slots = dict(sorted(slots.items(), key=lambda item: item[1]))
        lane.verdict = verdict if first_is_truth else None


def _verdict(truth: Diarization, labels: Diarization, uem: Sequence[Span] | None) -> Verdict:
    """Cached by content, so it is never stale. It is most of the work of a long meeting's page."""
    key = f"{hash(truth)}:{hash(labels)}:{hash(repr(uem))}"
    return cast(Verdict, caches["verdicts"].get_or_set(key, lambda: Verdict.of(compare(truth, labels, uem=uem))))


def speaker_slots(diarizations: Sequence[Diarization]) -> list[dict[str, int]]:
    lanes = [Lane("", "", diarization) for diarization in diarizations]
    line_up(lanes, first_is_truth=False)
    return [lane.slots for lane in lanes]
