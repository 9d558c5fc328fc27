"""Huge bodies, races, a full disk and a frozen database."""

import json
import shutil
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from diarize_web.pages import health
from diarize_web.recordings.disk import RESERVE_BYTES
from diarize_web.recordings.models import Recording
from diarize_web.recordings.storage import store
from diarize_web.teams.tokens import create_token
from tests.fixtures.jobs import DUET_RTTM
from tests.harness.installation import Client, wait_for

TURN = {"start": 1, "end": 2, "speaker": "Ann"}
PIECE = {"Content-Type": "application/offset+octet-stream"}


@pytest.fixture
def api(server, owner):
    return Client(server, create_token(owner, "tests")[1])


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [future.result() for future in [pool.submit(call) for call in calls]]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (lambda: {"turns": [{}] * 1_000_000}, 413),
        (lambda: {"turns": [0] * 3_000_000}, 413),
        (lambda: {"turns": [], **dict.fromkeys(map(str, range(5000)))}, 413),
        (lambda: {"turns": [{}] * 200_000}, 422),
        (lambda: {"turns": [0] * 1_000_000}, 422),
    ],
)
def test_a_huge_wrong_body_is_refused_cheaply(upload, with_token, owner, body, status):
    client, path = with_token(owner), f"/api/v1/recordings/{upload().id}/revisions"
    sent = json.dumps({"base": None} | body())
    client.post(path, "{}", "application/json")
    tracemalloc.start()
    reply = client.post(path, sent, "application/json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (reply.status_code, peak < 60 << 20) == (status, True)


def test_a_position_past_the_end_is_the_end(upload, with_token, owner):
    client, path = with_token(owner), f"/api/v1/recordings/{upload().id}"
    client.post(f"{path}/revisions", {"base": None, "turns": [TURN], "position": 2_400_000}, "application/json")
    assert client.get(f"{path}/labels.json").json()["position"] == 13


def test_a_deletion_wins_every_race_and_leaves_no_words_behind(api, upload):
    for _ in range(3):
        path = f"/recordings/{upload(methods=[]).id}"
        writes = [
            ("POST", "/revisions", {"base": None, "turns": [TURN]}),
            ("POST", "/comments", {"start": 1, "text": "Rumpelstiltskin"}),
            ("POST", "/runs", {"method": "edsc"}),
            ("PATCH", "", {"name": "Another"}),
        ]
        api.post(f"{path}/comments", writes[1][2])

        def keep_writing(method, tail, body, path=path):
            return {api.call(method, path + tail, json=body).status_code for _ in range(3)}

        calls = [lambda write=write: keep_writing(*write) for write in writes]
        *written, deleted = at_once(*calls, lambda path=path: api.call("DELETE", path).status_code)
        assert deleted == 204
        assert set().union(*written) <= {200, 201, 404, 409}
    assert not Recording.objects.exists()
    # Not from this process: closing a file drops the locks that SQLite holds on it.
    search = ["grep", "-q", "Rumpelstiltskin", "-r", "--include=diarize.sqlite3*", api.installation.data]
    wait_for(lambda: psutil.Popen(search).wait() == 1, "the words to be erased", seconds=20)


def test_a_tus_upload_in_chunks_by_post_is_finished_once(api, duet):
    def tus(path, headers, **options):
        headers |= {"Authorization": f"Bearer {api.token}"}
        return requests.post(api.installation.url + path, headers=headers, **options)

    sound = duet.read_bytes()
    path = tus("/api/v1/uploads", {"Upload-Length": str(len(sound))}).headers["Location"]
    patch = PIECE | {"X-HTTP-Method-Override": "PATCH", "Upload-Offset": "0"}
    assert tus(path, patch, data=iter([sound[:5], sound[5:]])).headers["Upload-Offset"] == str(len(sound))
    assert tus(path, patch | {"Upload-Offset": str(len(sound))}, data=iter([b"more"])).status_code == 413
    refused = tus(path, patch | {"Tus-Resumable": "0.2.2"})
    assert (refused.status_code, refused.headers["Tus-Version"]) == (412, "1.0.0")
    assert requests.head(api.installation.url + path).headers["Tus-Resumable"] == "1.0.0"

    form = {"upload": path.rpartition("/")[2], "methods": "none"}
    first, *others = sorted(at_once(*[lambda: api.call("POST", "/recordings", data=form).status_code] * 4))
    assert (first, set(others) <= {404, 409}, Recording.objects.count()) == (201, True, 1)


def test_many_label_files_hold_few_files_open(rf, settings):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 0
    sent = [DUET_RTTM + b";; %d" % number for number in range(1100)]
    before = psutil.Process().num_fds()
    request = rf.post("/", {"file": [SimpleUploadedFile("a.rttm", content) for content in sent]})
    files = request.FILES.getlist("file")
    assert [(file.size, file.read()) for file in files] == [(len(content), content) for content in sent]
    assert psutil.Process().num_fds() - before < 100
    request.close()


def test_a_killed_preparations_files_go_with_the_next(upload, run_jobs):
    recording = upload(methods=[])
    left = store(recording.id, "playback.m4a", ContentFile(b"half"))
    run_jobs()
    assert (default_storage.exists(left), Recording.objects.get().playback.size > 0) == (False, True)


def test_a_full_disk_gives_up_the_room_kept_for_deleting(upload, with_token, owner, settings, monkeypatch):
    client, path, usage = with_token(owner), f"/api/v1/recordings/{upload().id}", shutil.disk_usage(".")
    ballast = settings.DATA_DIR / "room-for-deleting"
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=2 * RESERVE_BYTES))
    client.patch(path, {"name": "A"}, "application/json")
    assert ballast.stat().st_size == 64 << 20
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage._replace(free=0))
    assert client.post("/accounts/login/", {"login": "x" * 100_000}).status_code == 507
    assert (client.delete(path).status_code, ballast.exists()) == (204, False)


def test_health_answers_while_the_database_does_not(client, db, monkeypatch):
    thawed = threading.Event()
    monkeypatch.setattr(health, "any_worker_alive", thawed.wait)
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 0.05)
    statuses = [client.get("/healthz").status_code for _ in range(2)]
    thawed.set()
    assert statuses == [503, 503]


def test_a_range_outside_the_file_says_how_long_it_is(upload, run_jobs, with_token, owner):
    recording = upload(methods=[])
    run_jobs()
    reply = with_token(owner).get(f"/api/v1/recordings/{recording.id}/peaks", headers={"Range": "bytes=9999-"})
    assert (reply.status_code, reply["Content-Range"]) == (416, "bytes */650")
