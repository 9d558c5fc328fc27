"""A recording's transcript."""

from uuid import UUID

from django.http import HttpResponse
from ninja import Field, File, Router, Schema, Status, UploadedFile

from clustering.formats import WRITABLE, shape
from clustering.transcripts import TRANSCRIPT_FORMATS, format_transcript
from diarize_web.api.base import ApiRequest
from diarize_web.api.downloads import attachment, stem_for
from diarize_web.recordings.access import get_recording
from diarize_web.refusals import NotFound
from diarize_web.review import transcripts
from diarize_web.review.labels import find_labels

router = Router(tags=["Transcripts"])


class LineOut(Schema):
    start: float
    end: float
    speaker: str | None = Field(description="Who talks longest during the line. Null if the labels have nobody there.")
    others: list[str] = Field(description="Who else talks during it. A line with any is flagged.")
    text: str


class TranscriptOut(Schema):
    name: str
    labels: str = Field(description="The id of the revision or run whose names these are.")
    labels_title: str
    settled: bool = Field(description="False while a better method is still to come, so that the names may change.")
    lines: list[LineOut]


@router.get("/recordings/{uuid:recording_id}/transcript", response=TranscriptOut)
def show_transcript(request: ApiRequest, recording_id: UUID) -> dict:
    recording = get_recording(request.user, recording_id)
    transcript = transcripts.get_transcript(request.user, recording)
    labels, settled = transcripts.labels_so_far(request.user, recording)
    lines = [LineOut(**line.as_json()) for line in transcripts.named_lines(transcript, labels.diarization)]
    return {
        "name": transcript.name,
        "labels": labels.key,
        "labels_title": labels.title,
        "settled": settled,
        "lines": lines,
    }


@router.post("/recordings/{uuid:recording_id}/transcript", response={201: TranscriptOut})
def add_transcript(request: ApiRequest, recording_id: UUID, file: File[UploadedFile]) -> Status:
    """Add or replace it, from WebVTT or SRT."""
    transcripts.set_transcript(request.user, get_recording(request.user, recording_id), file)
    return Status(201, show_transcript(request, recording_id))


@router.delete("/recordings/{uuid:recording_id}/transcript", response={204: None})
def remove_transcript(request: ApiRequest, recording_id: UUID) -> Status:
    transcripts.remove_transcript(request.user, get_recording(request.user, recording_id))
    return Status(204, None)


@router.get("/recordings/{uuid:recording_id}/transcript.{extension}")
def download_transcript(
    request: ApiRequest, recording_id: UUID, extension: str, of: str = "current", anonymous: bool = False
) -> HttpResponse:
    """As txt ("Name: words"), vtt, srt, csv or json; 409 until the labels are settled.

    `of` chooses other labels, as for `labels.EXT`. `anonymous` replaces the speakers' names, but not names they say.
    """
    recording = get_recording(request.user, recording_id)
    transcript = transcripts.get_transcript(request.user, recording)
    extension = extension.lower()
    if extension not in TRANSCRIPT_FORMATS:
        raise NotFound(f"A transcript can be downloaded as {', '.join(TRANSCRIPT_FORMATS)}.")
    speakers = shape(find_labels(request.user, recording, of).diarization, anonymous=anonymous)
    content = format_transcript(transcripts.named_lines(transcript, speakers), extension)
    response = HttpResponse(content, f"{WRITABLE[extension].media_type}; charset=utf-8")
    response["Content-Disposition"] = attachment(f"{stem_for(recording, anonymous)} transcript.{extension}")
    return response
