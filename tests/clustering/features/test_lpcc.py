import numpy as np
import pytest
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter, resample

from clustering.audio.channels import Channels
from clustering.audio.sound import Audio
from clustering.features.lpcc import cepstra, is_voiced, measure_lpcc, power_spectra, predictor
from clustering.timeline import RATE
from tests.fixtures.sample import no_progress

NOISE = np.random.default_rng(0).normal(size=32_000)


def test_the_predictor_solves_the_normal_equations():
    frame = lfilter([1], [1, -0.9, 0.4], NOISE[:512])
    correlation = np.correlate(frame, frame, "full")[511:531]
    np.testing.assert_allclose(predictor(correlation[:, None])[:, 0], solve_toeplitz(correlation[:-1], correlation[1:]))


def test_cepstra_are_those_of_the_all_pole_spectrum():
    weights = np.array([0.9, -0.4, 0.1, 0, 0, 0])
    expected = 2 * np.fft.irfft(-np.log(np.abs(np.fft.rfft([1, *-weights], 4096))))[1:7]
    np.testing.assert_allclose(cepstra(weights[:, None])[:, 0], expected, atol=1e-9)


def test_a_pitch_is_voiced_and_noise_and_silence_are_not():
    buzzes = [np.arange(512) * pitch / 16_000 % 1 - 0.5 for pitch in (80, 150, 350)]
    frames = np.array([*buzzes, NOISE[:512], np.zeros(512)])
    assert is_voiced(power_spectra(frames)).tolist() == [True, True, True, False, False]


@pytest.mark.parametrize("bandwidth", [8000, 4000])
def test_a_known_pole_is_found_under_the_pre_emphasis_at_any_bandwidth(bandwidth):
    audio = Audio.from_array(
        resample(lfilter([1], np.convolve([1, -0.97], [1, 0.5]), NOISE[: 4 * bandwidth]), 32_000), RATE
    )
    wanted = np.arange(125) % 2 == 1
    numbers, features = measure_lpcc(
        audio, Channels("mono", (1.0,)), wanted, bandwidth=bandwidth, voiced_only=False, progress=no_progress
    )
    assert numbers.tolist() == list(range(1, 125, 2))
    np.testing.assert_allclose(features.mean(axis=0)[:3], [-0.5, 0.5**2 / 2, -(0.5**3) / 3], atol=0.04)
