"""Recordings: uploading, finding, changing and deleting them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import Json

from diarize_web.api.base import ApiRequest, Body, Page, Paging, page_of
from diarize_web.api.projects import project_called
from diarize_web.api.references import ReferenceOptions, ReferenceOut
from diarize_web.api.runs import USUAL, RunOut, Scoring, describe_runs, listed
from diarize_web.api.waiting import Changes, waitable
from diarize_web.folding import fold
from diarize_web.jobs.models import State
from diarize_web.operations.uploading import PartlyRefused, upload_recording
from diarize_web.recordings import deletion, uploads
from diarize_web.recordings.access import get_recording
from diarize_web.recordings.changes import rename_recording
from diarize_web.recordings.intake import duplicate_of
from diarize_web.recordings.models import Recording, Reference
from diarize_web.review.models import ReviewState
from diarize_web.review.workflow import with_review
from diarize_web.runs.choices import parse_methods
from diarize_web.runs.lifecycle import choose_channels
from diarize_web.runs.models import Run
from diarize_web.runs.states import RecordingState, require_done, with_state
from diarize_web.transcripts.transcribing import Hints, with_transcript

router = Router(tags=["Recordings"])


class FileOut(Schema):
    name: str
    size: int


class ChannelsOut(Schema):
    names: list[str] = Field(description="Of every channel of every track. The first is number 1.")
    chosen: list[int] = Field(description="Empty means all.")
    kind: str
    description: str


class RecordingOut(Schema):
    id: UUID
    project: UUID
    name: str
    state: RecordingState = Field(description="Of its runs and its playback copy together.")
    duration: float
    created_at: datetime
    changed_at: datetime = Field(description="When it, its runs, labels, review or transcript last changed.")
    uploaded_by: str | None
    files: list[FileOut] = Field(description="Empty once the audio has been deleted.")
    playable: bool
    channels: ChannelsOut
    notes: list[str]
    reference: ReferenceOut | None
    runs: list[RunOut]
    words: int | None = Field(description="How many its transcript has, if it has one.")
    transcription: State | None = Field(description="The state of its transcription, if one was asked for.")
    review_state: str
    assignee: str | None
    newer_edits: bool = Field(description="There are edits newer than the approved ones.")


class Duplicate(Schema):
    id: UUID
    name: str


class UploadedOut(RecordingOut):
    duplicate_of: Duplicate | None = Field(description="An earlier recording of the very same files.")


class NewRecording(ReferenceOptions):
    upload: list[UUID] = Field([], description="A finished resumable upload, in place of `file`.")
    project: str = Field("", description="Its id or its name. By default, your personal project.")
    name: str = ""
    simultaneous: bool = Field(False, description="Several files are tracks that sound together, not parts.")
    channels: str = Field("", pattern=r"^([0-9]{1,4}(, ?[0-9]{1,4})*)?$", description="Such as `1,3`. By default, all.")
    methods: str = Field("", description="Comma-separated, or `none`. By default, the project's.")
    options: Json[dict[str, dict[str, Any]]] | None = Field(None, description='Such as `{"hmm": {"speakers": 3}}`.')
    speakers: int | None = Field(None, description="For every method.")
    on_reference_segments: bool = False
    with_reference_count: bool = Field(False, description="Take the number of speakers from the reference.")
    transcribe: bool = False
    language: str = Field("", description="For `transcribe`: a code such as `en`. By default, it is found.")
    terms: str = Field("", description="For `transcribe`: names and terms to spell right, comma-separated.")


class RecordingFilter(Changes):
    project: UUID | None = None
    search: str = Field("", max_length=255, description="A part of the name.")
    state: RecordingState | None = None
    run_state: State | None = Field(None, description="It has a run in this state.")
    has_reference: bool | None = None
    review_state: ReviewState | Literal[""] | None = Field(None, description="Empty: its review has not begun.")
    assignee: str | None = None


class RecordingChange(Body):
    name: str | None = None
    channels: list[int] | None = Field(None, description="Each method is run again on these. Empty means all.")


@router.post("/recordings", response={201: UploadedOut})
def upload(
    request: ApiRequest,
    form: Form[NewRecording],
    file: File[list[UploadedFile] | None] = None,
    reference: File[list[UploadedFile] | None] = None,
    uem: File[list[UploadedFile] | None] = None,
    transcript: File[list[UploadedFile] | None] = None,
) -> Status:
    """Repeat `file` for a recording in several parts or tracks, and `reference`, `uem` and `transcript` likewise.

    If the reference or the `transcript` cannot be used, the answer is 422, but the recording is kept: `recording` in
    the error is its id.
    """
    user = request.user
    project = project_called(user, form.project) if form.project else user.personal_project
    with uploads.taking(user, form.upload, taken_despite=PartlyRefused) as resumed:
        recording = upload_recording(
            user,
            project,
            [*(file or []), *resumed],
            methods=parse_methods(form.methods),
            options=form.options,
            speakers=form.speakers,
            on_reference_segments=form.on_reference_segments,
            with_reference_count=form.with_reference_count,
            reference=reference,
            reference_options={"tiers": form.tiers, "scope": form.scope, "uem": uem},
            transcript=transcript,
            transcribe=form.transcribe,
            hints=Hints.checked(form.language, form.terms),
            encoding=form.encoding or None,
            name=form.name,
            simultaneous=form.simultaneous,
            channels=[int(number) for number in form.channels.split(",") if number],
        )
    return Status(201, {**_afresh(recording), "duplicate_of": duplicate_of(user, recording)})


@router.get("/recordings", response=Page[RecordingOut])
def list_recordings(request: ApiRequest, paging: Query[Paging], wanted: Query[RecordingFilter]) -> dict:
    """Newest first."""
    conditions = {
        "project": wanted.project,
        "folded_name__contains": fold(wanted.search),
        "state": wanted.state,
        "changed_at__gt": wanted.changed_since,
        "id__in": wanted.run_state and Run.objects.filter(state=wanted.run_state).values("recording"),
        "has_reference": wanted.has_reference,
        "review_state": wanted.review_state,
        "assignee_name": wanted.assignee,
    }
    recordings = in_full(Recording.objects.visible_to(request.user))
    recordings = recordings.alias(has_reference=Exists(Reference.objects.filter(recording=OuterRef("id"))))
    recordings = recordings.filter(**{name: value for name, value in conditions.items() if value is not None})
    return page_of(recordings, paging, describe_recordings)


@router.get("/recordings/{uuid:recording_id}", response=RecordingOut)
@waitable(lambda request, recording_id, **_: require_done(get_recording(request.user, recording_id)))
def show_recording(request: ApiRequest, recording_id: UUID, scoring: Query[Scoring]) -> dict[str, Any]:
    """With its runs, and their states and scores."""
    return _afresh(get_recording(request.user, recording_id), scoring)


@router.patch("/recordings/{uuid:recording_id}", response=RecordingOut)
def change_recording(request: ApiRequest, recording_id: UUID, body: RecordingChange) -> dict[str, Any]:
    recording = get_recording(request.user, recording_id)
    with transaction.atomic():
        if body.name is not None:
            rename_recording(request.user, recording, body.name)
        if body.channels is not None:
            choose_channels(request.user, recording, body.channels)
    return _afresh(recording)


@router.delete("/recordings/{uuid:recording_id}", response={204: None})
def delete_recording(request: ApiRequest, recording_id: UUID) -> Status:
    """With all its files, runs, revisions and comments."""
    deletion.delete_recording(request.user, get_recording(request.user, recording_id))
    return Status(204, None)


def in_full(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    """With all that `describe_recordings` needs, in a fixed number of queries."""
    newest = Prefetch("references", Reference.objects.defer("turns")[:1], to_attr="newest_reference")
    annotated = with_transcript(with_state(with_review(recordings)))
    return annotated.select_related("uploaded_by").prefetch_related("originals", newest)


def describe_recordings(recordings: Sequence[Any], scoring: Scoring = USUAL) -> list[dict[str, Any]]:
    runs = defaultdict(list)
    for run in describe_runs(list(listed(Run.objects.filter(recording__in=recordings))), scoring):
        runs[run["recording"]].append(run)
    return [
        {
            "id": recording.id,
            "project": recording.project_id,
            "name": recording.name,
            "state": recording.state,
            "duration": recording.duration_ms / 1000,
            "created_at": recording.created_at,
            "changed_at": recording.changed_at,
            "uploaded_by": recording.uploaded_by and recording.uploaded_by.username,
            "files": list(recording.originals.all()),
            "playable": recording.is_playable,
            "channels": {
                "names": recording.channel_names,
                "chosen": recording.chosen_channels,
                "kind": recording.channels_kind,
                "description": recording.channels_description,
            },
            "notes": recording.notes,
            "reference": next(iter(recording.newest_reference), None),
            "runs": runs[recording.id],
            "words": recording.word_count,
            "transcription": recording.transcription_state,
            "review_state": recording.review_state,
            "assignee": recording.assignee_name,
            "newer_edits": recording.has_newer_edits,
        }
        for recording in recordings
    ]


def _afresh(recording: Recording, scoring: Scoring = USUAL) -> dict[str, Any]:
    return describe_recordings([get_object_or_404(in_full(Recording.objects.all()), id=recording.id)], scoring)[0]
