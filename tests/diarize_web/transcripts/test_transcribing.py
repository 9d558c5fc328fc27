"""The job, with whisper-tiny on the first 23 s of the sample meeting."""

import threading

import pytest
import soundfile
from django.conf import settings
from django.core.files.base import ContentFile

from clustering.formats import format_labels
from clustering.timeline import RATE, Diarization
from clustering.transcription.checkpoints import Checkpoint
from diarize_web.jobs.models import State
from diarize_web.jobs.queue import claim_next, next_job
from diarize_web.jobs.slice_folders import delete_unneeded_sound
from diarize_web.jobs.worker.compute import perform
from diarize_web.runs.imports import import_run
from diarize_web.transcripts.model_download import wait_for_model
from diarize_web.transcripts.models import Transcription
from tests.fixtures.review import add_run
from tests.fixtures.sample import SAMPLE_REFERENCE, no_progress, sample_between
from tests.fixtures.words import add_file, retype, said, whisper_json, words_in
from tests.harness.installation import wait_for

LABELS = Diarization(SAMPLE_REFERENCE.turns[:4])


@pytest.fixture
def meeting(upload, owner, caller, tmp_path):
    """A caller about a recording that has labels."""
    soundfile.write(tmp_path / "meeting.wav", sample_between(0, LABELS.end_ms / 1000 + 0.3), RATE)
    recording = upload(tmp_path / "meeting.wav", methods=[])
    import_run(owner, recording, "truth", ContentFile(format_labels(LABELS), "meeting.rttm"))
    return caller(owner, recording)


@pytest.fixture
def two_slices(monkeypatch, tiny_whisper, meeting, run_jobs):
    """The same, prepared, and with a transcription queued."""
    monkeypatch.setattr("clustering.transcription.slices.SLICE_MS", 11_000)
    monkeypatch.setattr("clustering.transcription.slices.LEEWAY_MS", 5000)
    run_jobs()
    assert meeting.post("{}/transcription", terms=["harbour"]).status_code == 201
    return meeting


def one_slice():
    perform(claim_next("tests"), no_progress)


def test_words_appear_a_slice_at_a_time_and_a_retry_goes_on(two_slices, run_jobs):
    meeting = two_slices
    assert meeting.send("get", "{}/transcript").json()["pending"] is True
    one_slice()
    job, first = meeting.get("{}/transcription"), said(meeting)
    assert (job["state"], job["progress"], job["language"]) == ("queued", 0.5, "en")
    assert "museum" in first[0]
    assert meeting.get("{}/transcript")["complete"] is False
    assert meeting.send("get", "{}/transcript.txt").json()["pending"] is True

    assert meeting.post("{}/transcription/cancel").json()["state"] == "cancelled"
    assert meeting.send("get", "{}/transcript.txt").json()["pending"] is False
    assert meeting.send("get", "{}/transcript.txt", partial=True).status_code == 200
    assert list(settings.DATA_DIR.glob("slices/*/*"))
    delete_unneeded_sound()
    assert not list(settings.DATA_DIR.glob("slices/*"))

    meeting.post("{}/transcription/retry")
    run_jobs()
    text = meeting.send("get", "{}/transcript.txt").content.decode()
    assert (text.count("museum"), text.count("Thursday")) == (1, 1)
    assert [line.partition(":")[0] for line in said(meeting)[:3]] == ["Cori", "John", "Linda"]


def test_a_slice_that_was_given_up_on_stores_nothing(two_slices):
    claim = claim_next("frozen")
    perform(claim, lambda fraction: claim.release())
    assert two_slices.send("get", "{}/transcript").status_code == 409
    assert Transcription.objects.get().slices_done == 0


def test_a_new_transcription_keeps_corrected_turns_and_can_be_undone(two_slices, run_jobs):
    meeting = two_slices
    add_file(meeting, whisper_json("Cori 0.9 6 Old first words.", "John 7 13 Old second words."))
    retype(meeting, words_in(meeting, 0), "Mended first words.")
    earlier = said(meeting)
    meeting.post("{}/transcription", language="English")
    one_slice()
    assert said(meeting) == earlier
    run_jobs()
    lines = said(meeting)
    assert lines[0].startswith("Cori: Mended first words.")
    assert ("museum" in " ".join(lines), "Old" in " ".join(lines), "Thursday" in lines[2]) == (False, False, True)
    meeting.post(f"/corrections/{meeting.get('{}/transcript/corrections')['items'][0]['id']}/undo")
    assert said(meeting) == earlier


def test_without_the_model_labels_come_and_the_transcript_says_how_to_get_it(meeting, bare_machine, run_jobs):
    meeting.post("{}/transcription")
    run_jobs()
    assert meeting.send("get", "{}/labels.rttm").status_code == 200
    assert "diarize models" in meeting.send("get", "{}/transcript.txt").json()["message"]


def test_a_download_shows_its_size_and_goes_on_while_labels_are_made(ann, labelled, monkeypatch):
    arrived, fetches = threading.Event(), []
    monkeypatch.setattr(Checkpoint, "download_bytes", lambda _: 0 if arrived.is_set() else 5000)
    monkeypatch.setattr(Checkpoint, "fetch", lambda _, progress: (fetches.append(1), arrived.wait(60)))
    ann.post("{}/transcription")
    claim = claim_next("tests")
    run = add_run(labelled, "edsc", "", state=State.QUEUED, is_background=True)
    perform(claim, no_progress)
    job = ann.get("{}/transcription")
    assert (job["state"], job["download"]["bytes"], next_job()) == ("queued", 5000, run)

    run.delete()
    claim_next("tests")
    assert wait_for_model(Transcription.objects.get(), lambda fraction: arrived.set())
    assert (ann.get("{}/transcription")["download"], fetches) == (None, [1])


def test_it_waits_for_the_labels_and_for_everyone_elses(ann, labelled, make_labelled):
    run = add_run(labelled, "fused", "", state=State.RUNNING)
    ann.client.post(f"/api/v1/recordings/{labelled.id}/transcription", "", content_type="application/json")
    assert next_job() is None
    run.delete()
    later = add_run(make_labelled(), "edsc", "", state=State.QUEUED, is_background=True)
    assert (next_job(), next_job("only"), next_job("never")) == (later, labelled.transcription, later)
    later.delete()
    assert (next_job(), next_job("never")) == (labelled.transcription, None)


def test_asking_twice_and_asking_badly(ann):
    assert ann.post("{}/transcription", language="Klingon").status_code == 422
    assert ann.post("{}/transcription", terms=[str(number) for number in range(101)]).status_code == 422
    assert [ann.post("{}/transcription", language=code).status_code for code in ("de", "de", "fr")] == [201, 201, 409]
    assert Transcription.objects.get().language == "de"


def test_many_at_once_passes_over_those_that_have_words(ann, project, make_labelled):
    add_file(ann, whisper_json("S1 1 3 Hello."))
    bare = make_labelled(name="bare.wav")
    asked = [ann.post(f"/projects/{project.id}/transcriptions").json()["recordings"] for _ in range(2)]
    assert asked == [[str(bare.id)], []]


@pytest.mark.parametrize(
    ("fields", "status", "words", "state"),
    [
        ({}, 201, None, None),
        ({"transcribe": "true", "language": "de", "terms": "Zoë, Max"}, 201, None, "queued"),
        ({"transcript": whisper_json("A 1 3 Hello there.")}, 201, 2, None),
        ({"transcript": b"Nonsense"}, 422, None, None),
    ],
)
def test_words_with_an_upload(ann, project, duet, fields, status, words, state):
    sent = {name: ContentFile(value, "duet.json") if name == "transcript" else value for name, value in fields.items()}
    file = ContentFile(duet.read_bytes(), "duet.wav")
    assert ann.client.post("/api/v1/recordings", {"file": file, "project": project.id, **sent}).status_code == status
    made = ann.get("/recordings", search="duet")["items"][0]
    assert (made["words"], made["transcription"]) == (words, state)


def test_a_real_worker_puts_a_slice_aside_for_an_upload_and_survives_a_kill(tiny_whisper, server, meeting, upload):
    wait_for(lambda: meeting.get("{}")["playable"], "the preparation")
    child = wait_for(lambda: server.processes("compute"), "the worker's child")[0]
    child.suspend()  # which stands for a long slice
    meeting.post("{}/transcription")
    wait_for(Transcription.objects.filter(state=State.RUNNING).exists, "the slice to start")
    other = upload()
    wait_for(other.runs.filter(state=State.FINISHED).exists, "the other upload's labels")
    wait_for(Transcription.objects.filter(state=State.RUNNING).exists, "the slice to start again")
    server.processes("compute")[0].kill()
    job = wait_for(Transcription.objects.filter(finished_at__isnull=False).first, "the transcription")
    assert (job.state, job.attempt, job.interruptions) == (State.FINISHED, 3, 1)
    assert " ".join(said(meeting)).count("museum") == 1
