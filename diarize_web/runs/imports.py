"""Labels from another system, kept as a named run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from clustering.errors import DiarizeError
from clustering.formats import plain_spelling
from clustering.methods.registry import METHODS
from diarize_web.jobs.models import State
from diarize_web.jobs.signals import job_finished
from diarize_web.recordings.access import get_recordings, require_reviewer
from diarize_web.recordings.label_files import Files, labels_for, match_labels, name_of
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Invalid, Refusal
from diarize_web.runs.configurations import IMPORTED
from diarize_web.runs.models import Run, stored_labels
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User
from diarize_web.teams.validation import required_name


def import_run(user: User, recording: Recording, name: str, file: Files, **how: Any) -> Run:
    """`how` is the `tiers` and the `encoding` to read it with."""
    require_reviewer(user, recording)
    return _import(user, recording, _system_name(recording.project, name), file, **how)


def _import(user: User, recording: Recording, name: str, file: Files, **how: Any) -> Run:
    labels = labels_for(recording, file, **how)
    if not labels.turns:
        labels = replace(labels, notes=(*labels.notes, f"{name_of(file)} holds no turns, so all speech is missed."))
    with transaction.atomic():
        run = Run.objects.create(
            recording=recording,
            created_by=user,
            method=IMPORTED,
            name=name,
            state=State.FINISHED,
            progress=1,
            finished_at=timezone.now(),
            **stored_labels(labels),
        )
        job_finished.send(Run, job=run)
    return run


def import_runs(
    user: User, project: Project, name: str, files: Sequence[File], encoding: str | None = None
) -> tuple[list[Run], list[str]]:
    """A run for each recording that the files have labels for, and sentences on whatever was not simply taken."""
    require_role(user, project, Role.REVIEWER)
    name = _system_name(project, name)
    matches, problems = match_labels(list(get_recordings(user, project)), files, encoding)
    runs = []
    for recording, file in matches:
        try:
            runs.append(_import(user, recording, name, file, encoding=encoding))
            problems += [f"{recording.name}: {note}" for note in runs[-1].notes]
        except (Refusal, DiarizeError) as error:
            problems.append(f"{recording.name}: {error}")
    return runs, problems


def _system_name(project: Project, name: str) -> str:
    """Spelt as it was the first time, so that one system is one column."""
    name = required_name(name)
    if name.partition(",")[0].strip().lower() in METHODS:
        raise Invalid(f"{name} is one of the built-in methods. Give the other system another name.")
    known = Run.objects.filter(recording__project=project, method=IMPORTED).order_by("name").values_list("name")
    return next((other for (other,) in known.distinct() if plain_spelling(other) == plain_spelling(name)), name)
