"""How the installation is doing. It names no recording or project, since an administrator sees only their own."""

import shutil
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Count, Min, Sum
from django.utils import timezone

from clustering.networks.files import NETWORK_FILES
from clustering.version import __version__
from diarize_web.jobs.leases import live_workers, running_jobs
from diarize_web.jobs.models import State
from diarize_web.jobs.queue import jobs
from diarize_web.recordings.models import Original, Recording, Upload
from diarize_web.teams.access import require_administrator
from diarize_web.teams.models import User

LOW_DISK_BYTES = 2 << 30


@dataclass(frozen=True)
class Service:
    role: str
    name: str
    fault: str = ""


def status_for(user: User) -> dict[str, Any]:
    require_administrator(user)
    running = {job.worker: job for job in running_jobs()}
    return {
        "version": __version__,
        "queue": {"running": len(running), **_waiting(), **_ended_today()},
        "workers": [(worker, running.get(worker.name)) for worker in live_workers()],
        "networks": [network.name for network in NETWORK_FILES],
        "disk": shutil.disk_usage(settings.DATA_DIR),
        "low_disk_bytes": LOW_DISK_BYTES,
        "recordings": Recording.objects.aggregate(count=Count("id"), ms=Sum("duration_ms", default=0)),
        "originals": Original.objects.aggregate(bytes=Sum("size", default=0)),
        "uploads": Upload.objects.aggregate(count=Count("id"), bytes=Sum("size", default=0)),
        "services": [
            Service("Database", connection.display_name),
            Service("Broker", "Redis" if settings.REDIS_URL else "Embedded", _fault_of(_reach_broker)),
            Service("Files", "S3" if settings.S3_BUCKET else "The data folder", _fault_of(_reach_storage)),
        ],
    }


def _waiting() -> dict[str, Any]:
    people: Counter[str | None] = Counter()
    oldest: list[datetime] = []
    for queued in jobs(state=State.QUEUED):
        for name, count, since in queued.values_list("created_by__username").annotate(Count("id"), Min("created_at")):
            people[name] += count
            oldest.append(since)
    return {"waiting": people.total(), "people": people.most_common(), "oldest": min(oldest, default=None)}


def _ended_today() -> dict[str, int]:
    since = timezone.now() - timedelta(days=1)
    return {
        state.value: sum(ended.count() for ended in jobs(state=state, finished_at__gt=since))
        for state in (State.FINISHED, State.FAILED)
    }


def _fault_of(probe: Callable[[], None]) -> str:
    try:
        probe()
    except Exception as error:  # each client has its own errors
        return str(error) or type(error).__name__
    return ""


def _reach_broker() -> None:
    from diarize_web.celery import app  # here, so that other commands don't wait for Celery to load

    with app.connection_for_write() as broker:
        broker.connect()


def _reach_storage() -> None:
    with suppress(FileNotFoundError):  # on a disk. A bucket lists a missing folder as empty.
        default_storage.listdir("no-such-folder")
