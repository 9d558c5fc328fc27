"""A real `diarize-web serve` in a process of its own, for tests and benchmarks to use as a client would."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
import requests

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, str(ROOT / "manage.py")]
PATIENCE_SECONDS = 120
SERVICES = ("DATABASE_URL", "REDIS_URL", "DIARIZE_S3_BUCKET", "DIARIZE_OIDC_ISSUER", "DIARIZE_URL")
SAMPLE_MEETING = ROOT / "diarize_web/recordings/sample/sample-meeting.ogg"

Found = TypeVar("Found")


def wait_for(
    probe: Callable[[], Found | None], what: str, seconds: float = PATIENCE_SECONDS, every: float = 0.1
) -> Found:
    """The first true thing that `probe` returns."""
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds:g} s for {what}.")
        time.sleep(every)
    return found


class Installation:
    """`environment` is added to ours. It is on the embedded stack unless that names another."""

    def __init__(self, data: Path, *arguments: str, **environment: str) -> None:
        self.data = data
        self.arguments = arguments
        self.environment = os.environ | dict.fromkeys(SERVICES, "") | {"DIARIZE_DATA": str(data)} | environment
        self.port = 0
        self._log = data / "serve.log"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self) -> str:
        return self._log.read_text()

    def start(self) -> None:
        """On a free port the first time, and on the same one after that."""
        self.data.mkdir(parents=True, exist_ok=True)
        with self._log.open("a") as log:
            earlier = len(self.log)
            command = [*COMMAND, "serve", f"--port={self.port}", *self.arguments]
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

        def announced() -> re.Match[str] | None:
            if self.process.poll() is not None:
                raise RuntimeError(f"The server did not start:\n{self.log}")
            return re.search(r"is at http://127\.0\.0\.1:(\d+)/", self.log[earlier:])

        self.port = int(wait_for(announced, "the server to start")[1])
        requests.get(f"{self.url}/healthz", timeout=PATIENCE_SECONDS)

    def stop(self) -> None:
        self.process.send_signal(signal.SIGINT)
        self.process.wait(PATIENCE_SECONDS)

    def command(self, *arguments: str) -> str:
        """What another `diarize-web` command prints, run on the same data."""
        return subprocess.check_output([*COMMAND, *arguments], env=self.environment, text=True)

    def client(self, username: str) -> "Client":
        return Client(self, self.command("token", username, "--create").split()[-1])

    def processes(self, command: str) -> list[psutil.Process]:
        """The living processes of `web`, `worker` or `compute` that this server started."""
        found = []
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if command in process.cmdline():
                    found.append(process)
        return found


class Client:
    """One person's calls to the API."""

    def __init__(self, installation: Installation, token: str) -> None:
        self.installation = installation
        self.token = token

    def call(self, method: str, path: str, **options: Any) -> requests.Response:
        headers = {"Authorization": f"Bearer {self.token}"}
        url = f"{self.installation.url}/api/v1{path}"
        return requests.request(method, url, headers=headers, timeout=PATIENCE_SECONDS, **options)

    def get(self, path: str) -> Any:
        reply = self.call("GET", path)
        reply.raise_for_status()
        return reply.json()

    def post(self, path: str, body: object) -> Any:
        reply = self.call("POST", path, json=body)
        reply.raise_for_status()
        return reply.json()

    def upload(self, audio: Path, **fields: str) -> str:
        """The new recording's id."""
        with audio.open("rb") as file:
            reply = self.call("POST", "/recordings", files={"file": file}, data=fields)
        reply.raise_for_status()
        return reply.json()["id"]

    def runs(self, recording_id: str) -> list[dict[str, Any]]:
        return self.get(f"/recordings/{recording_id}")["runs"]

    def ended_runs(self, recording_id: str) -> list[dict[str, Any]]:
        """Waits until none is queued or running."""

        def ended() -> list[dict[str, Any]] | None:
            runs = self.runs(recording_id)
            return None if any(run["state"] in ("queued", "running") for run in runs) else runs

        return wait_for(ended, f"the runs of {recording_id} to end", every=0.25)
