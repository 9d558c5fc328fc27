import functools
import json
import shutil

import numpy as np
import pytest
from scipy.signal import resample_poly

from clustering import Diarization, Turn, diarize, read_labels, score
from clustering.audio.sound import Audio
from clustering.errors import ModelError
from clustering.methods.fused import hearing
from clustering.methods.fused.cluster import speakers
from clustering.networks.voice import load_voice
from clustering.timeline import RATE
from clustering.voiceprints import voiceprints
from tests.fixtures.sample import SAMPLE_REFERENCE, sample_audio, sample_between

pytestmark = pytest.mark.usefixtures("segmentation_file")
fused = functools.partial(diarize, without_voice_network=True)
ONE_PERSON = [(7.4, 14.3), (25.1, 33), (49.7, 57)]


def test_the_sample_meeting_is_diarized_with_its_overlaps_and_explained():
    fractions = []
    found = fused(sample_audio(), progress=fractions.append)
    assert found.speakers == ["S1", "S2", "S3"]
    assert score(SAMPLE_REFERENCE, found).der < 6
    assert any(later.start_ms < turn.end_ms - 300 for turn, later in zip(found.turns, found.turns[1:], strict=False))
    assert all(0 < turn.confidence <= 1 for turn in found)
    details = json.loads(json.dumps(found.details, allow_nan=False))
    assert details["cues"] == ["timbre", "pitch", "place"]
    pieces = details["explanation"]["pieces"]
    seats = [np.median([piece["place"] for piece in pieces if piece["speaker"] == name]) for name in found.speakers]
    assert np.diff(np.sort(seats)).min() > 0.3
    assert fractions == sorted(fractions)


def test_the_voice_network_separates_mono_and_is_recorded(voice_file):
    found = diarize(Audio.from_array(sample_between(0, 90)[:, 0], RATE))
    assert len(found.speakers) == 3
    assert score(SAMPLE_REFERENCE, found).der < 12
    assert found.details["cues"][0] == "voice network"
    assert set(found.details["models"]) == {"segmentation", "voice", "screen", "likeness", "decision"}


def test_a_long_meeting_is_clustered_in_stretches_from_a_sample_of_voices(voice_file, monkeypatch):
    monkeypatch.setattr(hearing, "ALL_VOICES_SECONDS", 20)
    monkeypatch.setattr(speakers, "GROUPS_AT_ONCE", 15)
    monkeypatch.setattr(speakers, "MOST_GROUPS", 8)
    by_speaker = sorted(SAMPLE_REFERENCE, key=lambda turn: turn.speaker)  # so no stretch is like the whole
    found = diarize(
        Audio.from_array(np.vstack([sample_between(t.start_ms / 1000, t.end_ms / 1000) for t in by_speaker]), RATE)
    )
    assert len(found.speakers) == 3
    assert score(SAMPLE_REFERENCE, diarize(sample_audio())).der < 6


def test_without_the_voice_network_it_says_so(segmentation_file, bare_machine, tmp_path):
    shutil.copy(segmentation_file, tmp_path / "models" / "model.onnx")
    found = diarize(Audio.from_array(sample_between(0, 20), RATE))
    assert found.turns
    assert "timbre, pitch and place" in found.notes[0]
    assert "diarize models" in found.notes[0]


def test_without_the_segmentation_network_it_fails_with_the_remedy(bare_machine):
    with pytest.raises(ModelError, match=r"segmentation network.*diarize models"):
        diarize(sample_audio())


@pytest.mark.parametrize(
    ("options", "count"),
    [({"speakers": 1}, 1), ({"speakers": 6}, 6), ({"min_speakers": 4}, 4), ({"max_speakers": 2}, 2)],
)
def test_bounds_on_the_count_are_obeyed(options, count):
    assert len(fused(Audio.from_array(sample_between(0, 45), RATE), **options).speakers) == count


def test_one_person_is_one_speaker():
    assert fused(Audio.from_array(np.vstack([sample_between(*span) for span in ONE_PERSON]), RATE)).speakers == ["S1"]


def test_two_ends_of_a_call_are_heard_apart_and_a_leak_is_nobody():
    near, far = np.zeros((2, 20 * RATE))
    near[RATE : 8 * RATE] = sample_between(25.5, 32.5)[:, 0]
    far[6 * RATE : 13 * RATE] = far[13 * RATE :] = sample_between(49.8, 56.8)[:, 0]
    hiss = np.random.default_rng(0).normal(0, near.std() / 100, (len(near), 2))
    call = Audio.from_array(np.stack([near + 0.1 * np.roll(far, 640), far], axis=1) + hiss, RATE)
    found = fused(call)
    assert "separate sources" in found.details["channels"]
    assert score(Diarization([Turn(1000, 8000, "near"), Turn(6000, 20_000, "far")]), found).der < 8
    assert fused(call, speakers=1).speakers == ["S1"]


@pytest.mark.parametrize("level", [0, 0.05])
@pytest.mark.parametrize("shape", [(12 * RATE, 2), (3 * RATE, 1), (10, 2), (0, 1)])
def test_silence_and_hiss_give_no_turns(shape, level):
    found = fused(Audio.from_array(np.random.default_rng(0).normal(0, level, shape), RATE))
    assert not found.turns
    assert "silence" in found.notes[0]


def test_half_a_second_is_one_speaker_however_many_are_asked_for():
    found = fused(Audio.from_array(sample_between(8, 8.5), RATE), speakers=3)
    assert found.speakers == ["S1"]
    assert 300 < found.end_ms <= 500
    assert found.notes == ("Only 1 of the 3 speakers could be told apart.",)


def test_telephone_bandwidth():
    narrow = resample_poly(resample_poly(sample_between(0, 90), 1, 2), 2, 1)
    assert score(SAMPLE_REFERENCE, fused(Audio.from_array(narrow, RATE))).der < 8


def test_labels_depend_on_neither_level_polarity_nor_threads(monkeypatch):
    usual = fused(Audio.from_array(sample_between(0, 30), RATE))
    monkeypatch.setenv("DIARIZE_THREADS", "1")
    assert score(usual, fused(Audio.from_array(sample_between(0, 30) * [1 / 256, -1 / 256], RATE))).der < 0.3


def test_a_real_meeting(shared, voice_file):
    path = shared / "recordings/meetings/ami_ES2004a_750.flac"
    assert score(read_labels(path.with_suffix(".rttm")), diarize(path)).der < 32


def test_voice_prints_match_across_halves_of_a_meeting(voice_file):
    first, second = (
        voiceprints(sample_audio(), Diarization(turn for turn in SAMPLE_REFERENCE if (turn.start_ms < 40_000) == early))
        for early in (True, False)
    )
    assert len(first) == 3
    assert all(1 < np.linalg.norm(vector) < 40 for vector in first.values())
    second = {name: vector / np.linalg.norm(vector) for name, vector in second.items()}
    assert all(max(second, key=lambda other: second[other] @ first[name]) == name for name in first)


def test_a_whisper_is_no_new_person_and_a_faint_voice_is_noted(shared, voice_file):
    assert len(diarize(shared / "faults/whispering.flac").speakers) == 2
    assert any("too faint" in note for note in diarize(shared / "faults/faint-speaker.flac").notes)


def test_embeddings_are_signed_whichever_export_gives_them(voice_file):
    assert (load_voice().embed(sample_between(8, 10).T[:1]) < 0).mean() > 0.3
