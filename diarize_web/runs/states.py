"""How a recording's runs are getting on, in one word."""

from collections.abc import Sequence
from statistics import fmean

from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When

from diarize_web.jobs.models import Job, State
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.models import Run


class RecordingState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    PARTLY_FAILED = "partly_failed", "Partly failed"
    PARTLY_CANCELLED = "partly_cancelled", "Partly cancelled"
    FAILED = "failed"
    CANCELLED = "cancelled"
    NO_LABELS = "no_labels", "Not run"  # people may have labelled it all the same


UNDER_WAY = (RecordingState.QUEUED, RecordingState.RUNNING)


def has_job(state: State) -> Q:
    """A run that failed or was cancelled is made good by a later one of its configuration."""
    runs = Run.objects.filter(recording=OuterRef("pk"), state=state)
    if state in (State.FAILED, State.CANCELLED):
        same = {name: OuterRef(name) for name in ("recording", *Configuration._fields)}
        later = Run.objects.filter(state=State.FINISHED, created_at__gt=OuterRef("created_at"), **same)
        runs = runs.filter(~Exists(later))
    return Q(Exists(runs)) if state == State.FINISHED else Exists(runs) | Q(preparation__state=state)


def with_state(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    """Each with its `state`, which can be filtered by."""

    def as_far_as(otherwise: RecordingState, failed: RecordingState, cancelled: RecordingState) -> Case:
        cases = When(has_job(State.FAILED), then=Value(failed)), When(has_job(State.CANCELLED), then=Value(cancelled))
        return Case(*cases, default=Value(otherwise))

    states = RecordingState
    state = Case(
        When(has_job(State.RUNNING), then=Value(states.RUNNING)),
        When(has_job(State.QUEUED), then=Value(states.QUEUED)),
        When(has_job(State.FINISHED), then=as_far_as(states.FINISHED, states.PARTLY_FAILED, states.PARTLY_CANCELLED)),
        default=as_far_as(states.NO_LABELS, states.FAILED, states.CANCELLED),
    )
    return recordings.annotate(state=state)


def require_done(recording: Recording) -> None:
    if with_state(Recording.objects.filter(id=recording.id)).filter(Q(state__in=UNDER_WAY)).exists():
        raise Conflict("Its runs have not all ended.", pending=True)


def fraction_done(jobs: Sequence[Job]) -> float | None:
    """None once nothing is left to wait for."""
    if not any(job.is_unfinished for job in jobs):
        return None
    return fmean(job.progress if job.is_unfinished else 1 for job in jobs)
