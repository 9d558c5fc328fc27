"""Cut time wherever a turn, a collar or a scored region begins or ends. Every score is a sum over the pieces."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from clustering.timeline import Diarization, Span

Voices = tuple[str, ...]
Durations = Counter[tuple[Voices, Voices]]  # milliseconds, by who speaks in the reference and in the hypothesis

REFERENCE, HYPOTHESIS, COLLAR, REGION, UNSCORED = range(5)


class Stretch(NamedTuple):
    """A piece of time in which the same people speak throughout."""

    start_ms: int
    end_ms: int
    reference: Voices
    hypothesis: Voices
    reference_turns: tuple[int, ...]
    in_collar: bool


def cut(reference: Diarization, hypothesis: Diarization, uem: Sequence[Span] | None, collar_ms: int) -> list[Stretch]:
    """The stretches in which anyone speaks, inside the UEM and outside what the reference marks as unscored."""
    # A speaker's overlapping turns are one turn. Those that only touch stay two, as in dscore and pyannote.
    reference, hypothesis = reference.merged(gap_ms=-1), hypothesis.merged(gap_ms=-1)
    spans = [(turn.start_ms, turn.end_ms, REFERENCE, turn.speaker) for turn in reference]
    if collar_ms:
        spans += [(edge - collar_ms, edge + collar_ms, COLLAR, "") for span in spans for edge in span[:2]]
    spans += [(turn.start_ms, turn.end_ms, HYPOTHESIS, turn.speaker) for turn in hypothesis]
    spans += [(start, end, REGION, "") for start, end in uem or () if end > start]
    spans += [(start, end, UNSCORED, "") for start, end in reference.unscored]
    edges = sorted(((edge, index) for index, span in enumerate(spans) for edge in span[:2]), key=itemgetter(0))

    open_spans: list[dict[int, str]] = [{}, {}, {}, {}, {}]
    speakers, clusters, collars, regions, unscored = open_spans
    stretches = []
    previous = 0
    for now, index in edges:
        if now > previous and (speakers or clusters) and (regions or uem is None) and not unscored:
            voices, labels = tuple(speakers.values()), tuple(clusters.values())
            stretches.append(Stretch(previous, now, voices, labels, tuple(speakers), bool(collars)))
        previous = now
        start, _, layer, name = spans[index]
        if now == start:
            open_spans[layer][index] = name
        else:
            del open_spans[layer][index]
    return stretches


def durations(stretches: Iterable[Stretch]) -> Durations:
    totals: Durations = Counter()
    for start, end, reference, hypothesis, _, _ in stretches:
        totals[reference, hypothesis] += end - start
    return totals


def time_together(times: Durations) -> Counter[tuple[str, str]]:
    """For how long each reference speaker and each cluster are both active."""
    together: Counter[tuple[str, str]] = Counter()
    for (speakers, clusters), ms in times.items():
        for speaker in speakers:
            for cluster in clusters:
                together[speaker, cluster] += ms
    return together
