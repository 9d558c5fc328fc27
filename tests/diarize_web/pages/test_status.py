"""The status page and the health check."""

import pytest

from clustering.networks.files import VOICE
from diarize_web.jobs.queue import claim_next
from diarize_web.jobs.worker.presence import Presence
from diarize_web.operations import status


@pytest.fixture
def worker(db, monkeypatch, tmp_path):
    """One whose machine has the voice network and no other."""
    (tmp_path / VOICE.file_name).touch()
    monkeypatch.setenv("DIARIZE_MODELS", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    presence = Presence()
    presence.announce()
    yield presence
    presence.forget(presence.name)


def test_it_shows_the_queue_workers_models_and_disk_but_no_recordings_name(visitor, administrator, upload, worker):
    upload(name="Confidential")
    claim = claim_next(worker.name)
    page = visitor(administrator).open("status")
    assert page.context["queue"].items() >= {"running": 1, "waiting": 1, "people": [("owner", 1)]}.items()
    for words in (worker.name, claim.id, "Voice model", "No segmentation model", "1, lasting 0:13"):
        assert words in page.text
    for words in ("Confidential", "Interviews", "No worker is running", "Failing"):
        assert words not in page.text


def test_it_says_what_is_wrong(visitor, administrator, monkeypatch, settings, tmp_path):
    monkeypatch.setattr(status, "LOW_DISK_BYTES", 1 << 60)
    settings.MEDIA_ROOT = tmp_path / "a file"
    settings.MEDIA_ROOT.touch()
    page = visitor(administrator).open("status").text
    for words in ("No worker is running", "The disk is nearly full", "The data folder cannot be used"):
        assert words in page


@pytest.mark.django_db(transaction=True)
def test_health_needs_no_account_or_host_name_and_tells_of_the_workers(client, worker):
    assert client.get("/healthz", SERVER_NAME="any-name").json() == {"database": True, "worker": True}
    worker.forget(worker.name)
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json()["worker"]) == (200, False)
