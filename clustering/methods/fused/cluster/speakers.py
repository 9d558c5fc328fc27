"""Which pieces are the same speaker: a hierarchy of merges, and each piece's speaker once it is cut."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from clustering.methods.fused.cluster.likeness import Likeness
from clustering.methods.fused.cluster.merging import Merge, after, merges
from clustering.methods.fused.describe.cues import Cues
from clustering.methods.fused.learned.perceptron import Perceptron
from clustering.methods.fused.segment.pieces import seconds_of

# Merging compares every pair, so a long meeting's groups are first joined a stretch at a time.
GROUPS_AT_ONCE = 200
MOST_GROUPS = 2 * GROUPS_AT_ONCE
SURE = 0.9  # a merge that needs no embedding to confirm it
FOR_CLUSTERING = 0.75  # of the voice network's allowance; the rest goes to what is still in doubt afterwards
# The more speech, the more stray pieces happen to be alike, so the seconds that a speaker needs grow with its root.
LEAST_SECONDS, STRAYS = 0.7, 0.012
# Everyone's laughs and breaths gather in one group, whose chance of being speech is only a little under the others'.
WARINESS = 6

Embed = Callable[[np.ndarray], np.ndarray]  # [span, (first frame, end frame)] to their embeddings


@dataclass(frozen=True)
class Hierarchy:
    """Groups of pieces, and the merges that bring them down to one."""

    likeness: Likeness
    groups: np.ndarray
    history: list[Merge]

    def count(self, least_chance: float) -> int:
        """The speakers who are left once the merges likelier than this are made."""
        done = list(itertools.takewhile(lambda merge: merge.chance > least_chance, self.history))
        return max(int((self._standing(after(self.groups, done)) >= 1).sum()), 1)

    def doubt_of(self, count: int) -> float:
        """The chance that the `count`-th speaker is no speaker. Infinite where there can't be so many."""
        if count > len(self.history) + 1:
            return np.inf
        return 0.0 if count <= 1 else self.history[1 - count].chance

    def cut(self, count: int) -> np.ndarray:
        """Each piece's speaker, or -1 for the pieces of groups too small to be one."""
        groups = len(self.history) + 1
        for size in [*range(count, groups + 1), min(count, groups)]:
            labels = after(self.groups, self.history[: groups - size])
            standing = self._standing(labels)
            if (standing >= 1).sum() >= count:
                break
        rank = np.argsort(np.argsort(-standing, kind="stable"))[labels]
        return np.where(rank < count, rank, -1)

    def _standing(self, labels: np.ndarray) -> np.ndarray:
        """Each group's speech against the least that a speaker has. What may not be speech hardly counts."""
        cues = self.likeness.cues
        seconds = np.bincount(labels, cues.seconds)
        speech = np.bincount(labels, cues.seconds * cues.speech) / seconds
        belief = np.minimum(speech**2 / np.average(speech, weights=seconds), 1)
        return seconds * belief**WARINESS / np.sqrt(LEAST_SECONDS**2 + STRAYS * seconds.sum())


@dataclass(frozen=True)
class Labelled:
    """Pieces with their speakers."""

    spans: np.ndarray  # the pieces, then the overlaps
    voices: np.ndarray  # [span, dimension]; zeros if not embedded
    labels: np.ndarray  # [piece]
    chances: np.ndarray  # [piece, speaker]

    @property
    def pieces(self) -> np.ndarray:
        return self.spans[: len(self.labels)]

    @property
    def speakers(self) -> int:
        return self.chances.shape[1]

    @property
    def embedded(self) -> np.ndarray:
        """[span, 1]"""
        return np.asarray(self.voices.any(axis=1, keepdims=True))


def build_hierarchy(cues: Cues, network: Perceptron, embed: Embed | None, allowance_seconds: float) -> Hierarchy:
    """Beyond its allowance, the voice network hears a few pieces of each group that the cheaper cues are sure of."""
    groups = np.arange(len(cues))
    if embed is not None:
        chosen = groups
        if cues.seconds.sum() > allowance_seconds:
            groups = _joined_nearby(Likeness(cues, network), groups, forced_share=0)
            chosen = _representatives(cues, groups, FOR_CLUSTERING * allowance_seconds)
        embedded = embed(cues.pieces[chosen])
        voices = np.zeros((len(cues), embedded.shape[1]), dtype=np.float32)
        voices[chosen] = embedded
        cues = cues.with_voices(voices)
    likeness = Likeness(cues, network)
    while groups.max() >= MOST_GROUPS:
        groups = _joined_nearby(likeness, groups, forced_share=1 / 3)
    return Hierarchy(likeness, groups, list(merges(likeness, groups)))


def label_pieces(
    hierarchy: Hierarchy,
    speakers: int,
    overlaps: np.ndarray,
    overlap_doubt: float,
    embed: Embed | None,
    allowance_seconds: float,
) -> Labelled:
    """Cut the hierarchy, and spend what is left of the voice network's allowance on the most doubtful spans."""
    likeness, cues = hierarchy.likeness, hierarchy.likeness.cues
    labels, chances = _reassigned(likeness, hierarchy.cut(speakers))
    spans = np.concatenate([cues.pieces, overlaps])
    voices = np.pad(cues.vectors["voice"], ((0, len(overlaps)), (0, 0)))
    if embed is not None:
        embedded, seconds = np.asarray(voices.any(axis=1)), seconds_of(spans)
        doubt = np.pad(1 - chances.max(axis=1), (0, len(overlaps)), constant_values=overlap_doubt)
        ranked = np.argsort(-doubt, kind="stable")
        chosen = _within(ranked[~embedded[ranked]], seconds, allowance_seconds - seconds[embedded].sum())
        voices[chosen] = embed(spans[chosen])
        likeness = Likeness(cues.with_voices(voices[: len(cues)]), likeness.network)
    return Labelled(spans, voices, *_reassigned(likeness, labels))


def _reassigned(likeness: Likeness, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each piece's likeliest speaker, judged without itself, and the [piece, speaker] probabilities."""
    odds = likeness.same_speaker(*likeness.piece_pairs(labels)).reshape(len(labels), -1)
    best = odds.argmax(axis=1)
    while deserted := set(range(odds.shape[1])) - set(best.tolist()):
        best = np.where(labels == deserted.pop(), labels, best)
    return best, softmax(odds, axis=1)


def _within(ranked: np.ndarray, seconds: np.ndarray, budget_seconds: float) -> np.ndarray:
    return ranked[seconds[ranked].cumsum() <= budget_seconds]


def _joined_nearby(likeness: Likeness, groups: np.ndarray, forced_share: float) -> np.ndarray:
    """Make the sure merges, and at least this share of all, a stretch of the recording at a time."""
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
    return _within(np.argsort(-urgency), cues.seconds, budget_seconds)
