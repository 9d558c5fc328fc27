"""Cutting a recording into stretches that are transcribed one at a time."""

from itertools import pairwise

from clustering.timeline import Diarization, Span

SLICE_MS = 300_000
LEEWAY_MS = 40_000  # by which a cut may move to find a pause
MARGIN_MS = 1000


def slices(labels: Diarization) -> list[Span]:
    """About equally long, and cut at the longest pause nearby. The same labels always give the same slices."""
    turns = labels.merged().turns
    if not turns:
        return []
    first, end = max(turns[0].start_ms - MARGIN_MS, 0), labels.end_ms + MARGIN_MS
    changes, reached = [], turns[0].start_ms  # each turn's pause before it, negative in overlap, and the pause's span
    for turn in turns:
        changes.append((turn.start_ms - reached, min(reached, turn.start_ms), turn.start_ms))
        reached = max(reached, turn.end_ms)

    def cut_near(aim: int) -> int:
        near = [change for change in changes if change[1] <= aim + LEEWAY_MS and change[2] >= aim - LEEWAY_MS]
        _, low, high = max(near, default=(0, aim, aim))
        return min(max((low + high) // 2, aim - LEEWAY_MS), aim + LEEWAY_MS)

    count = max(1, round((end - first) / SLICE_MS))
    cuts = [first, *(cut_near(first + number * (end - first) // count) for number in range(1, count)), end]
    return [(a, b) for a, b in pairwise(cuts) if any(turn.start_ms < b and turn.end_ms > a for turn in turns)]
