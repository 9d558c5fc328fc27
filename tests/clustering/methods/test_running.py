"""What holds for each published method, through `clustering.diarize`."""

import json

import numpy as np
import pytest
from scipy.signal import resample_poly

from clustering import Diarization, Turn, diarize, score
from clustering.audio.sound import Audio
from clustering.errors import LabelError, OptionError
from clustering.methods.hmm import pipeline
from clustering.timeline import RATE
from tests.fixtures.sample import SAMPLE_REFERENCE, sample_audio, sample_between

VARIANTS = {name: {"method": name} for name in ("edsc", "mgsc", "hmm")}
VARIANTS["voiced"] = {"method": "hmm", "voiced_only": True}
every_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


@every_variant
def test_the_sample_meeting_is_diarized_and_explained(variant):
    fractions = []
    found = diarize(sample_audio(), **variant, progress=fractions.append)
    assert found.speakers == ["S1", "S2", "S3"]
    assert score(SAMPLE_REFERENCE, found).der < 14  # 6 points are overlap, which these methods cannot mark
    assert json.loads(json.dumps(found.details, allow_nan=False))["explanation"]
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@every_variant
def test_labels_depend_on_neither_level_nor_threads(variant, monkeypatch):
    usual = diarize(Audio.from_array(sample_between(0, 40), RATE), **variant)
    monkeypatch.setenv("DIARIZE_THREADS", "1")
    assert diarize(Audio.from_array(sample_between(0, 40) / 256, RATE), **variant) == usual


@every_variant
@pytest.mark.parametrize("speakers", [1, 2, 5])
def test_a_given_count_is_obeyed(variant, speakers):
    assert len(diarize(sample_audio(), **variant, speakers=speakers).speakers) == speakers


@every_variant
@pytest.mark.parametrize("shape", [(3 * RATE, 2), (3 * RATE, 1), (10, 2), (0, 1)])
def test_silence_gives_no_turns_and_says_so(variant, shape):
    found = diarize(Audio.from_array(np.zeros(shape), RATE), **variant)
    assert not found.turns
    assert "silence" in found.notes[0]


@every_variant
def test_half_a_second_is_one_speaker_however_many_are_asked_for(variant):
    found = diarize(Audio.from_array(sample_between(8, 8.5), RATE), **variant, speakers=3)
    assert found.speakers == ["S1"]
    assert 300 < found.end_ms <= 500
    assert found.notes == ("Only 1 of the 3 speakers could be told apart.",)


@every_variant
@pytest.mark.parametrize("stretches", [[(7.4, 14.3)], [(7.4, 14.3), (25.1, 33), (49.7, 57), (64.5, 67.7)]])
def test_one_person_is_one_speaker(variant, stretches):
    john = np.vstack([sample_between(*stretch) for stretch in stretches])
    assert diarize(Audio.from_array(john, RATE), **variant).speakers == ["S1"]


@every_variant
def test_telephone_bandwidth(variant):
    narrow = resample_poly(resample_poly(sample_between(0, 81), 1, 2), 2, 1)
    assert score(SAMPLE_REFERENCE, diarize(Audio.from_array(narrow, RATE), **variant)).k > 0.85


@pytest.mark.parametrize("method", ["mgsc", "hmm"])
def test_one_microphone(method):
    assert score(SAMPLE_REFERENCE, diarize(Audio.from_array(sample_between(0, 81)[:, 0], RATE), method)).k > 0.85


@pytest.mark.parametrize("method", ["edsc", "mgsc"])
def test_given_segments_keep_their_times_and_lose_their_names(method):
    long_turns = Diarization(turn for turn in SAMPLE_REFERENCE if turn.duration_ms > 3000)
    found = diarize(sample_audio(), method, long_turns.renamed(dict.fromkeys(long_turns.speakers, "someone")))
    assert found == long_turns.renamed({"Cori": "S1", "John": "S2", "Linda": "S3"})


def test_segments_that_cannot_be_used_are_refused():
    with pytest.raises(OptionError, match="Only edsc and mgsc"):
        diarize(sample_audio(), "hmm", SAMPLE_REFERENCE)
    with pytest.raises(LabelError, match="inside the recording"):
        diarize(sample_audio(), "mgsc", Diarization([Turn(100_000, 101_000, "late")]))


def test_a_speaker_keeps_their_name_across_the_parts_of_a_long_recording(monkeypatch):
    monkeypatch.setattr(pipeline, "PART_SECONDS", 45)
    found = diarize(sample_audio(), "hmm")
    assert found.details["explanation"]["parts"] == 2
    assert score(SAMPLE_REFERENCE, found).k > 0.85


def test_a_real_meeting(shared):
    meeting = shared / "recordings/meetings/ami_ES2002a_120.flac"
    assert score(meeting.with_suffix(".rttm"), diarize(meeting, "hmm")).k > 0.8
