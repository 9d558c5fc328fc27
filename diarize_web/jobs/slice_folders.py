"""Where a job that is done in slices keeps its decoded sound from one to the next, on each worker's machine."""

import shutil
from pathlib import Path

from django.conf import settings

from diarize_web.jobs.models import UNFINISHED, Job
from diarize_web.jobs.queue import jobs


def folder_of(job: Job) -> Path:
    return _root() / str(job.id)


def delete_unneeded_sound() -> None:
    """However its job ended: also by a kill, or with its recording's audio."""
    if folders := list(_root().glob("*")):
        unfinished = (found for found in jobs(state__in=UNFINISHED) if found.model.in_slices)
        needed = {str(job_id) for found in unfinished for job_id in found.values_list("id", flat=True)}
        for folder in folders:
            if folder.name not in needed:
                shutil.rmtree(folder, ignore_errors=True)


def _root() -> Path:
    return settings.DATA_DIR / "slices"
