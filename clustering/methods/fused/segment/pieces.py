"""Speech cut into pieces short enough to hold one voice."""

import itertools
import math

import numpy as np
from scipy import ndimage

from clustering.methods.fused.segment.tracks import Tracks
from clustering.networks.segmentation import GRID
from clustering.timeline import Span, true_spans

LONGEST = GRID.frames_in(2.1)  # what the voice network hears at once
SHORTEST = GRID.frames_in(0.25)  # a syllable
LEAST_CHANGE = 0.25  # low, since a needless cut costs little and a missed one mixes two voices


def cut_pieces(tracks: Tracks) -> tuple[np.ndarray, np.ndarray]:
    """The pieces in which one speaks, and those in which two do: [piece, (first frame, end frame)] each."""
    nobody, one, two = tracks.counts.T
    change = tracks.change
    cuts = np.flatnonzero((change > LEAST_CHANGE) & (change == ndimage.maximum_filter1d(change, 2 * SHORTEST + 1)))
    speech = nobody < 0.5
    pieces, overlaps = _cut(speech & (one >= two), cuts), _cut(speech & (one < two), cuts)
    return (pieces, overlaps) if len(pieces) else (overlaps, pieces)  # if nobody is ever alone, overlaps must do


def seconds_of(pieces: np.ndarray) -> np.ndarray:
    return (np.diff(pieces)[:, 0] / GRID.per_second).astype(np.float32)


def in_samples(pieces: np.ndarray) -> np.ndarray:
    return pieces * GRID.hop + GRID.centre(0) - GRID.hop // 2


def _even_parts(span: Span) -> list[Span]:
    start, end = span
    edges = np.linspace(start, end, math.ceil((end - start) / LONGEST) + 1).round().astype(int)
    return list(itertools.pairwise(edges.tolist()))


def _cut(mask: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    pieces = []
    for start, end in true_spans(mask):
        inside = cuts[np.searchsorted(cuts, start + SHORTEST) : np.searchsorted(cuts, end - SHORTEST)]
        for first, last in itertools.pairwise([start, *inside, end]):
            if last - first >= SHORTEST:
                pieces += _even_parts((first, last))
    return np.array(pieces, dtype=int).reshape(-1, 2)
