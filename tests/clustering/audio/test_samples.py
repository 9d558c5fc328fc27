"""Sound stays at the time at which a player plays it."""

import numpy as np
import pytest
import soundfile

from clustering.audio.decode import load_audio
from clustering.audio.probe import probe
from tests.fixtures.media import assert_beeps, beep_starts, beeps, write_media

SAMPLES = beeps([[0.5, 5.0]], rate=48_000)


@pytest.mark.parametrize(("container", "codec"), [("matroska", "libopus"), ("mp4", "aac"), ("mov", "pcm_s16le")])
def test_sound_that_starts_after_the_picture(tmp_path, container, codec):
    path = write_media(tmp_path / "a", container, codec, SAMPLES, video_seconds=8, time_of=lambda t: t + 1.5)
    assert_beeps(load_audio(path), [[2.0, 6.5]])


@pytest.mark.parametrize(("container", "codec"), [("mpegts", "mp2"), ("matroska", "flac"), ("ogg", "flac")])
def test_a_file_whose_clock_does_not_start_at_zero(tmp_path, container, codec):
    path = write_media(tmp_path / "a", container, codec, SAMPLES, time_of=lambda t: t + 50_000)
    audio = load_audio(path)
    assert_beeps(audio, [[0.5, 5.0]])
    assert audio.notes == []
    assert probe(path).duration_ms == pytest.approx(6000, abs=150)


@pytest.mark.parametrize(("container", "codec"), [("webm", "libopus"), ("mp4", "aac"), ("mpegts", "mp2")])
@pytest.mark.parametrize("gap", [0.06, 20])
def test_a_gap_in_the_timestamps_is_silence(tmp_path, container, codec, gap):
    path = write_media(tmp_path / "a", container, codec, SAMPLES, time_of=lambda t: t + gap * (t > 3))
    assert_beeps(load_audio(path), [[0.5, 5.0 + gap]])
    assert probe(path).duration_ms == pytest.approx(1000 * (6 + gap), abs=150)


def test_a_gap_before_every_few_packets(tmp_path):
    """As from a call's recorder, which stores nothing while nobody speaks."""
    samples = beeps([[0.52, 5.02]], rate=48_000)
    path = write_media(tmp_path / "a", "matroska", "flac", samples, time_of=lambda t: t + int(t / 0.48 + 0.01))
    audio = load_audio(path)
    assert_beeps(audio, [[0.52 + 1, 5.02 + 10]])
    assert audio.duration_ms == pytest.approx(18_000, abs=30)


@pytest.mark.parametrize("speed", [0.99, 1.01])
def test_a_sound_card_that_drifts_from_the_clock(tmp_path, speed):
    samples = beeps([[0.5, 29.0]], 30, 48_000)
    path = write_media(tmp_path / "a", "webm", "libopus", samples, time_of=lambda t: t * speed)
    assert_beeps(load_audio(path), [[0.5 * speed, 29 * speed]])


def test_timestamps_that_jitter_leave_the_sound_alone(tmp_path):
    jitter = np.random.default_rng(0)
    tone = np.sin(np.arange(6 * 48_000) / 20, dtype=np.float32)[:, None] / 2
    path = write_media(
        tmp_path / "a", "matroska", "flac", tone, time_of=lambda t: t + jitter.uniform(0, 0.04) * (t > 0)
    )
    assert load_audio(path).duration_ms == 6000


@pytest.mark.parametrize(("container", "codec"), [("mp3", "libmp3lame"), ("adts", "aac"), ("mpegts", "mp2")])
def test_joined_files_that_change_rate_and_channels(tmp_path, container, codec):
    options = {"write_xing": "0"} if container == "mp3" else {}
    first = write_media(tmp_path / "1", container, codec, beeps([[1], [2]], rate=48_000), **options)
    second = write_media(tmp_path / "2", container, codec, beeps([[1, 5]], rate=32_000), rate=32_000, **options)
    (tmp_path / "joined").write_bytes(first.read_bytes() + second.read_bytes())
    first, second = load_audio(first), load_audio(second)
    audio = load_audio(tmp_path / "joined")
    later = [first.duration_ms / 1000 + start for start in beep_starts(second)]
    assert_beeps(audio, [beep_starts(first, channel) + later for channel in (0, 1)])
    assert audio.notes == []


@pytest.mark.parametrize(("container", "subtype"), [("OGG", "VORBIS"), ("OGG", "OPUS"), ("MP3", "MPEG_LAYER_III")])
def test_joined_files_with_a_header_each_are_read_to_the_end(tmp_path, container, subtype):
    for name in "12":
        soundfile.write(tmp_path / name, SAMPLES, 48_000, subtype, format=container)
    (tmp_path / "joined").write_bytes((tmp_path / "1").read_bytes() + (tmp_path / "2").read_bytes())
    audio = load_audio(tmp_path / "joined")
    np.testing.assert_allclose(beep_starts(audio), [0.5, 5, 6.5, 11], atol=0.1)
    assert probe(tmp_path / "joined").duration_ms == pytest.approx(12_000, abs=150)


def test_the_end_of_a_long_file_at_an_awkward_rate(tmp_path):
    soundfile.write(tmp_path / "a.flac", beeps([[1, 599]], 600, 11_025), 11_025)
    audio = load_audio(tmp_path / "a.flac")
    assert_beeps(audio, [[1, 599]])
    assert audio.duration_ms == 600_000
