"""The clustering of Ajmera, Bourlard, Lapidot and McCowan (2002), section 2.1."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from clustering.methods.hmm.mixture import Cluster, Mixture, k_means, merge_test
from clustering.methods.hmm.viterbi import best_path

INITIAL_ALIGNMENTS = 3
RETRAINING_ROUNDS = 3
SHORTLIST = 6  # pairs that get the merge test at each step

Pair = tuple[int, int]


@dataclass(frozen=True)
class Alignment:
    """Each frame's cluster on the Viterbi path, the path's log likelihood, and the clusters retrained on it.

    `losses` are what a frame of either cluster loses, on average, under the other's mixture.
    """

    path: np.ndarray
    log_likelihood: float
    clusters: dict[int, Cluster]
    losses: dict[Pair, float]

    @property
    def retrained_log_likelihood(self) -> float:
        """What a merge has to beat, since retraining alone would raise the next path's likelihood this far."""
        return sum(cluster.log_likelihood for cluster in self.clusters.values())


class Step(NamedTuple):
    """An alignment without its frames, which `mixtures` give again."""

    mixtures: dict[int, Mixture]
    clusters: int
    log_likelihood: float
    retrained_log_likelihood: float


def merges(frames: np.ndarray, initial_clusters: int, gaussians: int, min_frames: int) -> Iterator[Step]:
    """From too many clusters down to one, as far as is asked for. `frames` are statistics."""
    mixtures = _over_clustered(frames, initial_clusters, gaussians, min_frames)
    gains: dict[Pair, float] = {}
    while True:
        current = _aligned(frames, mixtures, min_frames)
        yield Step(mixtures, len(current.clusters), current.log_likelihood, current.retrained_log_likelihood)
        if len(current.clusters) == 1:
            return
        kept, gone, merged = _closest(current, gains)
        mixtures = {name: one.mixture for name, one in current.clusters.items() if name != gone} | {kept: merged}
        gains = {pair: gain for pair, gain in gains.items() if kept not in pair}


def agglomerate(
    frames: np.ndarray, merging: Iterator[Step], min_frames: int, fewest: int = 1, most: int | None = None
) -> tuple[Alignment, list[tuple[int, float]]]:
    """Merge until the likelihood falls, but leave from `fewest` to `most` clusters.

    Also gives the number of clusters and the log likelihood after each step, the one that was undone included.
    """
    current = next(merging)
    steps = [(current.clusters, current.retrained_log_likelihood)]
    while current.clusters > fewest:
        after = next(merging)
        fell = after.log_likelihood < current.retrained_log_likelihood
        if after.clusters < fewest or (fell and (most is None or current.clusters <= most)):
            steps.append((after.clusters, after.log_likelihood))
            break
        current = after
        steps.append((current.clusters, current.retrained_log_likelihood))
    return _aligned(frames, current.mixtures, min_frames), steps


def frame_scores(frames: np.ndarray, mixtures: Iterable[Mixture]) -> np.ndarray:
    """[mixture, frame] log likelihoods."""
    return np.stack([mixture.log_likelihoods(frames) for mixture in mixtures])


def _over_clustered(frames: np.ndarray, count: int, gaussians: int, min_frames: int) -> dict[int, Mixture]:
    """k-means over blocks of the minimum duration, since single frames would group by sound, not by speaker."""
    blocks = max(1, len(frames) // min_frames)
    block_of = np.arange(len(frames)) * blocks // len(frames)
    sums = np.add.reduceat(frames, np.searchsorted(block_of, np.arange(blocks)))
    groups = k_means(sums[:, 1 : (frames.shape[1] + 1) // 2] / sums[:, :1], count)[block_of]
    mixtures = {group: Mixture.fit(frames[groups == group], gaussians) for group in np.unique(groups).tolist()}
    for _ in range(INITIAL_ALIGNMENTS - 1):  # the first step is the last of them
        alignment = _aligned(frames, mixtures, min_frames)
        mixtures = {name: cluster.mixture for name, cluster in alignment.clusters.items()}
    return mixtures


def _aligned(frames: np.ndarray, mixtures: Mapping[int, Mixture], min_frames: int) -> Alignment:
    """A cluster that wins no frames is dropped."""
    names = list(mixtures)
    scores = frame_scores(frames, mixtures.values())
    states, log_likelihood = best_path(scores, min_frames)
    clusters, lost = {}, {}
    for state in np.unique(states).tolist():
        own = np.flatnonzero(states == state)
        clusters[names[state]] = Cluster.trained(frames[own], mixtures[names[state]], RETRAINING_ROUNDS)
        fits = scores[:, own].mean(axis=1)
        lost[names[state]] = dict(zip(names, (fits[state] - fits).tolist(), strict=True))
    losses = {(a, b): lost[a][b] + lost[b][a] for a, b in combinations(clusters, 2)}
    return Alignment(np.array(names)[states], log_likelihood, clusters, losses)


def _closest(alignment: Alignment, gains: dict[Pair, float]) -> tuple[int, int, Mixture]:
    """Of the pairs that lose least by swapping mixtures, the one that gains most by merging, and its merged mixture.

    `gains` is filled in. Those from earlier steps have drifted with the alignment, so the winner is tested afresh.
    """
    shortlist = sorted(alignment.losses, key=alignment.losses.__getitem__)[:SHORTLIST]
    merged: dict[Pair, Mixture] = {}
    while (pair := max(shortlist, key=lambda pair: gains.get(pair, np.inf))) not in merged:
        gains[pair], merged[pair] = merge_test(*(alignment.clusters[name] for name in pair))
    return *pair, merged[pair]
