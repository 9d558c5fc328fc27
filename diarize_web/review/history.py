"""A recording's revisions, with each person's autosaves folded into sittings."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from django.db.models import Max, QuerySet

from clustering.timeline import Diarization
from diarize_web.recordings.models import Recording
from diarize_web.review.changes import describe, difference
from diarize_web.review.models import Revision, RevisionQuerySet
from diarize_web.review.revisions import previous_labels
from diarize_web.teams.models import User


@dataclass(frozen=True)
class Sitting:
    """The saves that one person made in one go, newest first."""

    revisions: list[Revision]

    @property
    def last(self) -> Revision:
        return self.revisions[0]

    @property
    def first(self) -> Revision:
        return self.revisions[-1]

    @property
    def summary(self) -> str:
        """What they came to in all: a turn that was nudged three times was moved once."""
        return self.last.summary if len(self.revisions) == 1 else _net_summary(self.first.id, self.last.id)


@lru_cache(maxsize=1000)  # revisions never change, and a long meeting's are slow to compare
def _net_summary(first_id: UUID, last_id: UUID) -> str:
    first, last = (Revision.objects.get(id=one) for one in (first_id, last_id))
    before = previous_labels(first)
    if before.source is None and first.origin:  # what it started from has been deleted
        return f"{first.summary}. Then: {_summary(first.diarization, last.diarization)}"
    return _summary(before.diarization, last.diarization)


def _summary(before: Diarization, after: Diarization) -> str:
    renamed, changes = difference(before, after)
    return describe(renamed, Counter(change.kind for change in changes))


def revisions_of(user: User, recording: Recording) -> RevisionQuerySet:
    """Newest first, without their turns."""
    return Revision.objects.visible_to(user).filter(recording=recording).brief()


def last_position_ms(user: User, recording: Recording) -> int | None:
    """Where this user's playhead was at their last save."""
    return (
        recording.revisions.filter(author=user).exclude(position_ms=None).values_list("position_ms", flat=True).first()
    )


def sitting_ids(revisions: RevisionQuerySet) -> QuerySet[Revision, UUID]:
    """Newest first. Take a page of these, and give it to `sittings`."""
    return revisions.values("sitting").annotate(at=Max("created_at")).order_by("-at").values_list("sitting", flat=True)


def sittings(revisions: RevisionQuerySet, ids: Iterable[UUID]) -> list[Sitting]:
    found = {one: Sitting([]) for one in ids}
    for revision in revisions.filter(sitting__in=found):
        found[revision.sitting].revisions.append(revision)
    return [sitting for sitting in found.values() if sitting.revisions]  # the recording may just have been deleted
