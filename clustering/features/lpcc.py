"""Linear predictive cepstra and the autocorrelation test for voicing (Ajmera and others, 2.2)."""

import numpy as np
import scipy.fft

from clustering.audio.channels import Channels
from clustering.audio.sound import Audio
from clustering.features.frames import FRAME, WINDOW, frames_of, measure_blocks
from clustering.features.spectra import TINY
from clustering.progress import Progress
from clustering.timeline import RATE

ORDER = 19
PRE_EMPHASIS = 0.97
WHITE_NOISE = 1e-5  # added to the energy, so that prediction stays stable on a pure tone
PITCH_LAGS = slice(RATE // 400, RATE // 70)
VOICED_CORRELATION = 0.65
FFT_SIZE = 768  # a frame and the longest lag, so that no lag wraps around


def measure_lpcc(
    audio: Audio,
    channels: Channels,
    wanted: np.ndarray,
    *,
    bandwidth: float,
    voiced_only: bool,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the frames that are `wanted`, or of the voiced among them, and their [frame, ORDER] cepstra."""
    to_lags = _emphasised_cosines(bandwidth)

    def measure(block: slice, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        numbers = np.flatnonzero(wanted[block])
        power = power_spectra(frames_of(channels.mix(samples))[numbers])
        if voiced_only:
            voiced = is_voiced(power)
            numbers, power = numbers[voiced], power[voiced]
        correlation = to_lags @ power[:, : to_lags.shape[1]].T
        correlation[0] += WHITE_NOISE * correlation[0] + TINY
        return block.start + numbers, cepstra(predictor(correlation)).T.astype(np.float32)

    numbers, features = zip(*(measured for _, measured in measure_blocks(audio, measure, progress)), strict=True)
    return np.concatenate(numbers), np.concatenate(features)


def power_spectra(frames: np.ndarray) -> np.ndarray:
    return np.abs(scipy.fft.rfft(frames * WINDOW, FFT_SIZE)) ** 2


def is_voiced(power: np.ndarray) -> np.ndarray:
    """Whether each frame resembles itself one pitch period later, allowing for the window's own decay."""
    window = scipy.fft.irfft(power_spectra(np.ones(FRAME, np.float32)))
    correlation = scipy.fft.irfft(power)
    likeness = (correlation[:, PITCH_LAGS] / window[PITCH_LAGS]).max(axis=1)
    return likeness > VOICED_CORRELATION * correlation[:, 0] / window[0]


def _emphasised_cosines(bandwidth: float) -> np.ndarray:
    """[lag, bin]: from a power spectrum to the autocorrelation of the pre-emphasised signal.

    It is as if the signal were sampled at twice `bandwidth`, so that no pole is spent on an empty band.
    """
    angles = np.linspace(0, np.pi, round(bandwidth * FFT_SIZE / RATE) + 1)
    weights = np.abs(1 - PRE_EMPHASIS * np.exp(1j * angles)) ** 2
    weights[[0, -1]] /= 2  # every other bin stands for its negative frequency too
    return np.cos(np.outer(np.arange(ORDER + 1), angles)) * weights


def predictor(correlation: np.ndarray) -> np.ndarray:
    """Levinson and Durbin's recursion: from [lag, frame], the a[k] for which x[n] is nearest sum a[k] x[n - 1 - k]."""
    weights = np.zeros_like(correlation[1:])
    error = correlation[0].copy()
    for order in range(len(weights)):
        reflection = (correlation[order + 1] - (weights[:order] * correlation[order:0:-1]).sum(axis=0)) / error
        weights[:order] -= reflection * weights[:order][::-1]
        weights[order] = reflection
        error *= 1 - reflection**2
    return weights


def cepstra(weights: np.ndarray) -> np.ndarray:
    """The all-pole model's cepstrum from c[1] on: c[n] = a[n] + sum over k < n of (k / n) c[k] a[n - k]."""
    cepstrum = weights.copy()
    for n in range(2, len(weights) + 1):
        cepstrum[n - 1] += (np.arange(1, n) / n) @ (cepstrum[: n - 1] * weights[n - 2 :: -1])
    return cepstrum
