"""Housekeeping in a thread of every worker, outside Celery, so that it goes on whatever the broker does."""

import logging
import time

from django.core.management import call_command
from django.db import close_old_connections
from django.db.models import Q
from django.db.models.functions import Now

from diarize_web.jobs.leases import HEARTBEAT, LEASE
from diarize_web.jobs.models import Worker
from diarize_web.jobs.queue import next_job, take_back, wake_a_worker
from diarize_web.jobs.signals import housekeeping
from diarize_web.jobs.slice_folders import delete_unneeded_sound
from diarize_web.jobs.worker.foreman import Foreman
from diarize_web.jobs.worker.presence import Presence
from diarize_web.recordings.deletion import finish_deletions
from diarize_web.recordings.disk import erase_deleted_rows
from diarize_web.recordings.uploads import clear_abandoned

TIDY_SECONDS = 3600

logger = logging.getLogger(__name__)


def keep_house_until_stopped(foreman: Foreman, presence: Presence) -> None:
    tidy_at = time.monotonic()
    while not foreman.stopping.is_set():
        try:
            close_old_connections()
            check_on_workers(presence)
            erase_deleted_rows()
            if not foreman.is_busy and next_job(foreman.transcripts):  # the message for it may have been lost
                wake_a_worker()
            housekeeping.send(Presence)
            if time.monotonic() >= tidy_at:
                tidy_at += TIDY_SECONDS
                _tidy()
        except Exception:
            logger.exception("Housekeeping failed, and will be tried again")
        foreman.stopping.wait(HEARTBEAT.total_seconds())


def check_on_workers(presence: Presence) -> None:
    presence.announce()
    for name in presence.dead_neighbours():
        take_back(Q(worker=name))
        presence.forget(name)
    take_back(Q(heartbeat_at__lt=Now() - LEASE))
    delete_unneeded_sound()


def _tidy() -> None:
    finish_deletions()
    clear_abandoned()
    call_command("clearsessions")
    Worker.objects.filter(seen_at__lt=Now() - LEASE).delete()
