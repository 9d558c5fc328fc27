"""The worker's handle on its child process.

Jobs run there so that cancelling, time-outs, crashes in native code and memory all come down to ending a process.
It is started ahead of need and kept between jobs, since its imports take longer than a short recording does.
"""

import json
import select
import subprocess
from contextlib import suppress
from dataclasses import asdict

import psutil

from diarize_web.jobs.processes import start_command
from diarize_web.jobs.queue import Claim


class ChildDied(Exception):
    def __init__(self, status: int) -> None:
        self.status = status  # negative for a signal


class Child:
    def __init__(self) -> None:
        self._process = start_command("compute", stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self._orders, self._reports = self._process.stdin, self._process.stdout

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    @property
    def memory_mb(self) -> float:
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(self._process.pid).memory_info().rss / 2**20
        return 0

    def begin(self, claim: Claim) -> None:
        self._send(asdict(claim))

    def rest(self) -> None:
        """No job follows, so it can let go of the last recording's sound."""
        self._send(None)

    def has_report(self, wait_seconds: float) -> bool:
        return bool(select.select([self._reports], [], [], wait_seconds)[0])

    def report(self) -> float | None:
        """The fraction done, or None once the job has ended."""
        line = self._reports.readline()
        if not line.endswith(b"\n"):
            raise ChildDied(self._process.wait())
        return json.loads(line)

    def kill(self) -> None:
        with self._process:
            self._process.kill()

    def _send(self, order: object) -> None:
        with suppress(BrokenPipeError, ValueError):  # it has died, as its next report shows, or was killed
            self._orders.write(f"{json.dumps(order)}\n".encode())
