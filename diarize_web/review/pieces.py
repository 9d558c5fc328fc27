"""Several sets of labels, cut at every boundary of any of them, so that they can be compared moment by moment."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from clustering.timeline import Diarization, Turn

Speaking = dict[str, Turn]  # who speaks, and in which turn


def pieces(*labels: Diarization) -> Iterator[tuple[int, int, list[Speaking]]]:
    """Each stretch in which nothing changes, as its start, its end and who speaks in each set. They leave no gap."""
    starting: defaultdict[int, list[tuple[int, Turn]]] = defaultdict(list)
    for side, diarization in enumerate(labels):
        for turn in diarization:
            starting[turn.start_ms].append((side, turn))
    times = {*starting, *(turn.end_ms for diarization in labels for turn in diarization)}
    sides: list[Speaking] = [{} for _ in labels]
    for start_ms, end_ms in pairwise(sorted(times)):
        sides = [{name: turn for name, turn in speaking.items() if turn.end_ms > start_ms} for speaking in sides]
        for side, turn in starting.get(start_ms, ()):
            under_way = sides[side].get(turn.speaker)
            if turn.end_ms > (under_way.end_ms if under_way else start_ms):
                sides[side][turn.speaker] = turn
        yield start_ms, end_ms, sides
