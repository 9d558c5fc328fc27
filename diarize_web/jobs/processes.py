"""Starting our own commands so that they never outlive the process that started them."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, Self

from django.conf import settings

RESTART_SECONDS = 1
STOP_SECONDS = 8

logger = logging.getLogger(__name__)


def start_command(*arguments: str, **popen_options: Any) -> subprocess.Popen[bytes]:
    """Its stdin closes when this process ends. It has a process group of its own, so Ctrl-C reaches only us."""
    # A checkout need not be installed. -P keeps a `clustering` folder where we were started from hiding ours.
    entry = [str(settings.BASE_DIR / "manage.py")] if settings.IS_CHECKOUT else ["-P", "-m", "diarize_web"]
    command = [sys.executable, *entry, *arguments]
    return subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0, process_group=0, **popen_options)


def signal_self_when_stdin_closes(signal_number: signal.Signals) -> None:
    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal_number)

    threading.Thread(target=wait, daemon=True).start()


class Supervisor:
    """Starts some processes on entry, and stops them on exit."""

    def __init__(self, starters: Sequence[Callable[[], subprocess.Popen[bytes]]]) -> None:
        self._starters = starters
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self._stopping.set())
        self._processes = [start() for start in self._starters]
        return self

    def keep_running(self) -> None:
        """Start again any that ends, until Ctrl-C or SIGTERM."""
        while not self._stopping.wait(RESTART_SECONDS):
            for index, process in enumerate(self._processes):
                if process.poll() is not None:
                    logger.warning("Process %s ended with status %s and is restarted", process.pid, process.returncode)
                    self._processes[index] = self._starters[index]()

    def __exit__(self, *exception: object) -> None:
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
