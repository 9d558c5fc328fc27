"""How many speakers each source has, and what other number it might have been."""

import numpy as np

from clustering.methods.fused.cluster.speakers import Hierarchy

SAME_SPEAKER = 0.45  # a little under even odds, since a group's chance is often shared between two larger ones
CLOSE_CALL = 0.2  # the count is in doubt if moving that threshold this far changes it


def choose_counts(hierarchies: list[Hierarchy], fewest: int | None, most: int | None) -> list[int]:
    """Each source's number of speakers, moved where it is least sure until the total is within bounds."""
    counts = [hierarchy.count(SAME_SPEAKER) for hierarchy in hierarchies]
    sources = range(len(counts))
    while most is not None and sum(counts) > max(most, len(counts)):
        counts[max(sources, key=lambda at: (counts[at] > 1, hierarchies[at].doubt_of(counts[at])))] -= 1
    while fewest is not None and counts and sum(counts) < fewest:
        doubt, source = min((hierarchies[at].doubt_of(counts[at] + 1), at) for at in sources)
        if doubt == np.inf:
            break
        counts[source] += 1
    return counts


def other_count(hierarchies: list[Hierarchy], found: int, fewest: int | None, most: int | None) -> int | None:
    """The next likeliest number of speakers within the bounds, if it was a close call."""
    for shift in sorted(np.linspace(-CLOSE_CALL, CLOSE_CALL, 9), key=abs):
        count = sum(hierarchy.count(SAME_SPEAKER + shift) for hierarchy in hierarchies)
        if count != found and (fewest or 1) <= count <= (most or count):
            return count
    return None
