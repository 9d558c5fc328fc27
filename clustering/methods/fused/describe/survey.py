"""One pass over a source's spectrum: each frame's cepstra, pitch and level, and each piece's place."""

import itertools
from dataclasses import dataclass

import numpy as np
import scipy.fft

from clustering.features.mel import mel_filters
from clustering.features.spatial import BINS, FFT_SIZE
from clustering.methods.fused.describe.stft import BLOCK_FRAMES, Block, Stft
from clustering.threads import parallel_map
from clustering.timeline import RATE

HERTZ = np.fft.rfftfreq(FFT_SIZE, 1 / RATE)
MEL_BANDS = 48
CEPSTRA = 30
PITCHES = np.geomspace(70, 400, 48)
PITCH_BINS = 110  # up to 1.7 kHz, where harmonics are still clear
BANDS = ("low", "middle", "high")
LEVEL_EDGES = np.searchsorted(HERTZ, [100, 700, 2500, 7000])
SUSTAIN_FRAMES = 6  # in a tenth of a second a voice's harmonics move on, and a note's stay


def _pitch_combs() -> np.ndarray:
    """For each pitch, a comb that adds its harmonics and subtracts what lies between them."""
    harmonic = HERTZ[:PITCH_BINS, None] / PITCHES
    combs = np.cos(2 * np.pi * harmonic) * (harmonic > 0.25) / np.sqrt(np.maximum(harmonic, 1))
    combs *= np.hanning(2 * PITCH_BINS)[PITCH_BINS:, None] ** 0.5
    combs -= combs.mean(axis=0)
    return (combs / np.linalg.norm(combs, axis=0)).astype(np.float32)


TRIANGLES = mel_filters(FFT_SIZE, MEL_BANDS, 60, 7000, knee_hz=1000)
COSINES = scipy.fft.dct(np.eye(MEL_BANDS, dtype=np.float32), norm="ortho")[:, 1 : CEPSTRA + 1]
COMBS = _pitch_combs()


@dataclass(frozen=True)
class Survey:
    cepstra: np.ndarray  # [frame, coefficient], at half precision to spare memory
    pitch: np.ndarray  # [frame]: an index into PITCHES
    voicing: np.ndarray  # [frame]: how clear that pitch is, 0 to 1
    sustain: np.ndarray  # [frame]: how well its harmonics match those of a moment before, up to 1
    levels: np.ndarray  # [frame, band]: log power above the noise floor
    directness: np.ndarray  # [frame, band]: the bins' mean weight
    places: np.ndarray | None  # [piece, 4, bin]: the weighted sum of its points, then the sum of the weights
    quiet_place: np.ndarray | None  # [4, bin]: the same over the silences


def survey_source(stft: Stft, pieces: np.ndarray, silent: np.ndarray) -> Survey:
    """`silent` marks the frames in which nobody speaks."""
    places = np.zeros((len(pieces), 4, BINS), dtype=np.float32)
    floors = np.add.reduceat(stft.floor, LEVEL_EDGES)[:-1]

    def look(span: tuple[int, int]) -> tuple[np.ndarray, ...]:
        first, end = span
        block = stft.block(first, end)
        for index in range(*np.searchsorted(pieces[:, 0], span)):
            frames = slice(*(pieces[index] - first))
            places[index] = _place(block, frames, block.weights[frames])
        quiet = np.flatnonzero(silent[first:end])
        loudness = np.sqrt(np.sqrt(np.maximum(block.power[:, :PITCH_BINS] - stft.floor[:PITCH_BINS], 0)))
        salience, harmonics = unit(loudness) @ COMBS, unit(np.diff(loudness))
        before = harmonics[np.maximum(np.arange(len(harmonics)) - SUSTAIN_FRAMES, 0)]
        return (
            (np.log((block.power + stft.floor) @ TRIANGLES) @ COSINES).astype(np.float16),
            salience.argmax(axis=1).astype(np.int16),
            salience.max(axis=1),
            np.einsum("fb,fb->f", harmonics, before),
            np.log1p(np.add.reduceat(block.power, LEVEL_EDGES, axis=1)[:, :-1] / floors),
            np.stack([half.mean(axis=1) for half in np.split(block.weights, [PITCH_BINS], axis=1)], axis=1),
            _place(block, quiet, np.ones((len(quiet), BINS), dtype=np.float32))[None],
        )

    looks = parallel_map(look, _blocks_around(pieces, len(silent)))
    cepstra, pitch, voicing, sustain, levels, directness, quiet = map(np.concatenate, zip(*looks, strict=True))
    where = (places, quiet.sum(axis=0)) if stft.source.stereo else (None, None)
    return Survey(cepstra, pitch, voicing, sustain, levels, directness, *where)


def unit(rows: np.ndarray) -> np.ndarray:
    rows = rows.reshape(len(rows), -1)
    return (rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)).astype(np.float32)


def _blocks_around(pieces: np.ndarray, frames: int) -> list[tuple[int, int]]:
    """Blocks that cover every frame and cut no piece."""
    edges = np.arange(0, frames, BLOCK_FRAMES)
    starts, ends = np.append(pieces, [[frames, frames]], axis=0).T
    edges = np.minimum(edges, starts[np.searchsorted(ends, edges, side="right")])
    return list(itertools.pairwise([*edges.tolist(), frames]))


def _place(block: Block, frames: slice | np.ndarray, weights: np.ndarray) -> np.ndarray:
    if block.points is None:
        return np.zeros((4, BINS), dtype=np.float32)
    return np.vstack([np.einsum("fab,fb->ab", block.points[frames], weights), weights.sum(axis=0)])
