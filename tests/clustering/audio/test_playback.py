import numpy as np
import pytest

from clustering.audio.channels import inspect_channels
from clustering.audio.decode import load_audio
from clustering.audio.playback import PEAKS_PER_SECOND, loud_level, measure_peaks, waveform_bytes, write_playback
from clustering.audio.sound import Audio
from clustering.timeline import RATE
from tests.fixtures.media import assert_beeps, beeps


def playback_of(samples, path):
    audio = Audio.from_array(samples, RATE)
    with path.open("wb") as file:
        write_playback(audio, inspect_channels(audio), loud_level(measure_peaks(audio)), file, lambda fraction: None)
    assert b"moov" in path.read_bytes()[:64]  # the index comes first
    return load_audio(path)


def test_the_copy_and_the_waveform_keep_time_to_the_end(tmp_path):
    starts = [[0.5, 69], [33]]
    samples = beeps(starts, 70.013)
    assert_beeps(playback_of(samples, tmp_path / "copy"), starts)
    waveform = np.frombuffer(waveform_bytes(measure_peaks(Audio.from_array(samples, RATE))), np.uint8)
    assert len(waveform) == 3501
    assert (np.flatnonzero(np.diff(waveform.astype(int)) > 200) + 1).tolist() == [
        at * PEAKS_PER_SECOND for at in (0.5, 33, 69)
    ]


@pytest.mark.parametrize("gain", [0.06, 30_000])
def test_an_inverted_pair_plays_as_one_signal_at_a_comfortable_volume(tmp_path, gain):
    copy = playback_of(beeps([[1, 3]]) * np.float32([gain, -gain]), tmp_path / "copy")
    assert_beeps(copy, [[1, 3]])
    assert 0.5 < copy.read(0, copy.samples).max() < 1


def test_one_silent_sample_has_a_flat_waveform():
    assert waveform_bytes(measure_peaks(Audio.from_array(np.zeros(1), RATE))) == b"\0"
