"""The seven scores, kept as sums so that they add up over files."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    """How one score is named, explained and printed."""

    title: str
    explanation: str
    percent: bool
    lower_is_better: bool = False

    def format(self, value: float | None) -> str:
        if value is None:
            return "–"
        return f"{value:.2f}" if self.percent else f"{value:.3f}"


MEASURES = {
    "der": Measure("DER", "Missed, falsely detected and misattributed speech, as a share of all speech.", True, True),
    "jer": Measure("JER", "How far each speaker's time is off, with quiet and talkative people alike.", True, True),
    "gc": Measure("GC", "Good clustering: the share of turns that went to the right speaker.", True),
    "ch": Measure("CH", "Cluster homogeneity: the share of a found speaker's turns that are one person's.", True),
    "acp": Measure("acp", "Average cluster purity: 1 when no found speaker mixes two people.", False),
    "asp": Measure("asp", "Average speaker purity: 1 when nobody is split between found speakers.", False),
    "k": Measure("K", "The geometric mean of acp and asp. It is blind to false speech.", False),
}


@dataclass(frozen=True)
class Scores:
    """GC, CH, DER and JER in percent; acp, asp and K from 0 to 1. A score with nothing to measure is None."""

    speech_ms: int = 0
    missed_ms: int = 0
    false_alarm_ms: int = 0
    confusion_ms: int = 0
    speakers: int = 0
    jaccard_error_sum: float = 0
    turns: int = 0
    agreeing_turns: int = 0
    clusters: int = 0
    homogeneity_sum: float = 0
    alone_ms: int = 0
    cluster_purity_ms: float = 0
    speaker_purity_ms: float = 0

    @property
    def der(self) -> float | None:
        return _share(100 * (self.missed_ms + self.false_alarm_ms + self.confusion_ms), self.speech_ms)

    @property
    def missed(self) -> float | None:
        return _share(100 * self.missed_ms, self.speech_ms)

    @property
    def false_alarm(self) -> float | None:
        return _share(100 * self.false_alarm_ms, self.speech_ms)

    @property
    def confusion(self) -> float | None:
        return _share(100 * self.confusion_ms, self.speech_ms)

    @property
    def jer(self) -> float | None:
        return _share(100 * self.jaccard_error_sum, self.speakers)

    @property
    def gc(self) -> float | None:
        return _share(100 * self.agreeing_turns, self.turns)

    @property
    def ch(self) -> float | None:
        return _share(100 * self.homogeneity_sum, self.clusters)

    @property
    def acp(self) -> float | None:
        return _share(self.cluster_purity_ms, self.alone_ms)

    @property
    def asp(self) -> float | None:
        return _share(self.speaker_purity_ms, self.alone_ms)

    @property
    def k(self) -> float | None:
        return _share(math.sqrt(self.cluster_purity_ms * self.speaker_purity_ms), self.alone_ms)

    def as_dict(self) -> dict[str, float | None]:
        """The seven scores and the three parts of DER, by name."""
        return {name: getattr(self, name) for name in (*MEASURES, "missed", "false_alarm", "confusion")}

    def _repr_html_(self) -> str:
        from clustering.reports.scores import by_recording
        from clustering.reports.tables import html_table

        return html_table([row[1:] for row in by_recording({"": self})])


def total(scores: Iterable[Scores]) -> Scores:
    """Several files as one: DER, acp and asp weigh by time, JER by speaker, GC by turn and CH by cluster."""
    return Scores(*map(sum, zip(*(vars(one).values() for one in scores), strict=True)))


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
