"""Whose turn it is, and every change of a job's state while workers have it.

A message from the broker names no job. It wakes a worker, which then chooses here. So a message that is lost or
doubled does no harm, and the order can be fair to people whatever order the messages came in.
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import F, Max, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from diarize_web.jobs.models import Job, State, TranscriptDuty

FAIRNESS_MEMORY = timedelta(hours=1)
MOST_CRASHES = 3
MOST_INTERRUPTIONS = 10  # more than crashes, since a kill from outside is rarely the file's fault

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Claim:
    """One attempt at a job. Every write names the attempt, so one that was given up on changes nothing."""

    kind: str
    id: str
    attempt: int

    def __str__(self) -> str:
        return f"{self.rows().model._meta.verbose_name} {self.id} (attempt {self.attempt})"

    @classmethod
    def on(cls, job: Job) -> "Claim":
        return cls(job._meta.label, str(job.id), job.attempt)

    def rows(self) -> QuerySet[Any]:
        return apps.get_model(self.kind)._default_manager.filter(id=self.id, attempt=self.attempt)

    def is_withdrawn(self) -> bool:
        """The job was cancelled, deleted or handed to another worker."""
        return not self.rows().exclude(state__in=(State.CANCELLED, State.QUEUED)).exists()

    def beat(self, progress: float) -> None:
        self._write(heartbeat_at=Now(), progress=progress)

    def finish(self, **fields: Any) -> bool:
        return self._write(state=State.FINISHED, progress=1, finished_at=timezone.now(), **fields)

    def fail(self, reason: str, state: State = State.FAILED) -> None:
        if self._write(state=state, error=reason, finished_at=timezone.now()):
            level = logging.WARNING if state == State.FAILED else logging.INFO
            logger.log(level, "%s ended as %s: %s", self, state.label.lower(), reason)

    def release(self, **fields: Any) -> bool:
        if not self.rows().model.in_slices:
            fields["progress"] = 0
        if is_released := self._write(state=State.QUEUED, **fields):
            logger.info("%s is back in the queue", self)
        return is_released

    def interrupt(self, reason: str, limit: int = MOST_INTERRUPTIONS) -> None:
        """Queue the job again, or fail it for this reason once it has been interrupted `limit` times."""
        if self.rows().filter(interruptions__gte=limit - 1).exists():
            self.fail(reason)
        else:
            self.release(interruptions=F("interruptions") + 1)

    def _write(self, **fields: Any) -> bool:
        return self.rows().filter(state=State.RUNNING).update(**fields) == 1


def jobs(*conditions: Q, **lookups: Any) -> Iterator[QuerySet[Any]]:
    """The matching jobs of each kind."""
    for kind in apps.get_models():
        if issubclass(kind, Job):
            yield kind._default_manager.filter(*conditions, **lookups).order_by()


def wake_a_worker() -> None:
    """Once the transaction commits. If the broker is down, the housekeeper tries again."""
    transaction.on_commit(_send_message)


def next_job(transcripts: str = TranscriptDuty.ALSO) -> Job | None:
    """Labels never wait for a transcript."""
    whole = None if transcripts == TranscriptDuty.ONLY else _next_of(_ready(in_slices=False))
    return whole or (None if transcripts == TranscriptDuty.NEVER else _next_of(_ready(in_slices=True)))


def someone_waits() -> bool:
    """For a job that is more urgent than a slice."""
    return any(ready.filter(is_background=False).exists() for ready in _ready(in_slices=False))


def _next_of(kinds: list[QuerySet[Any]]) -> Job | None:
    """People take turns. Among one person's jobs, the oldest goes first, and background ones last."""
    waiting = {person for ready in kinds for person in ready.values_list("created_by", flat=True).distinct()}
    if not waiting:
        return None
    turns = _latest_turns()
    person = min(waiting, key=lambda person: turns.get(person, 0))
    firsts = [ready.filter(created_by=person).order_by("is_background", "created_at").first() for ready in kinds]
    return min(filter(None, firsts), key=lambda job: (job.is_background, job.created_at), default=None)


def claim_next(worker: str, transcripts: str = TranscriptDuty.ALSO) -> Claim | None:
    while job := next_job(transcripts):
        unclaimed = Claim.on(job).rows().filter(state=State.QUEUED)
        job.attempt += 1
        if unclaimed.update(
            state=State.RUNNING, attempt=job.attempt, worker=worker, started_at=timezone.now(), heartbeat_at=Now()
        ):
            return Claim.on(job)
    return None


def take_back(condition: Q) -> None:
    """Give up on the workers of these running jobs."""
    for running in jobs(condition, state=State.RUNNING):
        for job in running.only("attempt"):
            Claim.on(job).interrupt("Its worker stopped every time it was tried. The worker may be out of memory.")


def _ready(in_slices: bool) -> list[QuerySet[Any]]:
    return [queued.model.ready(queued) for queued in jobs(state=State.QUEUED) if queued.model.in_slices == in_slices]


def _latest_turns() -> dict[int | None, float]:
    """When a job of each person was last started."""
    turns: dict[int | None, float] = {}
    for recent in jobs(started_at__gt=timezone.now() - FAIRNESS_MEMORY):
        for person, started_at in recent.values_list("created_by").annotate(Max("started_at")):
            turns[person] = max(turns.get(person, 0), started_at.timestamp())
    return turns


def _send_message() -> None:
    from diarize_web.celery import TAKE_JOBS, app  # here, so that other commands don't wait for Celery to load

    try:
        app.send_task(TAKE_JOBS)
    except Exception as error:  # each transport has its own errors, and the job is safely stored
        logger.warning("The broker cannot be reached, so jobs wait until it is back: %s", error)
