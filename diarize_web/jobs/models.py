"""Work for the workers. These rows are the truth; the broker only wakes workers up."""

import uuid
from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

from django.db import models
from django.utils import timezone

from diarize_web.recordings.models import Recording
from diarize_web.recordings.touching import touch
from diarize_web.teams.models import User


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"
    NOT_APPLICABLE = "not_applicable", "Not applicable"


UNFINISHED = (State.QUEUED, State.RUNNING)
RETRIABLE = (State.FAILED, State.CANCELLED)
AFRESH = {"state": State.QUEUED, "progress": 0, "error": "", "interruptions": 0, "finished_at": None}


_Job = TypeVar("_Job", bound="Job")


class JobQuerySet(models.QuerySet[_Job]):
    """Jobs are made and moved on many at a time, and their recordings change with them."""

    def update(self, **fields: Any) -> int:
        recordings = list(self.order_by().values_list("recording", flat=True)) if "state" in fields else []
        if count := super().update(**fields):
            touch(recordings)
        return count

    def cancel(self) -> int:
        return self.filter(state__in=UNFINISHED).update(state=State.CANCELLED, finished_at=timezone.now())

    def retry(self, **fields: Any) -> int:
        """Queue those again that failed or were cancelled."""
        return self.filter(state__in=RETRIABLE).update(**AFRESH | fields)

    def bulk_create(self, objs: Iterable[_Job], *arguments: Any, **options: Any) -> list[_Job]:
        made = super().bulk_create(objs, *arguments, **options)
        touch(job.recording_id for job in made)
        return made


class Job(models.Model):
    """Workers take on the queued rows of every subclass.

    `work` names a function of the job and a progress callback, which runs in a worker's child process. It returns
    the fields to store with the finished job, or raises a `DiarizeError`.

    A job that is done `in_slices` puts itself back in the queue after each, and gives way to all other kinds.
    """

    work: ClassVar[str]
    in_slices: ClassVar[bool] = False

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="%(class)ss")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED, db_index=True)
    is_background = models.BooleanField(default=False, help_text="It waits for its owner's other jobs.")
    progress = models.FloatField(default=0)
    error = models.TextField(blank=True)
    attempt = models.PositiveIntegerField(default=0, help_text="Raised by every claim, and never lowered.")
    interruptions = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, db_index=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.id}"

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED

    @classmethod
    def ready(cls, queued: models.QuerySet[Any]) -> models.QuerySet[Any]:
        """Those that wait for nothing but a worker."""
        return queued.exclude(recording__preparation__state__in=UNFINISHED)


class Preparation(Job):
    """Making a recording's playback copy and waveform."""

    work = "diarize_web.jobs.sound.prepare"

    recording = models.OneToOneField(Recording, models.CASCADE, related_name="preparation")

    @classmethod
    def ready(cls, queued: models.QuerySet[Any]) -> models.QuerySet[Any]:
        return queued


class TranscriptDuty(models.TextChoices):
    """Whether a worker takes them, and so the jobs that are done in slices."""

    ALSO = "also", "Labels and transcripts"
    ONLY = "only", "Only transcripts"
    NEVER = "never", "Only labels"


class Worker(models.Model):
    """A worker's latest sign of life."""

    name = models.CharField(max_length=300, primary_key=True)
    started_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField()
    networks = models.JSONField(default=list, help_text="The names of those whose files are on its machine.")
    transcripts = models.CharField(max_length=8, choices=TranscriptDuty, default=TranscriptDuty.ALSO)
    free_bytes = models.PositiveBigIntegerField(default=0, help_text="On the disk of its data folder.")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
