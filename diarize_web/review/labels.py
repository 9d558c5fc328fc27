"""Which labels are a recording's, and finding any of its labels for a user."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from clustering.timeline import Diarization
from diarize_web.jobs.models import State
from diarize_web.recordings.access import get_audible_recording, get_recording
from diarize_web.recordings.models import Recording, Reference
from diarize_web.refusals import NotFound
from diarize_web.review.models import BlindPass, PassState, Review, Revision
from diarize_web.runs.models import Run
from diarize_web.runs.ranking import best_run, settled_run
from diarize_web.teams.models import User


@dataclass(frozen=True)
class Labels:
    """A revision, a run or the reference, or an empty timeline where there is none yet."""

    source: Revision | Run | Reference | None

    @property
    def revision(self) -> Revision | None:
        return self.source if isinstance(self.source, Revision) else None

    @property
    def run(self) -> Run | None:
        return self.source if isinstance(self.source, Run) else None

    @property
    def diarization(self) -> Diarization:
        return self.source.diarization if self.source else Diarization()

    @property
    def key(self) -> str:
        """What `find_labels` finds them by."""
        return "reference" if isinstance(self.source, Reference) else str(self.source.id if self.source else "head")

    @property
    def title(self) -> str:
        if isinstance(self.source, Reference):
            return "Reference"
        return self.source.title if self.source else "No labels yet"


def open_pass(user: User, recording: Recording) -> BlindPass | None:
    return recording.blind_passes.filter(reviewer=user, state=PassState.OPEN).first()


def current_labels(user: User, recording: Recording) -> Labels:
    """The approved revision, else the latest, else the best run: a `Conflict` while a better one is still to come."""
    if open_pass(user, recording):
        return working_labels(user, recording)
    get_recording(user, recording.id)
    review = Review.of(recording)
    return Labels(review.approved or review.head or settled_run(recording))


def working_labels(user: User, recording: Recording) -> Labels:
    """What this user's next correction starts from."""
    get_audible_recording(user, recording.id)
    if blind_pass := open_pass(user, recording):
        return Labels(blind_pass.head or blind_pass.start)
    return latest_labels(recording)


def latest_labels(recording: Recording) -> Labels:
    return Labels(Review.of(recording).head or best_run(recording))


def find_labels(user: User, recording: Recording, key: str | UUID) -> Labels:
    """`key` is "current", "head", "reference", or the id of a run or a revision."""
    if key == "current":
        return current_labels(user, recording)
    if key == "head":
        return working_labels(user, recording)
    source: Revision | Run | Reference | None = None
    if key == "reference":
        source = get_recording(user, recording.id).reference
    with suppress(ValueError):
        wanted = {"recording": recording, "id": UUID(str(key))}
        source = (
            Revision.objects.visible_to(user).filter(**wanted).first()
            or Run.objects.visible_to(user).filter(state=State.FINISHED, **wanted).first()
        )
    if source is None:
        raise NotFound("This recording has no reference." if key == "reference" else "There are no such labels.")
    return Labels(source)


def get_revision(user: User, revision_id: UUID) -> Revision:
    revision = Revision.objects.visible_to(user).filter(id=revision_id).first()
    if revision is None:
        raise NotFound("There is no such revision.")
    return revision


def revision_lanes(recording: Recording) -> list[Labels]:
    """The approved revision and the latest one, as far as they exist and differ."""
    review = Review.of(recording)
    return [Labels(revision) for revision in dict.fromkeys([review.approved, review.head]) if revision]
