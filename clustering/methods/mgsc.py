"""Mono-Gaussian based Sequential Clustering (Ouamour and Sayoud, 2011, II.2)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import add

import numpy as np

from clustering.audio.sound import Audio
from clustering.features.frames import GRID
from clustering.features.spectra import Spectra
from clustering.methods.gaussian import Gaussian, Moments, symmetric_measure
from clustering.methods.published_options import MgscOptions
from clustering.methods.registry import Progress
from clustering.methods.segments import Segment, labelled, measure_segments
from clustering.timeline import Diarization

# Two samples of one voice, of M and N frames, lie about `scatter * sqrt(1/M + 1/N)` apart.
USUAL_SCATTER = 4.5
SCATTER_MARGIN = 1.35
LEAST_THRESHOLD = 0.12  # what a turn of the head adds, however long the segments
SHORTEST_HALF = 50  # frames
MOST_HALVES = 300
MOST_CLUSTERS = 100
SHORTEST_OPENER = 48  # frames: a shorter segment shows too little of a voice to call it a new one
LEAST_VOICE = GRID.frames_in(3)  # the paper finds a covariance of less too poor to tell a voice by
LOWERINGS = 0.85 ** np.arange(30)  # of the threshold, when it finds fewer speakers than were given

Threshold = Callable[[int, int], float]  # from the frame counts of a cluster and a segment


@dataclass(frozen=True)
class Decision:
    """`distance` is to the nearest cluster, and None for the first segment, which has none."""

    cluster: int
    opened: bool
    distance: float | None = None
    threshold: float | None = None


class SequentialClusterer:
    """Fed one segment at a time. Covariances are shrunk toward `prior` by the weight of `prior_frames` frames."""

    def __init__(self, prior: np.ndarray, prior_frames: float, threshold: Threshold) -> None:
        self.clusters: list[Gaussian] = []
        self._prior = prior, prior_frames
        self._threshold = threshold

    def add(self, moments: Moments) -> Decision:
        segment = Gaussian(moments, *self._prior)
        if not self.clusters:
            self.clusters.append(segment)
            return Decision(0, opened=True)
        distance, nearest = min((symmetric_measure(each, segment), index) for index, each in enumerate(self.clusters))
        threshold = self._threshold(self.clusters[nearest].moments.count, moments.count)
        if distance < threshold or moments.count < SHORTEST_OPENER or len(self.clusters) == MOST_CLUSTERS:
            self.clusters[nearest] = Gaussian(self.clusters[nearest].moments + moments, *self._prior)
            return Decision(nearest, False, distance, threshold)
        self.clusters.append(segment)
        return Decision(len(self.clusters) - 1, True, distance, threshold)

    def merge_down(self, count: int) -> list[int]:
        """What each cluster becomes when those that are the least surely apart are merged until `count` are left."""
        left, becomes = dict(enumerate(self.clusters)), list(range(len(self.clusters)))
        costs: dict[tuple[int, int], float] = {}
        while len(left) > count:
            for a, b in combinations(left, 2):
                if (a, b) not in costs:
                    spread = _sampling_spread(left[a].moments.count, left[b].moments.count)
                    costs[a, b] = symmetric_measure(left[a], left[b]) / spread
            kept, gone = min(costs, key=costs.__getitem__)
            left[kept] = Gaussian(left[kept].moments + left.pop(gone).moments, *self._prior)
            costs = {pair: cost for pair, cost in costs.items() if kept not in pair and gone not in pair}
            becomes = [kept if cluster == gone else cluster for cluster in becomes]
        return becomes

    def without_scraps(self, least_frames: int) -> list[int]:
        """What each cluster becomes when those that never grew to this size join the nearest that did."""
        grown = [index for index, each in enumerate(self.clusters) if each.moments.count >= least_frames]
        return [
            min(grown, key=lambda other: symmetric_measure(self.clusters[other], cluster), default=index)
            for index, cluster in enumerate(self.clusters)
        ]


def diarize(audio: Audio, options: MgscOptions, given: Diarization | None, progress: Progress) -> Diarization:
    _, spectra, segments = measure_segments(audio, given, progress)
    return cluster_segments(spectra, segments, options, given is None) if segments else Diarization()


def cluster_segments(spectra: Spectra, segments: Sequence[Segment], options: MgscOptions, own: bool) -> Diarization:
    """`own` segments are the segmenter's, which cuts out just those scraps of a turn that are least like the rest."""
    moments = [Moments.of(spectra.log_mel(segment.frames)) for segment in segments]
    prior = reduce(add, moments).covariance
    scatter = _scatter(spectra, segments, prior, options.shrinkage)
    possible = 1 + sum(each.count >= SHORTEST_OPENER for each in moments[1:])
    for lowering in LOWERINGS:
        clusterer = SequentialClusterer(prior, options.shrinkage, _threshold(options.threshold, scatter, lowering))
        decisions = [clusterer.add(each) for each in moments]
        if len(clusterer.clusters) >= min(options.speakers or 1, possible):
            break
    if own and not options.speakers:
        becomes = clusterer.without_scraps(LEAST_VOICE)
    else:
        becomes = clusterer.merge_down(options.speakers or MOST_CLUSTERS)
    measures = [
        {"distance": _rounded(each.distance), "threshold": _rounded(each.threshold), "opened": each.opened}
        for each in decisions
    ]
    return labelled(segments, [becomes[decision.cluster] for decision in decisions], measures)


def _threshold(fixed: float | None, scatter: float, lowering: float) -> Threshold:
    if fixed is not None:
        return lambda m, n: lowering * fixed
    return lambda m, n: lowering * (LEAST_THRESHOLD + SCATTER_MARGIN * scatter * _sampling_spread(m, n))


def _scatter(spectra: Spectra, segments: Sequence[Segment], prior: np.ndarray, prior_frames: float) -> float:
    """This recording's own scatter, from the two halves of its segments, which are known to be one voice."""
    long_enough = [segment for segment in segments if len(segment.frames) >= 2 * SHORTEST_HALF]
    scatters = [USUAL_SCATTER] * 3  # outvoted as soon as there are a few segments
    for segment in long_enough[:: len(long_enough) // MOST_HALVES + 1]:
        halves = np.array_split(spectra.log_mel(segment.frames), 2)
        x, y = (Gaussian(Moments.of(half), prior, prior_frames) for half in halves)
        scatters.append(symmetric_measure(x, y) / _sampling_spread(x.moments.count, y.moments.count))
    return float(np.median(scatters))


def _sampling_spread(m: int, n: int) -> float:
    return (1 / m + 1 / n) ** 0.5


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(float(value), 3)
