"""Other people's clients against a real server: tuspy, Chromium and curl."""

import os
import re
import shutil
import socket
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
import requests
import soundfile
from django.utils import timezone
from playwright.sync_api import expect
from tusclient.client import TusClient

from diarize_web.operations.web_server import PROCESSES, THREADS
from diarize_web.recordings.models import Upload
from diarize_web.teams.tokens import create_token
from tests.fixtures.jobs import DUET_RTTM
from tests.fixtures.media import beeps
from tests.harness.installation import Client, wait_for

DOCS = Path(__file__).parents[3] / "docs/api.md"


@pytest.fixture
def api(server, owner):
    return Client(server, create_token(owner, "tests")[1])


def test_tuspy_carries_on_after_a_dropped_connection(server, api, duet, with_token, stranger):
    headers = {"Authorization": f"Bearer {api.token}"}
    tus = TusClient(f"{server.url}/api/v1/uploads", headers)
    with duet.open("rb") as file:
        first = tus.uploader(file_stream=file, chunk_size=100_000, metadata={"filename": "Réunion.wav"})
        first.upload(stop_at=200_000)
        path, upload_id = first.url.removeprefix(server.url), first.url.rpartition("/")[2]
        assert api.call("POST", "/recordings", data={"upload": upload_id}).status_code == 409
        assert with_token(stranger).head(path).status_code == 404

        piece = {**headers, "Content-Type": "application/offset+octet-stream", "Upload-Offset": "200000"}
        for wrong, status in [
            ({"Upload-Offset": "5"}, 409),
            ({"Content-Type": "a/b"}, 415),
            ({"Tus-Resumable": "2"}, 412),
        ]:
            assert requests.patch(first.url, b"x", headers=piece | wrong).status_code == status
        with socket.create_connection(("127.0.0.1", server.port)) as dropped:
            lines = [
                f"PATCH {path} HTTP/1.1",
                "Host: localhost",
                "Content-Length: 500000",
                *map(": ".join, piece.items()),
            ]
            dropped.sendall("\r\n".join([*lines, "", ""]).encode() + duet.read_bytes()[200_000:500_000])
        wait_for(lambda: first.get_offset() > 200_000, "the half piece to be kept")

        tus.uploader(file_stream=file, chunk_size=300_000, url=first.url).upload()
    reply = api.call("POST", "/recordings", data={"upload": upload_id, "methods": "none"})
    assert reply.json()["name"] == "Réunion.wav"
    assert api.call("GET", f"/recordings/{reply.json()['id']}/files/1").content == duet.read_bytes()
    assert not Upload.objects.exists()
    assert not list(server.data.glob(f"uploads/{upload_id}"))


SEND = """async () => {
  const { uploadFile } = await import("/static/diarize_web/tus.js");
  const bytes = Uint8Array.from({ length: 2510 }, (_, index) => index % 251);
  const seen = { waits: 0, sent: [] };
  const options = { onWaiting: () => seen.waits++, onProgress: (sent) => seen.sent.push(sent), pieceBytes: 1000 };
  const file = new File([bytes], "会议.wav", { lastModified: 1 });
  return { id: await uploadFile(file, options).catch((error) => error.status), ...seen };
}"""


def test_the_browser_carries_on_after_a_lost_connection_and_a_reload(page, server):
    fates = ["sent", "lost", "signed out"]

    def meddle(route):
        fate = fates.pop(0) if route.request.method == "PATCH" and fates else "sent"
        {"sent": route.continue_, "lost": route.abort, "signed out": lambda: route.fulfill(status=401)}[fate]()

    page.goto("/")
    page.route("**/api/v1/uploads/*", meddle)
    stopped = page.evaluate(SEND)
    assert (stopped["id"], stopped["waits"]) == (401, 1)
    page.unroute_all()
    page.reload()
    resumed = page.evaluate(SEND)
    assert (resumed["sent"][0], resumed["sent"][-1]) == (1000, 2510)
    assert Upload.objects.get(id=resumed["id"]).name == "会议.wav"
    assert (server.data / "uploads" / resumed["id"]).read_bytes() == bytes(range(251)) * 10


def test_the_browser_hears_the_playback_copy_at_the_labels_times(page, api, tmp_path):
    soundfile.write(tmp_path / "a.mp3", beeps([[1, 58]], 60, 44_100), 44_100)
    url = f"/recordings/{api.upload(tmp_path / 'a.mp3', methods='none')}"
    wait_for(lambda: api.get(url)["playable"], "the playback copy")
    page.goto("/")
    starts = page.evaluate(
        """async (url) => {
          const bytes = await (await fetch(url)).arrayBuffer();
          const sound = await new OfflineAudioContext(1, 1, 16000).decodeAudioData(bytes);
          const firstAfter = (start) => sound.getChannelData(0).findIndex((value, at) => at > start && value > 0.3);
          return [firstAfter(0) / 16000, firstAfter(50 * 16000) / 16000];
        }""",
        f"/api/v1{url}/audio",
    )
    assert starts == pytest.approx([1, 58], abs=0.01)


def test_the_docs_page_needs_no_other_host(page, server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs")
    expect(page.get_by_text("/api/v1/recordings/{recording_id}/runs")).to_be_visible()
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []


def test_more_waiting_scripts_than_threads_leave_the_server_free(server, api, labelled):
    later = timezone.now() + timedelta(hours=1)  # so that no worker takes it back
    run = labelled.runs.create(method="fused", state="running", started_at=later, heartbeat_at=later)
    address, headers = f"{server.url}/api/v1/runs/{run.id}/labels.rttm", {"Authorization": f"Bearer {api.token}"}
    scripts = PROCESSES * THREADS + 4
    with ThreadPoolExecutor(scripts) as pool:
        asked = [pool.submit(requests.get, address, {"wait": 120}, headers=headers) for _ in range(scripts)]
        wait_for(lambda: sum(not one.done() for one in asked) <= PROCESSES * THREADS // 2, "the rest to be refused")
        assert api.get(f"/runs/{run.id}")["state"] == "running"
        labelled.runs.update(state="finished")
    assert {one.result().status_code for one in asked} == {200, 429}


def test_the_manuals_curl_lines(server, api, duet, tmp_path):
    if not shutil.which("curl"):
        pytest.skip("needs curl")
    shutil.copy(duet, tmp_path / "meeting.wav")
    (tmp_path / "truth.rttm").write_bytes(DUET_RTTM)
    api.call("PATCH", f"/projects/{api.get('/me')['personal_project']}", json={"default_methods": ["edsc"]})
    script = "\n".join(re.findall(r"```bash\n(.*?)```", DOCS.read_text(), re.DOTALL))
    environment = os.environ | {"SERVER": server.url, "TOKEN": api.token}
    subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path, env=environment, check=True, timeout=120)
    assert (tmp_path / "meeting.rttm").read_text().count("SPEAKER meeting 1") == 4
    assert "<TIER " in (tmp_path / "meeting.eaf").read_text()
    assert (tmp_path / "sweep.svg").read_text().count("<circle") == 2
    assert zipfile.is_zipfile(tmp_path / "project.zip")
