"""Several channels, tracks and files as one recording."""

import numpy as np
import pytest
import soundfile

from clustering.audio.decode import load_audio
from clustering.audio.probe import probe
from clustering.errors import AudioError
from clustering.timeline import RATE
from tests.fixtures.media import assert_beeps, beeps, write_media


def wav(path, samples, rate=RATE):
    soundfile.write(path, samples, rate)
    return path


def places(audio, starts):
    """Each beep's angle from the left, in degrees. All must be as loud as they were."""
    levels = np.array([audio.read(int((at + 0.05) * RATE), int((at + 0.2) * RATE)).std(axis=0) for at in starts])
    np.testing.assert_allclose(np.hypot(*levels.T), 0.4 / np.sqrt(2), rtol=0.1)
    return np.degrees(np.arctan2(levels[:, 1], levels[:, 0]))


@pytest.mark.parametrize("count", [3, 6, 8, 10])
@pytest.mark.parametrize("rate", [RATE, 44_100])
def test_every_channel_is_heard_at_a_place_of_its_own(tmp_path, count, rate):
    starts = [0.5 * (channel + 1) for channel in range(count)]
    audio = load_audio(wav(tmp_path / "a.wav", beeps([[at] for at in starts], rate=rate), rate))
    np.testing.assert_allclose(places(audio, starts), np.linspace(0, 90, count), atol=1)
    assert audio.notes == [f"{count} channels with sound were mixed to two, each at a place of its own."]


def test_a_pair_beside_silent_channels_and_copies_stays_a_pair(tmp_path):
    pair = beeps([[1], [3]])
    audio = load_audio(wav(tmp_path / "a.wav", np.hstack([0 * pair, pair, -0.5 * pair])))
    np.testing.assert_allclose(audio.read(0, audio.samples), pair, atol=1e-3)


def test_someone_who_speaks_once_keeps_a_channel_that_otherwise_copies_another(tmp_path):
    samples = beeps([np.arange(0, 58, 0.5), [58], [59]], 60)
    samples[:, 2] += samples[:, 0]
    assert places(load_audio(wav(tmp_path / "a.wav", samples)), [59]) == pytest.approx(90, abs=1)


def test_all_tracks_of_a_video_are_used_unless_some_are_chosen(tmp_path):
    tracks = beeps([[1], [2]], rate=48_000), beeps([[3]], rate=48_000)
    path = write_media(tmp_path / "a.mkv", "matroska", "flac", *tracks, video_seconds=6)
    assert probe(path).channel_names == ["track 1, left", "track 1, right", "track 2"]
    np.testing.assert_allclose(places(load_audio(path), [1, 2, 3]), [0, 45, 90], atol=1)
    assert_beeps(load_audio(path, channels=[3]), [[3]])
    assert_beeps(load_audio(path, channels=[3, 2]), [[2], [3]])
    with pytest.raises(AudioError, match="no channel 4: the recording has 3"):
        load_audio(path, channels=[4])


def test_consecutive_parts_may_differ_in_rate_and_channels(tmp_path):
    parts = wav(tmp_path / "1.wav", beeps([[1], [2]])), wav(tmp_path / "2.flac", beeps([[1]], 3, 44_100), 44_100)
    assert_beeps(load_audio(*parts), [[1, 7], [2, 7]])
    assert probe(*parts).duration_ms == 9000


def test_simultaneous_files_may_differ_in_rate_and_length(tmp_path):
    left, right = wav(tmp_path / "L.wav", beeps([[1]], 2)), wav(tmp_path / "R.wav", beeps([[8]], 9, 8000), 8000)
    assert_beeps(load_audio(left, right, simultaneous=True), [[1], [8]])
    found = probe(left, right, simultaneous=True)
    assert (found.duration_ms, found.channel_names) == (9000, ["L.wav", "R.wav"])


def test_a_stereo_file_for_each_person_gives_each_one_place(tmp_path):
    files = [wav(tmp_path / f"{at}.wav", np.tile(beeps([[at]]), 2)) for at in (1, 2, 3)]
    np.testing.assert_allclose(places(load_audio(*files, simultaneous=True), [1, 2, 3]), [0, 45, 90], atol=1)
