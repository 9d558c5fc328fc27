"""A recording's labels, and the revisions that correct them."""

from datetime import datetime
from uuid import UUID

from django.http import HttpResponse
from ninja import Query, Router, Schema, Status
from pydantic import Field

from clustering.timeline import Diarization, Turn
from diarize_web.api.base import ApiRequest, Body, Page, Paging, Seconds, page_of, to_ms
from diarize_web.api.downloads import ExportOptions, labels_download, writable_format
from diarize_web.api.waiting import Changes, waitable
from diarize_web.recordings.access import get_audible_recording
from diarize_web.recordings.models import Recording
from diarize_web.review import history, revisions
from diarize_web.review.changes import Change, difference
from diarize_web.review.comparison import make_reference
from diarize_web.review.labels import Labels, find_labels, get_revision, open_pass
from diarize_web.review.models import Review
from diarize_web.teams.models import User

router = Router(tags=["Revisions"])


class TurnIn(Body):
    start: Seconds
    end: Seconds
    speaker: str
    confidence: float | None = Field(None, ge=0, le=1)


class OnHead(Body):
    base: UUID | None = Field(description="`head` from labels.json: the latest revision, or null if there is none.")


class RevisionIn(OnHead):
    turns: list[TurnIn]
    key: str = Field("", max_length=100, description="Any name for this save. Sending it again saves nothing twice.")
    started_from: str | None = Field(None, description="The run or revision that was corrected, if not `base`.")
    position: Seconds | None = Field(None, description="Where to pick up next time.")


class RevisionOut(Schema):
    id: UUID
    number: int
    kind: str = Field(description="`edit`, `kept` from a collision, or `blind`.")
    parent: UUID | None
    author: str
    created_at: datetime
    started_from: str | None
    note: str
    summary: str


class TurnOut(Schema):
    start: float
    end: float
    speaker: str


class ChangeOut(Schema):
    kind: str
    start: float
    end: float
    before: list[TurnOut]
    after: list[TurnOut]


class RevisionDetail(RevisionOut):
    renamed: dict[str, str]
    changes: list[ChangeOut]


class Combined(RevisionOut):
    clashes: list[ChangeOut] = Field(description="Changes left out, since the other reviewer changed the same turns.")


class Created(Schema):
    id: UUID


class LabelsQuery(ExportOptions):
    of: str = Field("current", description="`current`, `head`, `reference`, or the id of a run or a revision.")


@router.get("/recordings/{uuid:recording_id}/labels.{extension}", url_name="labels")
@waitable()
def download_labels(request: ApiRequest, recording_id: UUID, extension: str, query: Query[LabelsQuery]) -> HttpResponse:
    """The current labels: the approved revision, else the latest, else the best run. 409 until they are settled.

    labels.json also has `revision` (whose turns these are), `head` (the base for a save) and `newer_edits`.
    """
    recording = get_audible_recording(request.user, recording_id)
    writable_format(extension)
    standing = _standing(request.user, recording)  # first, so that a save meanwhile makes `head` stale, not the turns
    return _download(recording, find_labels(request.user, recording, query.of), extension, query, standing)


@router.get("/recordings/{uuid:recording_id}/revisions", response=Page[RevisionOut])
def list_revisions(request: ApiRequest, recording_id: UUID, paging: Query[Paging], changes: Query[Changes]) -> dict:
    """Newest first."""
    found = history.revisions_of(request.user, get_audible_recording(request.user, recording_id))
    if changes.changed_since:
        found = found.filter(created_at__gt=changes.changed_since)
    return page_of(found, paging, lambda page: [revisions.revision_json(revision) for revision in page])


@router.post("/recordings/{uuid:recording_id}/revisions", response={201: RevisionOut})
def save_revision(request: ApiRequest, recording_id: UUID, body: RevisionIn) -> Status:
    """409 if `base` is not the head. The answer then has the `head`, and this work as the revision `kept`."""
    recording = get_audible_recording(request.user, recording_id)
    turns = Diarization(Turn(to_ms(one.start), to_ms(one.end), one.speaker, one.confidence) for one in body.turns)
    position_ms = None if body.position is None else to_ms(body.position)
    saved = revisions.save_revision(request.user, recording, turns, body.base, body.key, body.started_from, position_ms)
    return Status(201, revisions.revision_json(saved))


@router.get("/revisions/{uuid:revision_id}", response=RevisionDetail)
def show_revision(request: ApiRequest, revision_id: UUID) -> dict:
    """With what it changed."""
    revision = get_revision(request.user, revision_id)
    renamed, changes = difference(revisions.previous_labels(revision).diarization, revision.diarization)
    return {**revisions.revision_json(revision), "renamed": renamed, "changes": list(map(_change_json, changes))}


@router.get("/revisions/{uuid:revision_id}/labels.{extension}", url_name="revision-labels")
def download_revision(
    request: ApiRequest, revision_id: UUID, extension: str, options: Query[ExportOptions]
) -> HttpResponse:
    revision = get_revision(request.user, revision_id)
    standing = _standing(request.user, revision.recording)
    return _download(revision.recording, Labels(revision), extension, options, standing)


@router.post("/revisions/{uuid:revision_id}/restore", response={201: RevisionOut})
def restore_revision(request: ApiRequest, revision_id: UUID, body: OnHead) -> Status:
    """Save its turns again, as the latest revision."""
    restored = revisions.restore_revision(request.user, get_revision(request.user, revision_id), body.base)
    return Status(201, revisions.revision_json(restored))


@router.post("/revisions/{uuid:revision_id}/combine", response={201: Combined})
def combine_revision(request: ApiRequest, revision_id: UUID, body: OnHead) -> Status:
    """Make the changes of work that was kept from a collision to the latest revision."""
    combined, clashes = revisions.combine_revision(request.user, get_revision(request.user, revision_id), body.base)
    return Status(201, {**revisions.revision_json(combined), "clashes": list(map(_change_json, clashes))})


@router.post("/revisions/{uuid:revision_id}/reference", response={201: Created})
def make_revision_the_reference(request: ApiRequest, revision_id: UUID) -> Status:
    """The runs' scores follow."""
    return Status(201, make_reference(request.user, get_revision(request.user, revision_id)))


def _standing(user: User, recording: Recording) -> dict:
    blind_pass = open_pass(user, recording)
    review = Review(head_id=blind_pass.head_id) if blind_pass else Review.of(recording)
    position_ms = history.last_position_ms(user, recording)
    return {
        "head": review.head_id,
        "approved": review.approved_id,
        "newer_edits": review.has_newer_edits,
        "blind": blind_pass is not None,
        "position": position_ms and position_ms / 1000,
    }


def _download(
    recording: Recording, labels: Labels, extension: str, options: ExportOptions, standing: dict
) -> HttpResponse:
    source = {"revision": labels.revision and labels.revision.id, "run": labels.run and labels.run.id}
    about = {**source, **standing, "title": None if options.anonymous else labels.title}
    response = labels_download(recording, labels.diarization, extension, options, about)
    response["X-Newer-Edits"] = str(standing["newer_edits"]).lower()  # for the formats that have no place to say so
    return response


def _change_json(change: Change) -> dict:
    def turns(side: tuple[Turn, ...]) -> list[dict]:
        return [{"start": one.start_ms / 1000, "end": one.end_ms / 1000, "speaker": one.speaker} for one in side]

    span = {"start": change.start_ms / 1000, "end": change.end_ms / 1000}
    return {"kind": change.kind, **span, "before": turns(change.before), "after": turns(change.after)}
