"""Which workers are alive, and what they are doing."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from diarize_web.jobs.models import Job, State, TranscriptDuty, Worker
from diarize_web.jobs.queue import jobs

LEASE = timedelta(seconds=settings.JOB_LEASE_SECONDS)
HEARTBEAT = min(timedelta(seconds=5), LEASE / 4)


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - 3 * HEARTBEAT)


def any_worker_alive() -> bool:
    """For labels."""
    return live_workers().exclude(transcripts=TranscriptDuty.ONLY).exists()


def transcribing_workers() -> QuerySet[Worker]:
    return live_workers().exclude(transcripts=TranscriptDuty.NEVER)


def running_jobs() -> list[Job]:
    return [job for running in jobs(state=State.RUNNING) for job in running]
