"""A source's short-time spectrum on the segmentation network's frames, a block at a time."""

from dataclasses import dataclass

import numpy as np
import scipy.fft

from clustering.audio.sources import Source
from clustering.features.spatial import END_BIN, FFT_SIZE, FIRST_BIN, direct_weights, sphere_points
from clustering.networks.segmentation import GRID

BLOCK_FRAMES = 512
LEAD_IN = 12  # frames before a block, so that its first ones know what echo they stand in
WINDOW = np.hanning(FFT_SIZE).astype(np.float32)


@dataclass(frozen=True)
class Block:
    power: np.ndarray  # [frame, every bin], in which the recording's loud frames average 1
    weights: np.ndarray  # [frame, bin]
    points: np.ndarray | None  # [frame, axis, bin]; None without a stereo pair


class Stft:
    def __init__(self, source: Source, frames: int) -> None:
        self.source = source
        self._window = WINDOW
        starts = range(0, frames, max(frames // 300, 8))
        power = np.stack([self._power(self._transform(start, start + 8)).mean(axis=0) for start in starts])
        level = power.mean(axis=1)
        audible = power[level > 1e-8 * level.max()] if level.any() else np.ones_like(power)
        loud = np.percentile(audible.mean(axis=1), 80)
        self._window = WINDOW / np.float32(np.sqrt(loud))
        floor = np.percentile(audible, 10, axis=0) / loud
        self.floor = np.maximum(floor, 1e-6).astype(np.float32)  # bands that a codec emptied hold nothing to trust

    def block(self, first: int, end: int) -> Block:
        spectra = self._transform(first - LEAD_IN, end)
        power = self._power(spectra)
        weights = direct_weights(power, self.floor[FIRST_BIN:END_BIN])
        points = sphere_points(spectra[0, LEAD_IN:], spectra[1, LEAD_IN:]) if self.source.stereo else None
        return Block(power[LEAD_IN:], weights[LEAD_IN:], points)

    def _transform(self, first: int, end: int) -> np.ndarray:
        start, stop = GRID.centre(first) - FFT_SIZE // 2, GRID.centre(end - 1) + FFT_SIZE // 2
        if self.source.stereo:
            polarity = np.sign(self.source.channels.weights, dtype=np.float32)[:, None]
            samples = np.ascontiguousarray(self.source.audio.read(start, stop).T) * polarity
        else:
            samples = self.source.mono(start, stop)[None]
        frames = np.lib.stride_tricks.sliding_window_view(samples, FFT_SIZE, axis=1)[:, :: GRID.hop]
        return scipy.fft.rfft(frames * self._window, overwrite_x=True)

    @staticmethod
    def _power(spectra: np.ndarray) -> np.ndarray:
        magnitude = np.abs(spectra)
        return np.einsum("cfb,cfb->fb", magnitude, magnitude)
