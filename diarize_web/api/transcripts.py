"""A recording's transcript: its words, and files in and out."""

import json
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.gzip import gzip_page
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from ninja.decorators import decorate_view

from clustering.errors import OptionError
from clustering.transcription.lines import lines_of
from clustering.transcription.paragraphs import Paragraph
from clustering.transcription.writing import transcript_format
from diarize_web.api.base import ApiRequest
from diarize_web.api.downloads import attachment, audio_name, stem_for
from diarize_web.api.waiting import waitable
from diarize_web.api.word_rows import WordRow, sent_rows
from diarize_web.recordings.access import get_recording
from diarize_web.refusals import NotFound
from diarize_web.transcripts import files
from diarize_web.transcripts.reading import Reading, read, read_final

router = Router(tags=["Transcripts"])

OF = "`current`, `head`, `reference`, or the id of a run or a revision. Only `current` gives the approved words."


class About(Schema):
    name: str = Field(description="Of the file that it came from, or the model that heard it.")
    language: str | None
    notes: list[str]
    version: int = Field(description="Raised by every change to the words.")
    complete: bool = Field(description="False while only a part of the recording has been transcribed.")
    approved: bool = Field(description="These are the words that were approved.")
    labels: str = Field(description="The id of the revision or run whose names these are.")
    labels_title: str
    settled: bool = Field(description="False while a better method is still to come, so that the names may change.")


class LineOut(Schema):
    start: float
    end: float
    speaker: str | None = Field(description="Null if the labels have nobody there.")
    others: list[str] = Field(description="Who else talks during it. A line with any is flagged.")
    text: str


class TranscriptOut(About):
    lines: list[LineOut]


class ParagraphOut(Schema):
    start: float
    end: float
    speaker: str | None
    aside: bool = Field(description="A short remark while the speaker of an earlier paragraph goes on.")
    words: list[WordRow]


class WordsOut(About):
    paragraphs: list[ParagraphOut]


class WordsQuery(Schema):
    of: str = Field("current", description=OF)
    start: float = Field(0, ge=0, description="Only the paragraphs that reach this time.")
    end: float | None = Field(None, ge=0, description="Only those that have begun by this time.")


class FileIn(Schema):
    encoding: str | None = Field(None, description="The code page of captions that are not Unicode.")
    replace_corrections: bool = Field(False, description="Without it, 409 if people have corrected the words.")


def _require_final(request: ApiRequest, recording_id: UUID, **_: Any) -> None:
    read_final(request.user, get_recording(request.user, recording_id))


@router.get("/recordings/{uuid:recording_id}/transcript", response=TranscriptOut)
@waitable(_require_final)
def show_transcript(request: ApiRequest, recording_id: UUID, of: str = "current") -> HttpResponse:
    """A line is a caption, where the words came from captions, and otherwise a paragraph."""
    return _lines(read(request.user, get_recording(request.user, recording_id), of))


@router.post("/recordings/{uuid:recording_id}/transcript", response={201: TranscriptOut})
def add_transcript(
    request: ApiRequest, recording_id: UUID, file: File[list[UploadedFile]], form: Form[FileIn]
) -> HttpResponse:
    """Add or replace it, from WebVTT, SRT, or Whisper's or WhisperX's JSON. Each part or track may have a `file`."""
    recording = get_recording(request.user, recording_id)
    files.set_transcript(request.user, recording, file, form.encoding or None, form.replace_corrections)
    reading = read(request.user, recording)
    return _lines(read(request.user, recording, "head") if reading.approved else reading, 201)


@router.delete("/recordings/{uuid:recording_id}/transcript", response={204: None})
def remove_transcript(request: ApiRequest, recording_id: UUID) -> Status:
    """With its history."""
    files.remove_transcript(request.user, get_recording(request.user, recording_id))
    return Status(204, None)


@router.get("/recordings/{uuid:recording_id}/transcript.{extension}")
@waitable()
def download_transcript(
    request: ApiRequest,
    recording_id: UUID,
    extension: str,
    of: str = "current",
    anonymous: bool = False,
    partial: bool = False,
) -> HttpResponse:
    """As txt, timed, docx, vtt, srt, csv, json, seglst, eaf, TextGrid, maxqda, nvivo or atlasti.

    409 until the labels are settled and, unless `partial` is true, until it is all transcribed. `of` chooses other
    labels, as for `labels.EXT`. `anonymous` replaces the speakers' names, but not names they say.
    """
    recording = get_recording(request.user, recording_id)
    try:
        known = transcript_format(extension)
    except OptionError as error:
        raise NotFound(str(error)) from error
    stem = stem_for(recording, anonymous)
    document = read_final(request.user, recording, of, partial).document(stem, audio_name(recording))
    content = (document.anonymous() if anonymous else document).write(known.extension)
    response = HttpResponse(content, known.media_type + ("" if known.extension == "docx" else "; charset=utf-8"))
    response["Content-Disposition"] = attachment(f"{stem} transcript.{known.extension}")
    return response


@router.get("/recordings/{uuid:recording_id}/transcript/words", response=WordsOut)
@decorate_view(gzip_page)
@waitable(_require_final)
def show_words(request: ApiRequest, recording_id: UUID, query: Query[WordsQuery]) -> HttpResponse:
    """Every word with its times, in paragraphs."""
    reading = read(request.user, get_recording(request.user, recording_id), query.of)
    paragraphs = [
        _paragraph_json(paragraph)
        for paragraph in reading.paragraphs
        if paragraph.end_ms >= 1000 * query.start and (query.end is None or paragraph.start_ms <= 1000 * query.end)
    ]
    return _unchecked({**_about(reading), "paragraphs": paragraphs})


def _unchecked(content: dict[str, Any], status: int = 200) -> HttpResponse:
    """Checking 40,000 words against the schema would take longer than making them."""
    return HttpResponse(json.dumps(content, ensure_ascii=False, separators=(",", ":")), "application/json", status)


def _about(reading: Reading) -> dict[str, Any]:
    transcript = reading.transcript
    return {
        "name": transcript.name,
        "language": transcript.language or None,
        "notes": transcript.notes,
        "version": transcript.version,
        "complete": transcript.is_complete,
        "approved": reading.approved,
        "labels": reading.labels.key,
        "labels_title": reading.labels.title,
        "settled": reading.settled,
    }


def _lines(reading: Reading, status: int = 200) -> HttpResponse:
    lines = lines_of(reading.paragraphs, reading.labels.diarization)
    return _unchecked({**_about(reading), "lines": [line.as_json() for line in lines]}, status)


def _paragraph_json(paragraph: Paragraph) -> dict[str, Any]:
    times = {"start": paragraph.start_ms / 1000, "end": paragraph.end_ms / 1000}
    return {**times, "speaker": paragraph.speaker, "aside": paragraph.is_aside, "words": sent_rows(paragraph.words)}
