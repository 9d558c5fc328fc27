import numpy as np
import pytest
from scipy.signal import resample

from clustering.audio.channels import Channels
from clustering.audio.sound import Audio
from clustering.features.spectra import measure_spectra
from clustering.timeline import RATE
from tests.fixtures.sample import no_progress

PAIR = Channels("pair", (0.5, 0.5))


def test_a_frame_is_the_same_wherever_a_block_ends():
    samples = np.random.default_rng(0).normal(size=(300_000, 2))
    whole = measure_spectra(Audio.from_array(samples, RATE), PAIR, no_progress)
    later = measure_spectra(Audio.from_array(samples[256 * 100 :], RATE), PAIR, no_progress)
    assert whole.mel.shape == (2, 1172, 37)
    np.testing.assert_allclose(whole.mel[:, 101:], later.mel[:, 1:], rtol=1e-3)


def test_magnitudes_count_every_sample_once():
    samples = np.random.default_rng(0).normal(size=(256 * 40, 2)) * [1, 3]
    spectra = measure_spectra(Audio.from_array(samples, RATE), PAIR, no_progress)
    assert spectra.magnitude.sum(axis=1) == pytest.approx(np.abs(samples).sum(axis=0), rel=1e-5)


@pytest.mark.parametrize("band", [3, 18, 35])
def test_a_tone_falls_in_its_mel_band_of_the_louder_channel(band):
    mel = 2595 * np.log10(1 + 8000 / 700) * (band + 1) / 38
    seconds = np.arange(16_000) / 16_000
    tone = np.sin(2 * np.pi * 700 * (10 ** (mel / 2595) - 1) * seconds)
    samples = np.stack([0.5 * np.sin(2 * np.pi * 3000 * seconds), tone], axis=1)
    spectra = measure_spectra(Audio.from_array(samples, RATE), PAIR, no_progress)
    assert set(spectra.log_mel(np.arange(5, 50)).argmax(axis=1)) == {band}


@pytest.mark.parametrize("rate", [8000, 16_000])
def test_the_bandwidth_is_that_of_the_original_rate(rate):
    samples = resample(np.random.default_rng(0).normal(size=(rate, 2)), 16_000)
    assert measure_spectra(Audio.from_array(samples, RATE), PAIR, no_progress).bandwidth() == pytest.approx(
        rate / 2, abs=450
    )
