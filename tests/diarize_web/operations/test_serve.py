"""`diarize-web serve` on a new data folder, and under tight limits."""

import re
import socket
import stat
import subprocess

import pytest
import requests

from tests.fixtures.people import PASSWORD
from tests.harness.installation import COMMAND, Installation, wait_for


def test_a_new_installation_prints_a_link_that_makes_one_account(tmp_path):
    with Installation(tmp_path / "data", "--workers=0") as server, requests.Session() as browser:
        link = re.search(r"http://\S+/join/\S+", server.log)[0]
        assert browser.get(link).ok
        form = {"username": "first", "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert "/projects/" in browser.post(link, form).url
        assert requests.get(link).status_code == 404
        assert "default-src 'self'" in browser.get(server.url).headers["Content-Security-Policy"]
    assert stat.S_IMODE((server.data / "secret_key").stat().st_mode) == 0o600


def test_a_port_in_use_is_refused_in_a_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        outcome = subprocess.run([*COMMAND, "serve", f"--port={port}"], capture_output=True, text=True, check=False)
    assert (outcome.returncode, outcome.stderr.count("\n")) == (1, 1)
    assert f"Cannot listen on 127.0.0.1:{port}" in outcome.stderr


@pytest.mark.parametrize(
    ("limit", "reason"),
    [({"DIARIZE_JOB_MEMORY_MB": "1"}, "1 MB of memory"), ({"DIARIZE_JOB_TIMEOUT_SECONDS": "0.1"}, "without progress")],
)
def test_a_job_past_a_limit_fails_with_the_reason(tmp_path, duet, limit, reason):
    with Installation(tmp_path, **limit) as server:
        client = server.client("tester")
        wait_for(lambda: server.processes("compute"), "the worker's child")[0].suspend()
        (run,) = client.ended_runs(client.upload(duet, methods="edsc"))
    assert (run["state"], reason in run["error"]) == ("failed", True)


def test_an_upload_is_taken_while_redis_is_down_and_runs_when_it_is_back(tmp_path, duet, redis_server):
    with Installation(tmp_path, REDIS_URL=redis_server.url, DIARIZE_JOB_LEASE_SECONDS="4") as server:
        client = server.client("tester")
        redis_server.kill()
        recording_id = client.upload(duet, methods="edsc")
        redis_server.start()
        assert [run["state"] for run in client.ended_runs(recording_id)] == ["finished"]


def test_a_worker_that_finishes_while_redis_is_down_takes_jobs_when_it_is_back(tmp_path, duet, redis_server):
    with Installation(tmp_path, REDIS_URL=redis_server.url, DIARIZE_JOB_LEASE_SECONDS="20") as server:
        client = server.client("tester")
        child = wait_for(lambda: server.processes("compute"), "the worker's child")[0]
        child.suspend()
        first = client.upload(duet, methods="edsc")
        wait_for(lambda: "started on" in server.log, "the job to start")
        redis_server.kill()
        child.resume()
        client.ended_runs(first)
        wait_for(lambda: re.search("Couldn't ack|Connection to broker lost", server.log), "Redis to be missed")
        redis_server.start()
        assert [run["state"] for run in client.ended_runs(client.upload(duet, methods="edsc"))] == ["finished"]
