"""Each speaker's share of each moment, overlap included, from where its sound comes from."""

import numpy as np

from clustering.features.spatial import BINS, END_BIN, FIRST_BIN, ONE, TINY, ZERO, compiled
from clustering.methods.fused.describe.stft import BLOCK_FRAMES, Stft
from clustering.methods.fused.learned.temporal import STEP
from clustering.methods.fused.locate.seats import Seats
from clustering.threads import parallel_map

GROUP = 8  # frames over which a speaker holds one pose
POSE_ROUNDS = 2
OWNER_ROUNDS = 5
BAND_EDGES = np.array([0, 56, 136, 264, BINS])  # 1, 2.25 and 4.25 kHz
PLACE_BANDS = len(BAND_EDGES) - 1
MEASURES = PLACE_BANDS + 1


def spatial_shares(stft: Stft, seats: Seats, frames: int) -> np.ndarray:
    """[step, owner, measure]: the weight of the bins that each owner explains, by band; then their loudness."""
    scales = 1 - (seats.concentrations**2).sum(axis=1)

    def share_out(first: int) -> np.ndarray:
        length = min(BLOCK_FRAMES, frames - first)
        block = stft.block(first, first + length + -length % GROUP)
        assert block.points is not None
        loudness = np.sqrt(block.power[:, FIRST_BIN:END_BIN])
        priors = seats.priors(first + np.arange(GROUP // 2, len(loudness), GROUP))
        shares = _share_out(block.points, block.weights, loudness, seats.concentrations, scales, seats.owners, priors)
        return shares[: -(-length // STEP)]

    return np.concatenate(list(parallel_map(share_out, range(0, frames, BLOCK_FRAMES))))


@compiled
def _share_out(
    points: np.ndarray,
    weights: np.ndarray,
    loudness: np.ndarray,
    concentrations: np.ndarray,
    scales: np.ndarray,
    owners: np.ndarray,
    priors: np.ndarray,
) -> np.ndarray:
    models, owner_count = len(owners), owners[-1] + 1
    shares = np.zeros((len(points) // STEP, owner_count, MEASURES), dtype=np.float32)
    densities = np.empty((GROUP, models, BINS), dtype=np.float32)
    blended = np.empty((STEP, owner_count, BINS), dtype=np.float32)
    mixture = np.empty(BINS, dtype=np.float32)
    for group in range(len(points) // GROUP):
        first = group * GROUP
        for frame in range(GROUP):
            _densities(points[first + frame], concentrations, scales, densities[frame])
        poses = priors[group] / np.float32(owner_count)
        _fit_weights(densities, weights[first : first + GROUP], poses, POSE_ROUNDS, mixture)
        totals = np.full(owner_count, TINY)
        for model in range(models):
            totals[owners[model]] += poses[model]
        for offset in range(0, GROUP, STEP):
            blended[:] = ZERO
            for frame in range(STEP):
                for model in range(models):
                    portion = poses[model] / totals[owners[model]]
                    _add(blended[frame, owners[model]], densities[offset + frame, model], portion)
            step = slice(first + offset, first + offset + STEP)
            mix = np.full(owner_count, ONE / np.float32(owner_count))
            _fit_weights(blended, weights[step], mix, OWNER_ROUNDS, mixture)
            _measure(blended, weights[step], loudness[step], mix, mixture, shares[(first + offset) // STEP])
    return shares


@compiled
def _densities(points: np.ndarray, concentrations: np.ndarray, scales: np.ndarray, densities: np.ndarray) -> None:
    """p(u) = (1 - |m|^2) / (1 - m.u)^2"""
    x, y, z = points[0], points[1], points[2]
    for model in range(len(scales)):
        m, scale, density = concentrations[model], scales[model], densities[model]
        for index in range(BINS):
            gap = ONE - m[0, index] * x[index] - m[1, index] * y[index] - m[2, index] * z[index]
            density[index] = scale[index] / (gap * gap)


@compiled
def _fit_weights(densities: np.ndarray, weights: np.ndarray, mix: np.ndarray, rounds: int, ratio: np.ndarray) -> None:
    """EM on the mixture weights `mix`, in place."""
    gains = np.empty_like(mix)
    for _ in range(rounds):
        gains[:] = TINY
        for frame in range(len(weights)):
            _weight_over_mixture(densities[frame], weights[frame], mix, ratio)
            for model in range(len(mix)):
                gains[model] += _dot(densities[frame, model], ratio)
        mix *= gains
        mix /= mix.sum()


@compiled
def _measure(
    densities: np.ndarray,
    weights: np.ndarray,
    loudness: np.ndarray,
    mix: np.ndarray,
    ratio: np.ndarray,
    out: np.ndarray,
) -> None:
    for frame in range(len(weights)):
        _weight_over_mixture(densities[frame], weights[frame], mix, ratio)
        for owner in range(len(mix)):
            for band in range(PLACE_BANDS):
                low, high = BAND_EDGES[band], BAND_EDGES[band + 1]
                out[owner, band] += mix[owner] * _dot(densities[frame, owner, low:high], ratio[low:high])
        ratio *= loudness[frame]
        for owner in range(len(mix)):
            out[owner, PLACE_BANDS] += mix[owner] * _dot(densities[frame, owner], ratio)


@compiled
def _weight_over_mixture(densities: np.ndarray, weights: np.ndarray, mix: np.ndarray, ratio: np.ndarray) -> None:
    ratio[:] = TINY
    for model in range(len(mix)):
        _add(ratio, densities[model], mix[model])
    for index in range(BINS):
        ratio[index] = weights[index] / ratio[index]


@compiled
def _add(total: np.ndarray, row: np.ndarray, factor: float) -> None:
    for index in range(BINS):
        total[index] += factor * row[index]


@compiled
def _dot(first: np.ndarray, second: np.ndarray) -> np.float32:
    total = ZERO
    for index in range(len(first)):
        total += first[index] * second[index]
    return total
