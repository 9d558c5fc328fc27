"""A worker's signs of life: a row for everyone, and a locked file for workers that share its data folder.

The system drops the lock however the worker dies, so its jobs need not wait for their lease to run out.
"""

import fcntl
import os
import secrets
import shutil
import socket
from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.db.models.functions import Now

from clustering.networks.files import NETWORK_FILES
from diarize_web.jobs import speech_model
from diarize_web.jobs.models import TranscriptDuty, Worker


class Presence:
    def __init__(self, transcripts: str = TranscriptDuty.ALSO) -> None:
        self._transcripts = transcripts
        self.name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
        self._folder = settings.DATA_DIR / "workers"
        self._folder.mkdir(exist_ok=True)
        self._lock = (self._folder / self.name).open("w")
        fcntl.flock(self._lock, fcntl.LOCK_EX)

    def announce(self) -> None:
        news = {
            "seen_at": Now(),
            "networks": [network.name for network in NETWORK_FILES if network.find()] + speech_model.if_present(),
            "transcripts": self._transcripts,
            "free_bytes": shutil.disk_usage(settings.DATA_DIR).free,
        }
        if not Worker.objects.filter(name=self.name).update(**news):
            Worker.objects.create(name=self.name, **news)
        os.utime(self._lock.fileno())  # for the health check in docker-compose.yml

    def dead_neighbours(self) -> Iterator[str]:
        for path in self._folder.iterdir():
            with suppress(BlockingIOError, FileNotFoundError), path.open("r+") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                yield path.name

    def forget(self, name: str) -> None:
        Worker.objects.filter(name=name).delete()
        (self._folder / name).unlink(missing_ok=True)
