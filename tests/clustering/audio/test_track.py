"""Files that are cut off or damaged."""

import contextlib

import av
import numpy as np
import pytest

from clustering.audio.decode import load_audio
from clustering.audio.probe import probe
from clustering.errors import AudioError
from tests.fixtures.media import assert_beeps, beep_starts, beeps, write_media

SAMPLES = beeps([[0.5, 11.0]], 12, 48_000) + np.random.default_rng(0).normal(0, 0.01, (576_000, 1)).astype(np.float32)
FORMS = {
    "wav": ("wav", "pcm_s16le", {}),
    "rf64": ("wav", "pcm_s16le", {"rf64": "always"}),
    "aiff": ("aiff", "pcm_s16be", {}),
    "flac": ("flac", "flac", {}),
    "mp3": ("mp3", "libmp3lame", {}),
    "opus": ("ogg", "libopus", {}),
    "m4a": ("ipod", "aac", {"movflags": "+faststart"}),
    "mkv": ("matroska", "libopus", {"video_seconds": 12}),
    "wma": ("asf", "wmav2", {}),
}


@pytest.fixture(scope="module", params=FORMS)
def content(request, tmp_path_factory):
    container, codec, options = FORMS[request.param]
    return write_media(tmp_path_factory.mktemp("whole") / "a", container, codec, SAMPLES, **options).read_bytes()


def test_a_cut_off_file_is_read_as_far_as_it_goes_and_says_so(tmp_path, content):
    (tmp_path / "talk").write_bytes(content[: len(content) * 6 // 10])
    audio = load_audio(tmp_path / "talk")
    assert 5500 < audio.duration_ms < 7500
    assert beep_starts(audio) == pytest.approx([0.5], abs=0.05)
    assert len(audio.notes) == 1 and "cut off" in audio.notes[0]
    assert probe(tmp_path / "talk").duration_ms == pytest.approx(audio.duration_ms, abs=200)


@pytest.mark.parametrize("form", ["flac", "opus", "m4a"])
def test_damage_in_the_middle_does_not_move_what_follows(tmp_path, form):
    container, codec, options = FORMS[form]
    data = bytearray(write_media(tmp_path / "a", container, codec, SAMPLES, **options).read_bytes())
    data[len(data) // 2 : len(data) // 2 + 3000] = bytes(3000)
    (tmp_path / "a").write_bytes(data)
    assert_beeps(load_audio(tmp_path / "a"), [[0.5, 11.0]])


def test_random_damage_gives_finite_sound_or_a_refusal(tmp_path, content):
    random = np.random.default_rng(0)
    read = 0
    for _ in range(12):
        data = np.frombuffer(content[: random.integers(2000, 40_000)], np.uint8).copy()
        data[random.integers(0, random.choice([80, len(data)]), 4)] = random.integers(0, 256, 4)
        (tmp_path / "a").write_bytes(data)
        with contextlib.suppress(AudioError):
            probe(tmp_path / "a", max_hours=0.1)
            audio = load_audio(tmp_path / "a", max_hours=0.1)
            assert np.isfinite(audio.read(0, audio.samples)).all()
            read += 1
    assert read


@pytest.mark.parametrize(
    ("container", "codec", "options"), [("webm", "libopus", {"live": "1"}), ("mp3", "libmp3lame", {"write_xing": "0"})]
)
def test_a_file_that_states_no_length_is_seen_to_be_cut_off(tmp_path, container, codec, options):
    path = write_media(tmp_path / "a", container, codec, SAMPLES, **options)
    assert load_audio(path).notes == []
    with av.open(path) as whole:
        last_kept = list(whole.demux())[200]
    path.write_bytes(path.read_bytes()[: last_kept.pos + last_kept.size // 2])
    assert "is cut off" in load_audio(path).notes[0]
