"""Which of a recording's runs speaks for it."""

from collections.abc import Iterable

from diarize_web.jobs.models import State
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict
from diarize_web.runs.configurations import place_of
from diarize_web.runs.models import Run


def rank(run: Run) -> tuple[bool, int, float]:
    """A sort key: the best method first, and its newest run first. A sweep displaces no other labels."""
    return run.in_sweep, place_of(run.method), -run.created_at.timestamp()


def best_of(runs: Iterable[Run]) -> Run | None:
    return min((run for run in runs if run.state == State.FINISHED), key=rank, default=None)


def finished_runs(recording: Recording) -> list[Run]:
    """Best first, and without their large columns."""
    return sorted(Run.objects.filter(recording=recording, state=State.FINISHED).brief(), key=rank)


def best_run(recording: Recording) -> Run | None:
    """The best so far, though a better one may be on its way."""
    return best_of(Run.objects.filter(recording=recording).brief())


def settled_run(recording: Recording) -> Run:
    """The best run, once no run that is still to come could take its place."""
    runs = sorted(Run.objects.filter(recording=recording).brief(), key=rank)
    for run in runs:
        if run.state == State.FINISHED:
            return run
        if run.is_unfinished:
            raise Conflict(f"The labels are not settled yet: {run.title} is {run.state}.", pending=True)
    reasons = dict.fromkeys(run.error for run in runs if run.error)
    raise Conflict(" ".join(["This recording has no labels, and no run is under way.", *reasons]), pending=False)


def finished_run(run: Run) -> Run:
    if run.is_unfinished:
        raise Conflict(f"This run has no labels yet: it is {run.state}.", pending=True)
    if run.state != State.FINISHED:
        raise Conflict(f"This run gave no labels. {run.error or 'It was cancelled.'}", pending=False)
    return run
