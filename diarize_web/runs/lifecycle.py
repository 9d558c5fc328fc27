"""Starting, stopping and repeating runs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from clustering.errors import OptionError
from clustering.methods.registry import method_named
from diarize_web.jobs.models import AFRESH, RETRIABLE, UNFINISHED, Preparation, State
from diarize_web.jobs.queue import wake_a_worker
from diarize_web.recordings import changes
from diarize_web.recordings.access import require_audio, require_reviewer
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict, Invalid
from diarize_web.runs.models import IMPORTED, Run
from diarize_web.runs.ranking import BEST_FIRST
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Role, User
from diarize_web.teams.projects import default_methods_of

OptionValues = Mapping[str, Any]


def checked_options(method: str, options: OptionValues | None, on_reference_segments: bool = False) -> dict[str, Any]:
    """Every option's value, defaults included, so that a run says in full how it was made."""
    try:
        if on_reference_segments:
            method_named(method).check_takes_segments()
        return method_named(method).options.parse(options or {}).as_json()
    except OptionError as error:
        raise Invalid(str(error)) from error


def start_run(
    user: User,
    recording: Recording,
    method: str,
    options: OptionValues | None = None,
    on_reference_segments: bool = False,
) -> Run:
    require_reviewer(user, recording)
    require_audio(recording)
    started = start_runs(user, [recording], method, options, on_reference_segments)
    if not started:
        raise Invalid("This recording has no reference to take segments from. Add one first.")
    return started[0]


def start_runs(
    user: User,
    recordings: Iterable[Recording],
    method: str,
    options: OptionValues | None = None,
    on_reference_segments: bool = False,
) -> list[Run]:
    """One run for each recording, passing over those that have no audio or lack the reference that it needs."""
    values = checked_options(method, options, on_reference_segments)
    chosen = Recording.objects.visible_to(user).filter(id__in=[recording.id for recording in recordings])
    for project in {recording.project for recording in chosen.select_related("project")}:
        require_role(user, project, Role.REVIEWER)
    runs = [
        Run(
            recording=recording,
            created_by=user,
            method=method,
            options=values,
            on_reference_segments=on_reference_segments,
            segments=recording.reference if on_reference_segments else None,
        )
        for recording in chosen.filter(audio_deleted_at=None)
    ]
    runs = [run for run in runs if run.segments or not on_reference_segments]
    for run in runs:
        run.is_background = len(runs) > 1
    with transaction.atomic():
        Preparation.objects.filter(recording__in=chosen, state=State.FAILED).update(**AFRESH)
        Run.objects.bulk_create(runs)
        wake_a_worker()
    return runs


def cancel_run(user: User, run: Run) -> Run:
    require_reviewer(user, run.recording)
    unfinished = Run.objects.filter(id=run.id, state__in=UNFINISHED)
    if not unfinished.update(state=State.CANCELLED, finished_at=timezone.now()):
        raise Conflict("This run has already ended.")
    run.refresh_from_db()
    return run


@transaction.atomic
def retry_run(user: User, run: Run) -> Run:
    """Queue the same run again, since it never gave labels."""
    require_reviewer(user, run.recording)
    require_audio(run.recording)
    if not Run.objects.filter(id=run.id, state__in=RETRIABLE).update(**AFRESH):
        raise Conflict("Only a run that failed or was cancelled can be retried.")
    Preparation.objects.filter(recording=run.recording, state=State.FAILED).update(**AFRESH)
    wake_a_worker()
    run.refresh_from_db()
    return run


def run_again(user: User, run: Run) -> Run:
    """A new run with the same method and options. The old one stays."""
    require_reviewer(user, run.recording)
    if run.method == IMPORTED:
        raise Conflict("These labels came from another system, so they cannot be run again here.")
    return start_run(user, run.recording, run.method, run.options, run.on_reference_segments)


@transaction.atomic
def cancel_all(user: User, recording: Recording) -> None:
    require_reviewer(user, recording)
    for run in Run.objects.filter(recording=recording, state__in=UNFINISHED).brief():
        cancel_run(user, run)


@transaction.atomic
def retry_all(user: User, recording: Recording) -> None:
    require_reviewer(user, recording)
    for run in Run.objects.filter(recording=recording, state__in=RETRIABLE).brief():
        retry_run(user, run)


@transaction.atomic
def run_all_again(user: User, recording: Recording) -> None:
    """Repeat each method's latest run or, if there is none, start the project's default methods."""
    require_reviewer(user, recording)
    if not _repeat_latest(user, recording):
        for method in default_methods_of(recording.project):
            start_run(user, recording, method)


def delete_run(user: User, run: Run) -> None:
    """Reviewers delete their own runs, and owners anyone's."""
    require_reviewer(user, run.recording)
    if run.created_by_id != user.pk:
        require_role(user, run.recording.project, Role.OWNER)
    run.delete()


@transaction.atomic
def choose_channels(user: User, recording: Recording, channels: Sequence[int]) -> list[Run]:
    """Use other channels from now on, and repeat each method's latest run on them."""
    require_reviewer(user, recording)
    if Preparation.objects.select_for_update().filter(recording=recording, state=State.RUNNING).first():
        raise Conflict("This recording is still being prepared. Try again in a moment.")
    changes.choose_channels(user, recording, channels)
    Preparation.objects.filter(recording=recording).update(**AFRESH)
    wake_a_worker()
    return _repeat_latest(user, recording)


def _repeat_latest(user: User, recording: Recording) -> list[Run]:
    """A run on the reference's segments is repeated apart from its method's others, while there is a reference."""
    has_reference = recording.references.exists()
    own = Run.objects.filter(recording=recording).exclude(method=IMPORTED).brief()
    latest = {(run.method, run.on_reference_segments and has_reference): run for run in own}
    # Oldest first within a method, so that the same kind of run stays its newest.
    ordered = sorted(latest.items(), key=lambda item: (BEST_FIRST.index(item[1].method), item[1].created_at))
    return [start_run(user, recording, method, run.options, given) for (method, given), run in ordered]
