"""Step 4: which pieces are the same speaker, and how many speakers there are."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from clustering.methods.fused.cluster.likeness import Likeness, membership
from clustering.methods.fused.cluster.merging import Merge, after, merges
from clustering.methods.fused.describe.cues import Cues

GROUPS_AT_ONCE = 200
MOST_GROUPS = 400
SURE = 0.9
PIECE_SECONDS = 1.6  # of a usual piece
SAME_SPEAKER = 0.45
# The longer the meeting, the more stray pieces happen to be alike: its seconds of speech, and the least a speaker has.
LEAST_SECONDS = (60, 900, 3600, 10_000), (0.8, 4.0, 4.0, 7.0)

Embed = Callable[[np.ndarray], np.ndarray]  # pieces' indices to their voices


@dataclass(frozen=True)
class Hierarchy:
    """Groups of pieces, and the merges that bring them down to one."""

    cues: Cues
    groups: np.ndarray
    history: list[Merge]
    at_least: int  # speakers, whatever the cues say

    @property
    def likeliest_count(self) -> int:
        done = list(itertools.takewhile(lambda merge: merge.chance > SAME_SPEAKER, self.history))
        return max(int((self._sure_seconds(after(self.groups, done)) >= self._least_seconds).sum()), self.at_least)

    def doubt_of(self, count: int) -> float:
        """The chance that the `count`-th speaker is no speaker: 0 for the first, 2 where there can't be so many."""
        if count > len(self.history) + 1:
            return 2.0
        return 0.0 if count <= 1 else self.history[1 - count].chance

    def cut(self, count: int) -> np.ndarray:
        """Each piece's speaker, or -1 for the pieces of groups too small to be one."""
        groups = len(self.history) + 1
        for size in [*range(count, groups + 1), min(count, groups)]:
            labels = after(self.groups, self.history[: groups - size])
            seconds = self._sure_seconds(labels)
            if (seconds >= self._least_seconds).sum() >= count:
                break
        rank = np.argsort(np.argsort(-seconds, kind="stable"))[labels]
        return np.where(rank < count, rank, -1)

    @property
    def _least_seconds(self) -> float:
        return float(np.interp(self.cues.seconds.sum(), *LEAST_SECONDS))

    def _sure_seconds(self, labels: np.ndarray) -> np.ndarray:
        """Each group's speech, hardly counting what the segmentation network only half believes in.

        Everyone's laughs and breaths gather in one small group with little pitch, which is no speaker.
        """
        cues = self.cues
        seconds, speech, voicing = (np.bincount(labels, cues.seconds * by) for by in (1, cues.speech, cues.voicing))
        share = seconds / seconds.sum()
        noises = (share < 0.1) & (speech < 0.85 * seconds) & (voicing < 0.7 * share * voicing.sum())
        sure = np.bincount(labels, cues.seconds * cues.speech**4)
        sure = np.where(share < 0.01, np.minimum(sure, _distinct_seconds(cues, labels)), sure)
        return np.where(noises, share, sure)


def _distinct_seconds(cues: Cues, labels: np.ndarray) -> np.ndarray:
    """A bound on each group's different speech. A jingle or a looped message counts once, however often it plays.

    The spread of cepstra follows the words, so it cancels over a group unless the same sound recurs.
    """
    sums = membership(labels) @ (cues.vectors["spread"] * cues.seconds[:, None])
    repetition = (sums**2).sum(axis=1) / np.bincount(labels, cues.seconds) ** 2
    return PIECE_SECONDS / (repetition + 1e-6)


def build_hierarchy(cues: Cues, embed: Embed | None, budget_seconds: float, at_least: int) -> Hierarchy:
    """The voice network hears at most `budget_seconds`: a few pieces of each group that cheaper cues are sure of."""
    groups = np.arange(len(cues))
    if embed is not None:
        chosen = groups
        if cues.seconds.sum() > budget_seconds:
            groups = _joined_nearby(cues, groups, forced_share=0)
            chosen = _representatives(cues, groups, budget_seconds)
        cues = with_voices_of(cues, chosen, embed)
    while groups.max() >= MOST_GROUPS:
        groups = _joined_nearby(cues, groups, forced_share=1 / 3)
    return Hierarchy(cues, groups, list(merges(Likeness(cues), groups)), min(at_least, groups.max() + 1))


def with_voices_of(cues: Cues, pieces: np.ndarray, embed: Embed) -> Cues:
    voices = cues.vectors["voice"].copy()
    voices[pieces] = embed(pieces)
    return cues.with_voices(voices)


def choose_counts(hierarchies: list[Hierarchy], fewest: int | None, most: int | None) -> list[int]:
    """Each source's number of speakers, moved where it is least sure until the total is within bounds."""
    counts = [hierarchy.likeliest_count for hierarchy in hierarchies]
    sources = range(len(counts))
    while most is not None and sum(counts) > max(most, len(counts)):
        counts[max(sources, key=lambda at: (counts[at] > 1, hierarchies[at].doubt_of(counts[at])))] -= 1
    while fewest is not None and counts and sum(counts) < fewest:
        doubt, source = min((hierarchies[at].doubt_of(counts[at] + 1), at) for at in sources)
        if doubt > 1:
            break
        counts[source] += 1
    return counts


def reassign(cues: Cues, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each piece's likeliest speaker, judged without itself, and the [piece, speaker] probabilities."""
    likeness = Likeness(cues)
    odds = likeness.same_speaker(*likeness.piece_pairs(labels)).reshape(len(labels), -1)
    best = odds.argmax(axis=1)
    while deserted := set(range(odds.shape[1])) - set(best.tolist()):
        best = np.where(labels == deserted.pop(), labels, best)
    return best, softmax(odds, axis=1)


def within_budget(ranked: np.ndarray, seconds: np.ndarray, budget_seconds: float) -> np.ndarray:
    return ranked[seconds[ranked].cumsum() <= budget_seconds]


def _joined_nearby(cues: Cues, groups: np.ndarray, forced_share: float) -> np.ndarray:
    """Make the sure merges, and at least this share of all, a stretch of the recording at a time."""
    likeness = Likeness(cues)  # of the whole recording, since the cues are centred on it
    joined = np.empty_like(groups)
    made = 0
    for stretch in np.array_split(np.arange(groups.max() + 1), groups.max() // GROUPS_AT_ONCE + 1):
        inside = (groups >= stretch[0]) & (groups <= stretch[-1])
        local = np.where(inside, groups - stretch[0], -1)
        done: list[Merge] = []
        for merge in merges(likeness, local):
            if merge.chance < SURE and len(done) >= forced_share * len(stretch):
                break
            done.append(merge)
        joined[inside] = made + after(local[inside], done)
        made += len(stretch) - len(done)
    return joined


def _representatives(cues: Cues, groups: np.ndarray, budget_seconds: float) -> np.ndarray:
    """The longest, cleanest piece of each group first, then the next of each, large groups before small."""
    quality = cues.seconds * cues.speech
    order = np.lexsort((-quality, groups))
    place_in_group = np.empty(len(groups))
    place_in_group[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    urgency = np.sqrt(np.bincount(groups, cues.seconds))[groups] * np.minimum(quality, 1) / (place_in_group + 0.5)
    return within_budget(np.argsort(-urgency), cues.seconds, budget_seconds)
