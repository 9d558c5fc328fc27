"""How a recording's jobs are getting on, in the few words that a list has room for."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from diarize_web.jobs.models import Job, State


@dataclass(frozen=True)
class Progress:
    """`fraction` is None once nothing is left to wait for."""

    words: str
    tone: str
    icon: str
    fraction: float | None = None


def progress_of(runs: Sequence[Job], preparation: Job | None) -> Progress:
    jobs = [*runs, *([preparation] if preparation else [])]
    states = {job.state for job in jobs}
    finished = any(run.state == State.FINISHED for run in runs)
    if any(job.is_unfinished for job in jobs):
        fraction = fmean(job.progress if job.is_unfinished else 1 for job in jobs)
        return Progress("Running" if State.RUNNING in states else "Queued", "info", "clock", fraction)
    if State.FAILED in states:
        return Progress("Partly failed", "warning", "alert") if finished else Progress("Failed", "error", "alert")
    if finished:
        return Progress("Finished", "success", "check")
    return Progress("Cancelled" if State.CANCELLED in states else "No labels", "", "minus")
