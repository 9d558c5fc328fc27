from importlib.resources import files

import numpy as np
import pytest

from clustering.formats import read_labels
from diarize_web.recordings.deletion import delete_audio
from diarize_web.recordings.turns import encode_turns
from diarize_web.review.matching import match_voices
from diarize_web.review.models import Person, VoiceJob, VoicePrint
from diarize_web.review.people import remember_voices
from diarize_web.review.placeholders import is_placeholder
from diarize_web.review.voices import queue_prints
from tests.fixtures.review import spoken

SAMPLE = files("diarize_web.recordings") / "sample"
X, Y, Z = 40 * np.eye(3, dtype="float32")  # three voices, each heard for 40 seconds


def give_prints(recording, **vectors):
    """As the worker would have, for speakers of the recording's run."""
    for speaker, vector in vectors.items():
        turns = [[start, end, ""] for start, end, name in recording.runs.get().turns if name == speaker]
        recording.voice_prints.create(speaker=speaker, turns=turns, vector=vector.tobytes(), model="one")


@pytest.fixture
def later(project, owner, labelled, make_labelled, caller):
    """The owner's caller for a second recording, whose S2 has the voice of the first one's S1."""
    remember_voices(owner, project, True)
    VoiceJob.objects.all().delete()
    recording = make_labelled(name="later.wav")
    give_prints(labelled, S1=X, S2=Y)
    give_prints(recording, S1=Z, S2=X)
    return caller(owner, recording)


def suggested(caller):
    return {one["speaker"]: one["name"] for one in caller.get("{}/suggestions")}


def test_a_stranger_gets_no_name_and_a_person_goes_to_the_closest_voice_only():
    near = (3 * X + Y) / np.sqrt(10)
    assert match_voices({"a": near, "b": X, "c": Z}, {"Ann": [X], "Bob": [Y]}) == {"b": ("Ann", 1)}


def test_less_likeness_is_asked_of_a_voice_that_was_barely_heard():
    somewhat = 0.55 * X + np.sqrt(1 - 0.55**2) * Y
    assert match_voices({"a": somewhat}, {"Ann": [X]}) == {}
    assert match_voices({"a": somewhat / 40}, {"Ann": [X]}).keys() == {"a"}


def test_machine_labels_are_not_names():
    assert all(map(is_placeholder, ["S1", "SPEAKER_00", "spk 3", "Speaker B", "7", "A"]))
    assert not any(map(is_placeholder, ["Sy", "Ann", "李", "FEE005", "Speaker of the House"]))


def test_a_name_is_suggested_at_once_and_confirmed_as_a_revision(ann, later, project):
    assert suggested(later) == {}
    ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    assert suggested(later) == {"S2": "Ann"}
    assert later.labels()["turns"] == spoken("S1 1 3, S2 4 6, S1 7 9")

    assert later.post("{}/suggestions/confirm", speaker="S1", name="Ann", base=None).status_code == 404
    assert later.post("{}/suggestions/confirm", speaker="S2", name="Ann", base=None).status_code == 201
    assert (later.labels()["turns"], suggested(later)) == (spoken("S1 1 3, Ann 4 6, S1 7 9"), {})
    [person] = later.get(f"/projects/{project.id}/people")["people"]
    assert (person["name"], person["recordings"]) == ("Ann", 2)
    assert not VoiceJob.objects.exists()


def test_prints_follow_swapped_names_and_are_taken_again_after_large_changes(ann, later):
    ann.save("Ann 1 3, Bob 4 6, Ann 7 9")
    ann.save("Bob 1 3, Ann 4 6, Bob 7 9")
    assert (suggested(later), VoiceJob.objects.count()) == ({"S2": "Bob"}, 0)
    ann.save("Bob 1 3, Ann 4 6, Cy 7 9")
    ann.save("Bob 1 3, Ann 4 6, Cy 7 10")
    assert (suggested(later), VoiceJob.objects.count()) == ({}, 1)


def test_a_name_that_another_speaker_has_here_is_not_suggested(ann, later):
    ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    later.save("Ann 1 3, S2 4 6, Ann 7 9")
    assert suggested(later) == {}


def test_prints_of_an_unknown_network_suggest_nothing(ann, later):
    ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    assert suggested(later) == {"S2": "Ann"}
    VoicePrint.objects.update(model="")
    assert suggested(later) == {}


def test_a_declined_name_is_not_suggested_again(ann, later):
    ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    assert later.post("{}/suggestions/decline", speaker="S2", name="Ann").status_code == 204
    assert suggested(later) == {}


def test_a_deleted_persons_prints_go_for_good(ann, later):
    ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    address = f"/people/{Person.objects.get().id}"
    assert ann.send("delete", address).status_code == 403
    assert later.send("delete", address).status_code == 204
    ann.save("Ann 1 3, S2 4 6, Ann 7 10")
    assert {bytes(one.vector) for one in VoicePrint.objects.all()} == {Y.tobytes(), Z.tobytes()}
    assert not Person.objects.exists() and not VoiceJob.objects.exists()


def test_prints_go_with_the_audio_and_when_the_owner_turns_this_off(ann, later, labelled, owner, project):
    ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    delete_audio(owner, labelled)
    assert (suggested(later), VoicePrint.objects.count()) == ({}, 2)

    address = f"/projects/{project.id}/people"
    assert ann.send("put", address, remembers_voices=False).status_code == 403
    later.send("put", address, remembers_voices=False)
    later.save("Cy 1 9")
    assert not (VoicePrint.objects.exists() or Person.objects.exists() or VoiceJob.objects.exists())


def test_a_worker_takes_the_prints_and_a_voice_is_known_from_other_words(
    shared, monkeypatch, upload, run_jobs, owner, project, caller
):
    monkeypatch.setenv("DIARIZE_MODELS", str(shared / "models"))
    truth = read_labels(SAMPLE / "sample-meeting.rttm")
    numbered = truth.renamed({"Cori": "S1", "Linda": "S2", "John": "S3"})
    first, second = (upload(SAMPLE / "sample-meeting.ogg", methods=["edsc"]) for _ in range(2))
    for recording, half in ((first, slice(0, 7)), (second, slice(7, None))):
        recording.runs.update(state="finished", turns=encode_turns(numbered)[half])
    named = [turn | {"speaker": "Cori"} for turn in caller(owner, first).labels()["turns"] if turn["speaker"] == "S1"]
    caller(owner, first).post("{}/revisions", base=None, turns=named)
    assert not VoiceJob.objects.exists()

    remember_voices(owner, project, True)
    run_jobs()
    assert suggested(caller(owner, second)) == {"S1": "Cori"}

    first.voice_prints.update(model="another network")
    assert suggested(caller(owner, second)) == {}
    queue_prints(owner, [second])
    run_jobs()
    assert suggested(caller(owner, second)) == {"S1": "Cori"}
    assert [len(model) for model in set(VoicePrint.objects.values_list("model", flat=True))] == [64]
