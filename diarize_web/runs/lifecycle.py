"""Starting, stopping and repeating runs."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.dispatch import Signal

from clustering.methods.registry import METHODS
from diarize_web.jobs.models import AFRESH, RETRIABLE, UNFINISHED, Preparation, State
from diarize_web.jobs.queue import wake_a_worker
from diarize_web.races import delete_whole
from diarize_web.recordings import changes
from diarize_web.recordings.access import require_audio, require_reviewer
from diarize_web.recordings.models import Recording, Reference
from diarize_web.recordings.touching import touch
from diarize_web.refusals import Conflict, Invalid, TooLarge
from diarize_web.runs.choices import Choice, OptionValues, default_methods_of
from diarize_web.runs.configurations import IMPORTED, changed_options, channels_text, place_of
from diarize_web.runs.models import Run
from diarize_web.teams.access import require_role, role_to_remove
from diarize_web.teams.models import Role, User

MOST_AT_ONCE = 20_000  # runs that one request starts

run_deleted = Signal()  # with `recording`, for which another run may now speak


def start_run(
    user: User,
    recording: Recording,
    method: str,
    options: OptionValues | None = None,
    on_reference_segments: bool = False,
    with_reference_count: bool = False,
) -> Run:
    choice = Choice(method, options or {}, on_reference_segments, with_reference_count)
    return start_on_one(user, recording, [choice])[0]


def start_on_one(user: User, recording: Recording, choices: Sequence[Choice]) -> list[Run]:
    require_reviewer(user, recording)
    runs, passed_over = start_runs(user, [recording], choices)
    require_audio(recording)
    if passed_over:
        raise Invalid(passed_over[0])
    if choices and not runs:
        raise Recording.DoesNotExist  # it was deleted meanwhile
    return runs


def start_runs(user: User, recordings: Iterable[Recording], choices: Sequence[Choice]) -> tuple[list[Run], list[str]]:
    """A run of each choice on each recording, and a sentence for each recording that they cannot all run on."""
    choices = [choice.checked() for choice in choices]
    chosen = Recording.objects.visible_to(user).filter(id__in=[recording.id for recording in recordings])
    for project in {recording.project for recording in chosen.select_related("project")}:
        require_role(user, project, Role.REVIEWER)
    if len(chosen) * len(choices) > MOST_AT_ONCE:
        raise TooLarge(f"That is more than {MOST_AT_ONCE:,} runs at once. Choose fewer recordings or values.")
    runs, passed_over = [], []
    for recording in chosen:
        reference = recording.reference if any(choice.needs_reference for choice in choices) else None
        try:
            require_audio(recording)
            runs += [new_run(user, recording, choice, reference) for choice in choices]
        except (Conflict, Invalid) as refusal:
            passed_over.append(f"{recording.name}: {refusal}")
    for run in runs:
        run.is_background = len(chosen) > 1 or run.in_sweep
    with transaction.atomic():
        Preparation.objects.filter(recording__in=chosen).retry()
        Run.objects.bulk_create(runs)
        wake_a_worker()
    return runs, passed_over


def new_run(user: User, recording: Recording, choice: Choice, reference: Reference | None) -> Run:
    """Not saved yet."""
    count: dict[str, Any] = {}
    if choice.needs_reference and reference is None:
        wanted = "segments" if choice.on_reference_segments else "the number of speakers"
        raise Invalid(f"It has no reference to take {wanted} from. Add one first.")
    if reference and choice.with_reference_count:
        count["speakers"] = len(reference.diarization.speakers)
    return Run(
        recording=recording,
        created_by=user,
        method=choice.method,
        options=choice.values(**count),
        changed_options=changed_options(choice.method, choice.values()),
        channels=channels_text(recording.chosen_channels, len(recording.channel_names)),
        on_reference_segments=choice.on_reference_segments,
        segments=reference if choice.on_reference_segments else None,
        with_reference_count=choice.with_reference_count,
        in_sweep=choice.in_sweep,
    )


def cancel_run(user: User, run: Run) -> Run:
    require_reviewer(user, run.recording)
    if not Run.objects.filter(id=run.id).cancel():
        raise Conflict("This run has already ended.")
    run.refresh_from_db()
    return run


@transaction.atomic
def retry_run(user: User, run: Run) -> Run:
    """Queue the same run again, since it never gave labels."""
    require_reviewer(user, run.recording)
    require_audio(run.recording)
    if not Run.objects.filter(id=run.id).retry():
        raise Conflict("Only a run that failed or was cancelled can be retried.")
    Preparation.objects.filter(recording=run.recording).retry()
    wake_a_worker()
    run.refresh_from_db()
    return run


def run_again(user: User, run: Run) -> Run:
    """A new run with the same method and options, on today's channels and reference. The old one stays."""
    require_reviewer(user, run.recording)
    if run.method == IMPORTED:
        raise Conflict("These labels came from another system, so they cannot be run again here.")
    return start_on_one(user, run.recording, [_choice_of(run)])[0]


def run_with_other_count(user: User, run: Run) -> Run:
    """A new run with the number of speakers that this one nearly chose."""
    require_reviewer(user, run.recording)
    if not (count := run.details.get("other_count")):
        raise Conflict("This run was in no doubt about the number of speakers.")
    return start_run(user, run.recording, run.method, {**run.options, "speakers": count})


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
    require_role(user, run.recording.project, role_to_remove(user, run.created_by_id))
    delete_whole(run)
    run_deleted.send(Run, recording=run.recording)
    touch([run.recording_id])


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


def _choice_of(run: Run, has_reference: bool = True) -> Choice:
    options = {**run.options, "speakers": None} if run.with_reference_count else run.options
    given = run.on_reference_segments and has_reference, run.with_reference_count and has_reference
    return Choice(run.method, options, *given, run.in_sweep)


def _repeat_latest(user: User, recording: Recording) -> list[Run]:
    """A run that took from the reference is repeated apart from its method's others, while there is a reference."""
    has_reference = recording.references.exists()
    latest: dict[tuple[str, bool, bool], Choice] = {}
    for run in Run.objects.filter(recording=recording, method__in=METHODS, in_sweep=False).brief():
        choice = _choice_of(run, has_reference)
        kind = choice.method, choice.on_reference_segments, choice.with_reference_count
        latest.pop(kind, None)  # so that the same kind of run stays its method's newest
        latest[kind] = choice
    ordered = sorted(latest.values(), key=lambda choice: place_of(choice.method))
    return [run for choice in ordered for run in start_on_one(user, recording, [choice])]
