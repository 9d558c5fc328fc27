"""The log-mel spectrogram that Whisper was trained on."""

import functools

import numpy as np

from clustering.timeline import RATE

WINDOW_SAMPLES = 30 * RATE
FFT_SIZE = 400
HOP = 160


def spectrogram(sound: np.ndarray, bands: int) -> np.ndarray:
    """Up to 30 s of sound, to [band, 3000]."""
    padded = np.pad(np.pad(sound, (0, WINDOW_SAMPLES - len(sound))), FFT_SIZE // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, FFT_SIZE)[:-1:HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32))) ** 2
    levels = np.log10(np.maximum(_filters(bands) @ power.T, 1e-10))
    return (np.maximum(levels, levels.max() - 8) + 4) / 4


@functools.cache
def _filters(bands: int) -> np.ndarray:
    """Slaney's: evenly spaced up to 1 kHz, which is mel 15, then by ratio, and all of equal area."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    bins = np.fft.rfftfreq(FFT_SIZE, 1 / RATE)
    triangles = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(bins, each, [0, 2 / (each[2] - each[0]), 0]) for each in triangles], np.float32)
