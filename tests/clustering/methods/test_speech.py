import numpy as np
import pytest
from scipy.signal import lfilter

from clustering.audio.channels import inspect_channels
from clustering.audio.sound import Audio
from clustering.features.frames import GRID
from clustering.features.spectra import measure_spectra
from clustering.methods.segmenter import find_segments
from clustering.methods.speech import detect_speech
from clustering.timeline import RATE, true_spans
from tests.fixtures.sample import no_progress, sample_between

RNG = np.random.default_rng(0)
CORI, JOHN = sample_between(0.8, 6.8), sample_between(7.45, 13.45)


def spectra_of(samples):
    audio = Audio.from_array(samples, RATE)
    return measure_spectra(audio, inspect_channels(audio), no_progress)


def in_seconds(spans):
    return np.array([[GRID.edge_ms(frame) / 1000 for frame in span] for span in spans])


@pytest.mark.parametrize("noise", [0, 1e-4, 1e-2])
def test_speech_is_found_between_pauses_of_any_depth(noise):
    pause = np.zeros((2 * RATE, 2))
    samples = np.vstack([pause, CORI, pause, JOHN, pause])
    spans = in_seconds(true_spans(detect_speech(spectra_of(samples + RNG.normal(0, noise, samples.shape)))))
    assert spans[[0, -1], [0, 1]] == pytest.approx([2, 16], abs=0.15)
    assert not any(start < 9.8 and end > 8.2 for start, end in spans)
    assert np.diff(spans).sum() > 10


@pytest.mark.parametrize(
    "samples",
    [
        RNG.normal(0, 0.1, 20 * RATE),
        lfilter([0.01], [1, -0.99], RNG.normal(size=20 * RATE)),
        0.3 * np.sin(np.arange(20 * RATE) * 2 * np.pi * 50 / RATE),
        np.concatenate([np.zeros(5 * RATE), RNG.normal(0, 0.01, 15 * RATE)]),
        np.concatenate([RNG.normal(0, 0.001, 45 * RATE), RNG.normal(0, 0.02, 45 * RATE)]),
    ],
    ids=["hiss", "rumble", "hum", "hiss after digital silence", "a fan that starts"],
)
def test_steady_noise_is_not_speech(samples):
    assert detect_speech(spectra_of(samples)).mean() == 0


@pytest.mark.parametrize(
    ("samples", "cue"),
    [(np.vstack([CORI, CORI[:, ::-1]]), "direction"), (np.vstack([CORI, JOHN]).mean(axis=1), "spectrum")],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_change_of_speaker_without_a_pause_is_found(samples, cue):
    spectra = spectra_of(samples)
    segments = in_seconds(find_segments(spectra, detect_speech(spectra)))
    assert np.abs(segments[:, 1] - 6).min() < 0.5, cue
    assert len(segments) <= 4
