"""Takes jobs from the queue one at a time, and watches the child that computes them."""

import logging
import signal
import threading
import time

from django.conf import settings
from django.db import DatabaseError, close_old_connections

from diarize_web.jobs.leases import HEARTBEAT
from diarize_web.jobs.models import TranscriptDuty
from diarize_web.jobs.queue import MOST_CRASHES, Claim, claim_next, next_job, someone_waits, wake_a_worker
from diarize_web.jobs.worker.child import Child, ChildDied

WATCH_SECONDS = 0.25  # how soon a cancelled or swollen job is ended
PROGRESS_SECONDS = 0.5
PATIENCE_SECONDS = 1  # in which an idle worker may take a job, before a slice gives way to it

logger = logging.getLogger(__name__)


class Foreman:
    def __init__(self, name: str, transcripts: str = TranscriptDuty.ALSO) -> None:
        self.name = name
        self.transcripts = transcripts
        self.is_busy = False
        self.stopping = threading.Event()
        self._child = Child()

    def take_jobs(self) -> None:
        """Until the queue is empty."""
        self.is_busy = True
        try:
            close_old_connections()
            while not self.stopping.is_set() and (claim := claim_next(self.name, self.transcripts)):
                if next_job():
                    wake_a_worker()
                self._see_through(claim)
        finally:
            self._child.rest()
            self.is_busy = False

    def stop(self) -> None:
        self.stopping.set()
        self._child.kill()

    def _see_through(self, claim: Claim) -> None:
        if not self._child.is_alive:
            self._replace_child()
        logger.info("%s started on %s", claim, self.name)
        started = time.monotonic()
        is_done = False
        try:
            self._child.begin(claim)
            is_done = self._watch(claim)
        except ChildDied as death:
            self._after_death(claim, death.status)
        except DatabaseError as error:
            logger.warning("%s lost the database, and is taken back after its lease: %s", claim, error)
            raise
        finally:
            # What one job leaves in memory must not count against the next.
            if not is_done or self._child.memory_mb > settings.JOB_MEMORY_MB / 4:
                self._replace_child()
        if is_done:
            logger.info("%s took %.1f s", claim, time.monotonic() - started)

    def _watch(self, claim: Claim) -> bool:
        """True when the child has ended the job itself, and False when it must be stopped."""
        progress = stored_progress = 0.0
        reported_at = beat_at = unneeded_at = time.monotonic()
        gives_way = claim.rows().model.in_slices and self.transcripts != TranscriptDuty.ONLY
        while True:
            if self._child.has_report(WATCH_SECONDS):
                if (report := self._child.report()) is None:
                    return True
                progress, reported_at = report, time.monotonic()
            if self.stopping.is_set():
                claim.release()
                return False
            if reason := self._limit_passed(time.monotonic() - reported_at):
                claim.fail(reason)
                return False
            if claim.is_withdrawn():
                logger.info("%s is no longer wanted", claim)
                return False
            if not (gives_way and someone_waits()):
                unneeded_at = time.monotonic()
            elif time.monotonic() - unneeded_at > PATIENCE_SECONDS:
                claim.release()
                return False
            interval = HEARTBEAT.total_seconds() if progress == stored_progress else PROGRESS_SECONDS
            if time.monotonic() - beat_at >= interval:
                claim.beat(progress)
                stored_progress, beat_at = progress, time.monotonic()

    def _limit_passed(self, silent_seconds: float) -> str | None:
        if self._child.memory_mb > settings.JOB_MEMORY_MB:
            return f"It needed more than the {settings.JOB_MEMORY_MB} MB of memory that a job may use."
        if silent_seconds > settings.JOB_TIMEOUT_SECONDS:
            return f"It was stopped after {settings.JOB_TIMEOUT_SECONDS:g} seconds without progress."
        return None

    def _after_death(self, claim: Claim, status: int) -> None:
        cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        logger.warning("%s lost its process: %s", claim, cause)
        if self.stopping.is_set():
            claim.release()
        elif status == -signal.SIGKILL:
            claim.interrupt("Its process was killed every time it was tried. The worker may be out of memory.")
        else:
            claim.interrupt(f"Its process crashed ({cause}). The file may be damaged.", MOST_CRASHES)

    def _replace_child(self) -> None:
        self._child.kill()
        if not self.stopping.is_set():
            self._child = Child()
