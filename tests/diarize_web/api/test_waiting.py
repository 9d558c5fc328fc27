"""Holding a request until its answer is ready, and asking what has changed."""

import socket
import threading
import time

import pytest
from django.core.files.base import ContentFile

from diarize_web.api import waiting
from diarize_web.recordings.references import add_reference, remove_reference
from diarize_web.review.assignment import assign
from diarize_web.runs import lifecycle
from diarize_web.runs.models import Run
from diarize_web.transcripts.files import set_transcript
from diarize_web.transcripts.models import Transcription
from tests.fixtures.pages import rttm


@pytest.fixture
def queued(labelled, owner):
    return lifecycle.start_run(owner, labelled, "fused")


@pytest.mark.parametrize("path", ["{}/labels.json", "{}", "/runs/RUN", "/runs/RUN/labels.rttm"])
def test_the_answer_comes_when_the_work_ends(queued, ann, monkeypatch, path):
    pauses = []

    def work(seconds):
        pauses.append(seconds)
        Run.objects.filter(id=queued.id).update(state="running" if len(pauses) < 3 else "finished")

    monkeypatch.setattr(waiting.time, "sleep", work)
    reply = ann.send("get", path.replace("RUN", str(queued.id)), wait=60)
    assert (reply.status_code, len(pauses), b"running" in reply.content) == (200, 3, False)


@pytest.mark.parametrize("path", ["{}/transcript", "{}/transcript.txt", "{}/transcript/words"])
def test_a_transcript_is_waited_for_even_if_a_part_is_there(labelled, ann, owner, monkeypatch, path):
    set_transcript(owner, labelled, ContentFile(b"WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n", "a.vtt"))
    job = Transcription.objects.create(recording=labelled, state="running")
    monkeypatch.setattr(waiting.time, "sleep", lambda seconds: Transcription.objects.update(state="finished"))
    assert b"Hello" in ann.send("get", path, wait=60).content
    job.refresh_from_db()
    assert job.state == "finished"


def test_after_the_wait_the_answer_is_the_usual_one(queued, ann):
    reply = ann.send("get", "{}/labels.rttm", wait=0.05)
    assert (reply.status_code, reply.json()["pending"]) == (409, True)
    assert ann.get("{}", wait=0.05)["state"] == "queued"
    assert ann.send("get", "{}", wait=waiting.MOST_SECONDS + 1).status_code == 422


def test_without_a_place_only_those_who_would_wait_are_turned_away(queued, ann, monkeypatch):
    monkeypatch.setattr(waiting, "places", threading.Semaphore(0))
    reply = ann.send("get", "{}/labels.rttm", wait=60)
    assert (reply.status_code, reply["Retry-After"]) == (429, "2")
    Run.objects.update(state="failed")
    assert ann.send("get", "{}/labels.rttm", wait=60).json()["pending"] is False


def test_a_script_that_hangs_up_gives_up_its_place(queued, ann):
    ours, theirs = socket.socketpair()
    theirs.close()
    started = time.monotonic()
    with ours:
        ann.client.get(f"/api/v1/runs/{queued.id}?wait=600", **{"gunicorn.socket": ours})
    assert time.monotonic() - started < 300


def test_every_change_brings_a_recording_into_the_list(transactional_db, labelled, make_labelled, ann, owner):
    make_labelled(name="still.wav")
    changes = {
        "a reference": lambda: add_reference(owner, labelled, rttm("Ann 0 5")),
        "no reference": lambda: remove_reference(owner, labelled),
        "a run": lambda: lifecycle.start_run(owner, labelled, "mgsc"),
        "its end": lambda: lifecycle.cancel_all(owner, labelled),
        "its retry": lambda: lifecycle.retry_all(owner, labelled),
        "its deletion": lambda: lifecycle.delete_run(owner, Run.objects.get(method="mgsc")),
        "an assignee": lambda: assign(owner, [labelled], owner),
        "a revision": lambda: ann.save("Ann 1 2"),
        "a name": lambda: ann.send("patch", "{}", name="new"),
    }
    for what, change in changes.items():
        cursor = max(one["changed_at"] for one in ann.get("/recordings")["items"])
        assert ann.get("/recordings", changed_since=cursor)["count"] == 0
        time.sleep(0.002)
        change()
        assert [one["id"] for one in ann.get("/recordings", changed_since=cursor)["items"]] == [str(labelled.id)], what
        assert ann.get("/runs", changed_since=cursor)["count"] == (what in ("a run", "its end", "its retry")), what
        assert ann.get("{}/revisions", changed_since=cursor)["count"] == (what == "a revision"), what


@pytest.mark.parametrize(("since", "status"), [("2020-01-31", 200), ("soon", 422), ("0001-01-01T00:00+14:00", 422)])
def test_the_time_is_checked(ann, since, status):
    assert ann.send("get", "/recordings", changed_since=since).status_code == status
