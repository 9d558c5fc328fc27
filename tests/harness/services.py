"""Throw-away PostgreSQL and Redis servers on loopback.

`python -m tests.harness.services COMMAND...` runs a command with TEST_DATABASE_URL and TEST_REDIS_URL naming a pair.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import redis

from tests.harness.installation import wait_for


def program(name: str) -> str | None:
    """Debian keeps nginx and PostgreSQL's server programs off a user's PATH."""
    folders = [os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    return shutil.which(name, path=os.pathsep.join(folders))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def postgresql() -> Iterator[str]:
    """The URL of an empty database."""
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments: str) -> None:
            command = [program("pg_ctl") or "pg_ctl", "--silent", f"--pgdata={folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True)

        control("init", "-o", "--username=diarize --auth=trust --encoding=UTF8 --no-locale --no-sync")
        control("start", f"--log={folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        try:
            yield f"postgres://diarize@127.0.0.1:{port}/postgres"
        finally:
            control("stop", "--mode=immediate")


class Redis:
    """It keeps nothing on disk, so a restart loses every message."""

    def __init__(self) -> None:
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()

    def start(self) -> None:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._answers, "Redis to start")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def flush(self) -> None:
        redis.Redis.from_url(self.url).flushall()

    def _answers(self) -> bool:
        with suppress(redis.ConnectionError):
            return bool(redis.Redis.from_url(self.url).ping())
        return False


if __name__ == "__main__":
    with postgresql() as database_url, Redis() as broker:
        urls = {"TEST_DATABASE_URL": database_url, "TEST_REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
