"""Assignment, approval, the queue, blind passes and comparison."""

from datetime import datetime
from uuid import UUID

from ninja import Query, Router, Schema, Status
from pydantic import Field

from diarize_web.api.base import ApiRequest, Body
from diarize_web.recordings.access import get_audible_recording, get_recording, get_recordings
from diarize_web.review import assignment, blind, workflow
from diarize_web.review.comparison import Compared, compare_labels
from diarize_web.review.labels import Labels
from diarize_web.review.models import BlindPass
from diarize_web.teams.access import get_project

router = Router(tags=["Review"])


class Assignment(Body):
    assignee: str | None = Field(description="A username, or null for nobody.")


class Assignments(Assignment):
    recordings: list[UUID] = Field(max_length=10_000)


class Note(Body):
    note: str = ""


class ChangeRequest(Note):
    revision: UUID | None = Field(None, description="The one that was checked. 409 if it is no longer the latest.")


class Approval(Note):
    revision: UUID | None = Field(description="The latest revision, or null to approve the best run as it is.")
    run: UUID | None = Field(None, description="With no revision: the `run` of the labels.json that was checked.")
    words: int | None = Field(None, description="The `version` of the transcript that was checked, or 0 for none.")


class PassIn(Body):
    reviewer: str
    start: UUID | None = Field(None, description="The run to correct. Left out, the pass starts from nothing.")


class DecisionOut(Schema):
    verdict: str
    revision: UUID | None
    author: str
    created_at: datetime
    note: str


class ReviewOut(Schema):
    state: str | None = Field(description="`to_review`, `in_review`, `approved` or `changes_requested`.")
    assignee: str | None
    head: UUID | None
    approved: UUID | None
    newer_edits: bool = Field(description="The latest revision, or the transcript, is newer than the approved one.")
    decisions: list[DecisionOut]


class Waiting(Schema):
    id: UUID
    name: str
    project_id: UUID
    review_state: str | None = None


class QueueOut(Schema):
    assigned: list[Waiting]
    blind_passes: list[Waiting]
    to_assign: list[Waiting] = Field(description="They wait for review, but nobody has them.")
    to_decide: list[Waiting]


class Side(Schema):
    key: str
    title: str
    started_from: str | None


class Difference(Schema):
    start: float
    end: float
    kind: str = Field(description="`missed` is only in the first, `false_alarm` only in the second, or `confusion`.")


class ComparisonOut(Schema):
    first: Side
    second: Side
    agreement: float | None = Field(description="Percent of the speaking time that both give to the same speaker.")
    same_start: bool = Field(description="Both corrected the same labels, which inflates their agreement.")
    caveat: str | None = Field(description="If one is a blind pass, why the two may not be independent.")
    scores: dict[str, float | None] = Field(description="Of the second, with the first taken as the truth.")
    speakers: dict[str, str] = Field(description="Each of the second's speakers, and their match in the first.")
    differences: list[Difference]


class PassOut(Schema):
    id: UUID
    reviewer: str
    state: str = Field(description="`open`, `finished` or `cancelled`.")
    started_from: str | None
    created_at: datetime
    revision: UUID | None = Field(description="Its labels, once others may see them.")
    caveat: str | None = Field(description="Why the two sides were not made without sight of each other.")
    comparison: ComparisonOut | None = Field(description="With the other labels. Once it is there, it never changes.")


class ComparisonQuery(Schema):
    first: str = Field(description="`reference`, `current`, `head`, or the id of a run or a revision.")
    second: str
    collar: float = 0


@router.get("/recordings/{uuid:recording_id}/review", response=ReviewOut)
def show_review(request: ApiRequest, recording_id: UUID) -> dict:
    return workflow.review_json(get_recording(request.user, recording_id))


@router.post("/recordings/{uuid:recording_id}/review/assign", response=ReviewOut)
def assign_recording(request: ApiRequest, recording_id: UUID, body: Assignment) -> dict:
    recording = get_recording(request.user, recording_id)
    assignment.assign_by_name(request.user, recording.project, [recording], body.assignee)
    return workflow.review_json(recording)


@router.post("/projects/{uuid:project_id}/assignments", response={204: None})
def assign_recordings(request: ApiRequest, project_id: UUID, body: Assignments) -> Status:
    """All of them or, if one cannot be, none."""
    project = get_project(request.user, project_id)
    recordings = get_recordings(request.user, project, body.recordings)
    assignment.assign_by_name(request.user, project, recordings, body.assignee)
    return Status(204, None)


@router.post("/recordings/{uuid:recording_id}/review/start", response=ReviewOut)
def start_review(request: ApiRequest, recording_id: UUID) -> dict:
    """Saving a revision does this too. 409 if the labels are approved."""
    recording = get_recording(request.user, recording_id)
    workflow.start_review(request.user, recording)
    return workflow.review_json(recording)


@router.post("/recordings/{uuid:recording_id}/review/approve", response=ReviewOut)
def approve(request: ApiRequest, recording_id: UUID, body: Approval) -> dict:
    """409 if `revision` or `words` is not the latest, or `run` is no longer the best."""
    recording = get_recording(request.user, recording_id)
    workflow.approve(request.user, recording, body.revision, body.note, body.run, body.words)
    return workflow.review_json(recording)


@router.post("/recordings/{uuid:recording_id}/review/request-changes", response=ReviewOut)
def request_changes(request: ApiRequest, recording_id: UUID, body: ChangeRequest) -> dict:
    recording = get_recording(request.user, recording_id)
    workflow.request_changes(request.user, recording, body.note, body.revision)
    return workflow.review_json(recording)


@router.get("/queue", response=QueueOut)
def show_queue(request: ApiRequest) -> dict:
    """The recordings that wait for you, oldest first."""
    queue = assignment.queue_of(request.user)
    return {
        "assigned": workflow.with_review(queue.assigned),
        "blind_passes": [blind_pass.recording for blind_pass in queue.blind_passes],
        "to_assign": workflow.with_review(queue.to_assign),
        "to_decide": workflow.with_review(queue.to_decide),
    }


@router.get("/recordings/{uuid:recording_id}/comparison", response=ComparisonOut)
def compare(request: ApiRequest, recording_id: UUID, query: Query[ComparisonQuery]) -> dict:
    """Any two of the reference, the runs and the revisions."""
    recording = get_recording(request.user, recording_id)
    return _comparison(compare_labels(request.user, recording, query.first, query.second, query.collar))


@router.get("/recordings/{uuid:recording_id}/blind-passes", response=list[PassOut])
def list_blind_passes(request: ApiRequest, recording_id: UUID) -> list[dict]:
    recording = get_audible_recording(request.user, recording_id)
    return [_pass(one) for one in blind.blind_passes(request.user, recording)]


@router.post("/recordings/{uuid:recording_id}/blind-passes", response={201: PassOut})
def ask_blind_pass(request: ApiRequest, recording_id: UUID, body: PassIn) -> Status:
    """Until they finish, that reviewer gets only the audio, and their own work from labels.json and revisions."""
    recording = get_recording(request.user, recording_id)
    reviewer = assignment.reviewer_named(request.user, recording.project, body.reviewer)
    return Status(201, _pass(blind.ask_blind_pass(request.user, recording, reviewer, body.start)))


@router.post("/recordings/{uuid:recording_id}/blind-pass/finish", response=PassOut)
def finish_blind_pass(request: ApiRequest, recording_id: UUID) -> dict:
    """Your own. It cannot be opened again."""
    return _pass(blind.finish_blind_pass(request.user, get_audible_recording(request.user, recording_id)))


@router.post("/recordings/{uuid:recording_id}/blind-passes/compare", response=list[PassOut])
def compare_blind_passes(request: ApiRequest, recording_id: UUID) -> list[dict]:
    """Compare the passes that finished first with the latest revision, or else the reference, and show them to all."""
    blind.compare_now(request.user, get_recording(request.user, recording_id))
    return list_blind_passes(request, recording_id)


@router.post("/blind-passes/{uuid:pass_id}/cancel", response=PassOut)
def cancel_blind_pass(request: ApiRequest, pass_id: UUID) -> dict:
    blind_pass = blind.get_blind_pass(request.user, pass_id)
    blind.cancel_blind_pass(request.user, blind_pass)
    return _pass(blind_pass)


def _pass(blind_pass: BlindPass) -> dict:
    compared = blind.agreement_of(blind_pass)
    return {**blind.pass_json(blind_pass), "comparison": compared and _comparison(compared)}


def _comparison(compared: Compared) -> dict:
    def side(labels: Labels) -> dict:
        origin = labels.revision and labels.revision.origin
        return {"key": labels.key, "title": labels.title, "started_from": origin or None}

    errors = compared.result.errors()
    return {
        "first": side(compared.first),
        "second": side(compared.second),
        "agreement": compared.agreement,
        "same_start": compared.same_start,
        "caveat": compared.caveat,
        "scores": compared.result.scores.as_dict(),
        "speakers": compared.result.mapping,
        "differences": [{"start": one.start_ms / 1000, "end": one.end_ms / 1000, "kind": one.kind} for one in errors],
    }
