"""A recording's reference labels."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.http import HttpResponse
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile

from clustering.formats import ENCODINGS
from diarize_web.api.base import ApiRequest, Body
from diarize_web.api.downloads import ExportOptions, labels_download
from diarize_web.recordings import references
from diarize_web.recordings.access import get_recording
from diarize_web.recordings.models import Reference

router = Router(tags=["References"])

SCOPE_HELP = (
    "What is scored: `whole`, the recording; `labelled`, from the first turn to the last; "
    "`auto`, all but a long beginning or end that has no turns; `uem`, the regions of its UEM file. "
    "By default, the UEM if the recording has one, and otherwise `auto`."
)
ENCODING_HELP = f"Of label files that are not Unicode: {', '.join(ENCODINGS)}."


class TierOut(Schema):
    name: str
    turns: int
    taken: bool
    reason: str


class ReferenceOut(Schema):
    id: UUID
    name: str
    scope: str
    scored: list[tuple[float, float]] | None = Field(description="The stretches that are scored. Null means all.")
    tiers: list[TierOut]
    encoding: str = Field(description="The code page that it was read in. Empty for Unicode.")
    notes: list[str]
    created_at: datetime

    @staticmethod
    def resolve_scored(reference: Reference) -> Any:
        spans = reference.counted_spans
        return spans and [(start / 1000, end / 1000) for start, end in spans]


class ReferenceOptions(Schema):
    tiers: list[str] = Field([], description="The ELAN or Praat tiers that are speakers. Repeat it for each.")
    scope: str | None = Field(None, description=SCOPE_HELP, json_schema_extra={"enum": list(references.SCOPES)})
    encoding: str | None = Field(None, description=ENCODING_HELP)


class ReferenceChange(Body):
    tiers: list[str] | None = None
    scope: str | None = Field(None, description=SCOPE_HELP)
    encoding: str | None = Field(None, description=ENCODING_HELP)


@router.get("/recordings/{uuid:recording_id}/reference", response=ReferenceOut)
def show_reference(request: ApiRequest, recording_id: UUID) -> Reference:
    return references.get_reference(get_recording(request.user, recording_id))


@router.post("/recordings/{uuid:recording_id}/reference", response={201: ReferenceOut})
def add_reference(
    request: ApiRequest,
    recording_id: UUID,
    file: File[list[UploadedFile]],
    options: Form[ReferenceOptions],
    uem: File[list[UploadedFile] | None] = None,
) -> Status:
    """Add or replace it. The scores follow, without another run. Repeat `file` or `uem` for each track or part."""
    recording = get_recording(request.user, recording_id)
    return Status(201, references.add_reference(request.user, recording, file, uem=uem, **options.model_dump()))


@router.patch("/recordings/{uuid:recording_id}/reference", response=ReferenceOut)
def change_reference(request: ApiRequest, recording_id: UUID, body: ReferenceChange) -> Reference:
    """Read its file in another code page, take other tiers of it, or score another part."""
    recording = get_recording(request.user, recording_id)
    with transaction.atomic():
        if body.encoding is not None:
            references.choose_encoding(request.user, recording, body.encoding)
        if body.tiers is not None:
            references.choose_tiers(request.user, recording, body.tiers)
        if body.scope is not None:
            references.rescope_reference(request.user, recording, body.scope)
    return references.get_reference(recording)


@router.get("/recordings/{uuid:recording_id}/earlier-references", response=list[ReferenceOut])
def list_earlier_references(request: ApiRequest, recording_id: UUID) -> list[Reference]:
    """Those that were replaced, newest first."""
    return list(references.earlier_references(get_recording(request.user, recording_id)))


@router.post(
    "/recordings/{uuid:recording_id}/earlier-references/{uuid:reference_id}/restore", response={201: ReferenceOut}
)
def restore_reference(request: ApiRequest, recording_id: UUID, reference_id: UUID) -> Status:
    recording = get_recording(request.user, recording_id)
    return Status(201, references.restore_reference(request.user, recording, reference_id))


@router.delete("/recordings/{uuid:recording_id}/reference", response={204: None})
def remove_reference(request: ApiRequest, recording_id: UUID) -> Status:
    references.remove_reference(request.user, get_recording(request.user, recording_id))
    return Status(204, None)


@router.get("/recordings/{uuid:recording_id}/reference.{extension}")
def download_reference(
    request: ApiRequest, recording_id: UUID, extension: str, options: Query[ExportOptions]
) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    return labels_download(recording, references.get_reference(recording).diarization, extension, options)
