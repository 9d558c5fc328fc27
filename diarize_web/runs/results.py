"""A project's results, as a paper gives them: methods by recordings, with totals."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, QuerySet, Sum

from clustering.formats.delimited import write_rows
from clustering.scoring import Scores
from diarize_web.jobs.models import State
from diarize_web.recordings.models import Recording, Reference
from diarize_web.runs.models import Run, Score
from diarize_web.runs.ranking import BEST_FIRST
from diarize_web.runs.scores import SUMS, scores_of
from diarize_web.teams.models import Project, User

SCORING_BATCH = 20


class System(NamedTuple):
    """One column of the table: a method, the same on given segments, or another system's labels."""

    method: str
    name: str
    on_reference_segments: bool

    @property
    def title(self) -> str:
        return Run(**self._asdict()).title


@dataclass(frozen=True)
class Total:
    system: System
    recordings: int
    scores: Scores


class Results:
    """Each system's newest finished run on each recording that has a reference, as far as the user may see them."""

    def __init__(self, user: User, project: Project, collar_ms: int = 0) -> None:
        self.collar_ms = collar_ms
        visible = Recording.objects.visible_to(user).filter(project=project)
        self.recordings = visible.filter(Exists(Reference.objects.filter(recording=OuterRef("id")))).order_by(
            "name", "id"
        )

    def score_missing(self, seconds: float) -> int:
        """Score runs that have no scores at this collar yet, for about this long, and say how many are left."""
        stored = Score.objects.filter(run=OuterRef("id"), collar_ms=self.collar_ms)
        missing = list(_newest_runs(self.recordings).filter(~Exists(stored)).only("id"))
        deadline = time.monotonic() + seconds
        while missing and time.monotonic() < deadline:
            scores_of(missing[:SCORING_BATCH], self.collar_ms)
            del missing[:SCORING_BATCH]
        return len(missing)

    def totals(self) -> list[Total]:
        """Over the stored scores, best method first. The database adds them up, so that none is loaded."""
        rows = (
            Score.objects.filter(run__in=_newest_runs(self.recordings), collar_ms=self.collar_ms)
            .values_list(*(f"run__{name}" for name in System._fields))
            .annotate(Count("id"), *(Sum(name) for name in SUMS))
        )
        totals = [Total(System(*row[:3]), row[3], Scores(*row[4:])) for row in rows]
        return sorted(totals, key=lambda total: (BEST_FIRST.index(total.system.method), total.system))

    def cells(self, recordings: Iterable[Recording]) -> dict[tuple[UUID, System], Scores]:
        """By recording id and system."""
        runs = list(_newest_runs(recordings).only("recording", *System._fields))
        scores = scores_of(runs, self.collar_ms)
        return {
            (run.recording_id, System(run.method, run.name, run.on_reference_segments)): scores[run.id]
            for run in runs
            if run.id in scores
        }

    def as_csv(
        self,
        name_of: Callable[[Recording], str] = attrgetter("name"),
        title_of: Callable[[System], str] = attrgetter("title"),
    ) -> str:
        """A row for each recording and system, and then one for each system's total."""
        cells, totals = self.cells(self.recordings), self.totals()
        rows = [
            (name_of(recording), total.system, cells[recording.id, total.system])
            for recording in self.recordings.only("name")
            for total in totals
            if (recording.id, total.system) in cells
        ] + [("TOTAL", total.system, total.scores) for total in totals]
        table = [["recording", "method", "collar", *Scores().as_dict(), "speech_seconds"]]
        for name, system, scores in rows:
            numbers = [self.collar_ms / 1000, *scores.as_dict().values(), scores.speech_ms / 1000]
            table.append([name, title_of(system), *("" if one is None else str(round(one, 4)) for one in numbers)])
        return write_rows(table)


def _newest_runs(recordings: Iterable[Recording]) -> QuerySet[Run]:
    finished = Run.objects.filter(state=State.FINISHED).order_by()
    same = {name: OuterRef(name) for name in ("recording", *System._fields)}
    newer = finished.filter(created_at__gt=OuterRef("created_at"), **same)
    return finished.filter(~Exists(newer), recording__in=recordings)
