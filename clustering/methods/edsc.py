"""Energy Differential based Spatial Clustering. Equation numbers are those of Ouamour and Sayoud (2011)."""

import numpy as np

from clustering.audio.sound import Audio
from clustering.errors import NotApplicable
from clustering.features.frames import GRID
from clustering.features.spectra import TINY
from clustering.methods.published_options import EdscOptions
from clustering.methods.segments import labelled, measure_segments
from clustering.progress import Progress
from clustering.timeline import Diarization

SEATS = 3  # left, middle and right; separate sources have no middle
LEAST_SEAT_GAP = 0.2  # of balance; one person's movements stay under it
LEAST_SEAT_SHARE = 0.02  # of the speech


def diarize(audio: Audio, options: EdscOptions, given: Diarization | None, progress: Progress) -> Diarization:
    channels, spectra, segments = measure_segments(audio, given, progress)
    if not segments:
        return Diarization()
    if not channels.two_signals:
        raise NotApplicable(f"EDSC compares two microphones, and has nothing to measure here. {channels.description}")
    de = np.array([energy_differential(*spectra.magnitude[:, segment.frames]) for segment in segments])
    notes = []
    if options.threshold_min is not None and options.threshold_max is not None:
        thresholds = [options.threshold_min, options.threshold_max]
    else:
        lengths = np.array([len(segment.frames) for segment in segments])
        thresholds = find_thresholds(de, lengths, options.speakers, 2 if channels.kind == "separate" else SEATS)
        if not thresholds and options.speakers is None:
            notes.append(
                "All speech has the same left-right balance: one speaker, or seats that EDSC can't tell apart."
            )
    seats = np.searchsorted(thresholds, de).tolist()
    return labelled(segments, seats, [{"de": round(value, 3)} for value in de.tolist()], notes, thresholds=thresholds)


def energy_differential(left: np.ndarray, right: np.ndarray) -> float:
    """A segment's DE: the median over its seconds, from each channel's sum of |x| in each frame."""
    seconds = max(1, round(len(left) / GRID.per_second))
    starts = np.arange(seconds) * len(left) // seconds
    e_x = np.add.reduceat(right, starts, dtype=float) + TINY  # (1)
    e_y = np.add.reduceat(left, starts, dtype=float) + TINY  # (2)
    return float(np.median(np.log(e_x / e_y)))  # (3)


def find_thresholds(de: np.ndarray, weights: np.ndarray, speakers: int | None, most: int = SEATS) -> list[float]:
    """Midway between the seats: as many as there are `speakers`, or else as many, up to `most`, as stand apart.

    Seats are sought on the scale of balance, (right - left) / (right + left), since DE scatters more as it grows.
    """
    levels, level_of = np.unique(np.tanh(de / 2).round(2), return_inverse=True)
    shares = np.bincount(level_of, weights) / weights.sum()
    for count in range(min(speakers or most, len(levels)), 1, -1):
        starts = tightest_groups(levels, shares, count)
        seat_shares = np.add.reduceat(shares, starts)
        seats = np.add.reduceat(shares * levels, starts) / seat_shares
        if speakers or (np.diff(seats).min() > LEAST_SEAT_GAP and seat_shares.min() > LEAST_SEAT_SHARE):
            return (2 * np.arctanh((seats[1:] + seats[:-1]) / 2)).round(3).tolist()
    return []


def tightest_groups(values: np.ndarray, weights: np.ndarray, count: int) -> list[int]:
    """Where each group starts, in the split of sorted values with the least weighted scatter: exact 1-D k-means."""
    weight, total = (np.concatenate([[0], np.cumsum(terms)]) for terms in (weights, weights * values))
    # [start, stop]: the least scatter is the greatest sum of each group's weight times its squared mean.
    inside = weight - weight[:, None]
    worth = np.divide((total - total[:, None]) ** 2, inside, out=np.full_like(inside, -np.inf), where=inside > 0)
    best, last_starts = worth[0], []
    for _ in range(count - 1):
        extended = best[:, None] + worth
        last_starts.append(extended.argmax(axis=0))
        best = extended.max(axis=0)
    starts = [len(values)]
    for last_start in reversed(last_starts):
        starts.append(int(last_start[starts[-1]]))
    return [0, *starts[:0:-1]]
