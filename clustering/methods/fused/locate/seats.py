"""Spatial models: a few for each speaker, since heads move and people change seats, and three for the background."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from clustering.features.spatial import BINS, concentration_for
from clustering.methods.fused.describe.cues import mean_places
from clustering.methods.fused.describe.survey import unit
from clustering.methods.fused.segment.pieces import seconds_of
from clustering.networks.segmentation import GRID

MOST_POSES = 8
SECONDS_A_POSE = 3.5
SMOOTHING_BINS = 9
PRIOR_WEIGHT = 3.0  # of the smoothed place, against a bin's own summed weight
BACKGROUNDS = ("the silences", "every voice's blend", "no direction")


@dataclass(frozen=True)
class Seats:
    """Models are ordered by owner: each speaker in turn, then each background."""

    concentrations: np.ndarray  # [model, axis, bin]
    owners: np.ndarray  # [model]
    moments: np.ndarray  # [piece]: its middle frame
    seconds: np.ndarray  # [piece, model]: how long it spent in that model

    def priors(self, frames: np.ndarray) -> np.ndarray:
        """[frame, model]: a speaker is likeliest to be where they were nearest in time. Each owner's sum to 1."""
        seconds_apart = np.abs(frames[:, None] - self.moments).astype(np.float32) / np.float32(GRID.per_second)
        nearness = 1 / (1 + (seconds_apart / 2) ** 2) + 0.05 / (1 + (seconds_apart / 40) ** 2)
        weights = nearness @ self.seconds + 1e-4
        same_owner = (self.owners[:, None] == self.owners).astype(np.float32)
        return weights / (weights @ same_owner)


def fit_seats(pieces: np.ndarray, labels: np.ndarray, places: np.ndarray, quiet_place: np.ndarray) -> Seats:
    seconds = seconds_of(pieces)
    sums: list[np.ndarray] = []
    spent: list[np.ndarray] = []
    owners: list[int] = []
    for speaker in range(labels.max() + 1):
        own = np.flatnonzero(labels == speaker)
        poses = _poses(unit(mean_places(places[own])), seconds[own])
        for pose in np.unique(poses):
            members = own[poses == pose]
            sums.append(places[members].sum(axis=0))
            spent.append(np.bincount(members, seconds[members], len(pieces)))
        # For a pose that was never heard alone.
        sums.append(places[own].sum(axis=0))
        spent.append(0.3 * seconds * (labels == speaker))
        owners += [speaker] * (len(sums) - len(owners))
    sums += [quiet_place, _smoothed(places.sum(axis=0)), np.zeros((4, BINS))]
    owners += list(labels.max() + 1 + np.arange(len(BACKGROUNDS)))
    spent += [seconds] * len(BACKGROUNDS)
    totals = np.stack(sums)
    smooth = mean_places(_smoothed(totals) * SMOOTHING_BINS)
    means = (totals[:, :3] + PRIOR_WEIGHT * smooth) / (totals[:, 3:] + PRIOR_WEIGHT)
    spent_in = np.stack(spent, axis=1).astype(np.float32)
    return Seats(concentration_for(means), np.array(owners), pieces.mean(axis=1), spent_in)


def _smoothed(sums: np.ndarray) -> np.ndarray:
    return ndimage.uniform_filter1d(sums, SMOOTHING_BINS)


def _poses(vectors: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """k-means over one speaker's places, started from long pieces that are unlike each other."""
    count = int(np.clip(seconds.sum() / SECONDS_A_POSE, 1, min(MOST_POSES, len(seconds))))
    seeds = [int(seconds.argmax())]
    while len(seeds) < count:
        seeds.append(int((seconds * (1 - (vectors @ vectors[seeds].T).max(axis=1))).argmax()))
    centres = vectors[seeds]
    for _ in range(5):
        poses = (vectors @ centres.T).argmax(axis=1)
        centres = unit((np.eye(count, dtype=np.float32)[poses].T * seconds.astype(np.float32)) @ vectors)
    return poses
