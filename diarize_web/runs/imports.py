"""Labels from another system, kept as a named run."""

from collections.abc import Sequence

from django.core.files import File
from django.db import transaction
from django.utils import timezone

from clustering.errors import DiarizeError
from clustering.methods.registry import METHODS
from diarize_web.jobs.models import State
from diarize_web.jobs.signals import job_finished
from diarize_web.recordings.access import require_reviewer
from diarize_web.recordings.label_files import labels_for, match_labels
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Invalid, Refusal
from diarize_web.runs.models import IMPORTED, Run, stored_labels
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User
from diarize_web.teams.validation import clean_name


def import_run(user: User, recording: Recording, name: str, file: File, tiers: Sequence[str] | None = None) -> Run:
    require_reviewer(user, recording)
    name = _system_name(name)
    labels = labels_for(recording, file, tiers)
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


def import_runs(user: User, project: Project, name: str, files: Sequence[File]) -> tuple[list[Run], list[str]]:
    """A run for each recording that the files have labels for, and a sentence for each that could not be used."""
    require_role(user, project, Role.REVIEWER)
    name = _system_name(name)
    matches, problems = match_labels(list(Recording.objects.visible_to(user).filter(project=project)), files)
    runs = []
    for recording, file in matches:
        try:
            runs.append(import_run(user, recording, name, file))
        except (Refusal, DiarizeError) as error:
            problems.append(f"{recording.name}: {error}")
    return runs, problems


def _system_name(name: str) -> str:
    name = clean_name(name)
    if name.lower() in METHODS:
        raise Invalid(f"{name} is one of the built-in methods. Give the other system another name.")
    return name
