"""A project's results, as a paper gives them: configurations by recordings, with totals."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum

from clustering.scoring import Scores, mean
from diarize_web.jobs.models import State
from diarize_web.recordings.models import Recording, Reference
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.models import Run, Score
from diarize_web.runs.scores import SUMS, scores_of
from diarize_web.teams.models import Project, User

SCORING_BATCH = 20
WIDTH = len(Configuration._fields)


class Cell(NamedTuple):
    """One configuration on one recording. The true number of speakers is `scores.speakers`."""

    scores: Scores
    found_speakers: int


@dataclass(frozen=True)
class Total:
    """`scores` are pooled, and `right_counts` are the recordings in which the true number of speakers was found."""

    configuration: Configuration
    recordings: int
    right_counts: int
    found_speakers: int
    scores: Scores


Columns = dict[Configuration, dict[UUID, Cell]]


class Results:
    """Each configuration's newest finished run on each recording that has a reference and that the user may see.

    `common` keeps only the recordings that every configuration has run on.
    """

    def __init__(
        self, user: User, project: Project, collar_ms: int = 0, skip_overlap: bool = False, common: bool = False
    ) -> None:
        self.collar_ms, self.skip_overlap = collar_ms, skip_overlap
        labelled = project.recordings.filter(Exists(Reference.objects.filter(recording=OuterRef("id"))))
        self.hidden = labelled.filter(hidden_from=user)
        self.recordings = labelled.filter(id__in=Recording.objects.visible_to(user)).order_by("folded_name", "id")
        if common:
            runs = _newest_runs(self.recordings)
            wanted = runs.values(*Configuration._fields).distinct().count()
            complete = runs.values("recording").annotate(count=Count("id")).filter(count=wanted)
            self.recordings = self.recordings.filter(id__in=[row["recording"] for row in complete])

    def score_missing(self, seconds: float = float("inf")) -> int:
        """Score runs that have not been scored in this way yet, for about this long, and say how many are left."""
        stored = Score.objects.filter(run=OuterRef("id"), collar_ms=self.collar_ms, skip_overlap=self.skip_overlap)
        missing = list(_newest_runs(self.recordings).filter(~Exists(stored)).only("id"))
        deadline = time.monotonic() + seconds
        while missing and time.monotonic() < deadline:
            scores_of(missing[:SCORING_BATCH], self.collar_ms, self.skip_overlap)
            del missing[:SCORING_BATCH]
        return len(missing)

    @cached_property
    def totals(self) -> list[Total]:
        """Over the stored scores, best method first. The database adds them up, so that none is loaded."""
        right = Count("id", filter=Q(scores__found_speakers=F("scores__speakers")))
        sums = (Sum(f"scores__{name}") for name in ("found_speakers", *SUMS))
        rows = (
            self._scored(self.recordings)
            .values_list(*Configuration._fields)
            .annotate(right=right)
            .annotate(Count("id"), *sums)
        )
        totals = []
        for row in rows:
            right_counts, recordings, found, *scores = row[WIDTH:]
            totals.append(Total(Configuration(*row[:WIDTH]), recordings, right_counts, found, Scores(*scores)))
        return sorted(totals, key=lambda total: total.configuration.order)

    def mean(self, configuration: Configuration) -> dict[str, float | None]:
        """Over its recordings, each weighing the same."""
        return mean(cell.scores for cell in self.all_columns[configuration].values())

    def are_comparable(self) -> bool:
        """Whether every total covers the very same recordings."""
        counts = {total.recordings for total in self.totals}
        if len(counts) != 1:
            return not counts
        finished = Run.objects.filter(state=State.FINISHED, recording=OuterRef("id"))
        return counts == {self.recordings.filter(Exists(finished)).count()}

    def caveats(self) -> list[str]:
        different = "" if self.are_comparable() else "The totals cover different recordings."
        return [sentence for sentence in (different, self.left_out) if sentence]

    @property
    def how_scored(self) -> str:
        collar = (
            f"a collar of {self.collar_ms / 1000:g} s on each side of a boundary" if self.collar_ms else "no collar"
        )
        return f"DER has {collar}, and overlap is {'skipped' if self.skip_overlap else 'scored'}."

    @cached_property
    def left_out(self) -> str:
        """A sentence on the recordings that this user may not see, if there are any."""
        count = self.hidden.count()
        return f"Recordings left out until you finish your blind pass of them: {count}." if count else ""

    @cached_property
    def all_columns(self) -> Columns:
        return self.columns(self.recordings)

    def columns(self, recordings: Iterable[Recording]) -> Columns:
        """The stored scores of these recordings."""
        wanted = (f"scores__{name}" for name in ("found_speakers", *SUMS))
        runs = self._scored(recordings)
        columns: Columns = defaultdict(dict)
        for row in runs.values_list(*Configuration._fields, "recording", *wanted):
            recording, found, *scores = row[WIDTH:]
            columns[Configuration(*row[:WIDTH])][recording] = Cell(Scores(*scores), found)
        return columns

    def _scored(self, recordings: Iterable[Recording]) -> QuerySet[Run]:
        return _newest_runs(recordings).filter(scores__collar_ms=self.collar_ms, scores__skip_overlap=self.skip_overlap)


def _newest_runs(recordings: Iterable[Recording]) -> QuerySet[Run]:
    finished = Run.objects.filter(state=State.FINISHED).order_by()
    same = {name: OuterRef(name) for name in ("recording", *Configuration._fields)}
    # Running it again on today's reference also takes the place of a run on an earlier one.
    same["reference_replaced__lte"] = same.pop("reference_replaced")
    newer = finished.filter(created_at__gt=OuterRef("created_at"), **same)
    return finished.filter(~Exists(newer), recording__in=recordings)
