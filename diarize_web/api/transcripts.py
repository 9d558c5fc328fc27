"""A recording's transcript: its words, their corrections, and files in and out."""

import json
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.gzip import gzip_page
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from ninja.decorators import decorate_view
from pydantic import AfterValidator, model_validator

from clustering.errors import OptionError
from clustering.formats.label_file import MAX_NAME_LENGTH
from clustering.transcription.lines import lines_of
from clustering.transcription.paragraphs import Paragraph
from clustering.transcription.spelling import UNPRINTABLE
from clustering.transcription.words import MAX_WORDS, Word
from clustering.transcription.writing import transcript_format
from diarize_web.api.base import ApiRequest, Body, Page, Paging, page_of
from diarize_web.api.downloads import attachment, audio_name, stem_for
from diarize_web.api.revisions import Seconds, to_ms
from diarize_web.api.waiting import waitable
from diarize_web.recordings.access import get_recording
from diarize_web.refusals import NotFound
from diarize_web.transcripts import corrections, files
from diarize_web.transcripts.models import Correction
from diarize_web.transcripts.reading import Reading, read, read_final
from diarize_web.transcripts.rows import Change, Row, decode_words

router = Router(tags=["Transcripts"])

MOST_CHANGES = 20_000
OF = "`current`, `head`, `reference`, or the id of a run or a revision. Only `current` gives the approved words."


def _storable(text: str) -> str:
    if UNPRINTABLE.search(text):
        raise ValueError("it holds a control character")
    return text


Text = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_storable)]
Origin = tuple[Seconds, Seconds, Text, Literal["heard", "given"] | Annotated[int, Field(ge=0, le=MAX_WORDS)]]
WordRow = Annotated[
    tuple[Seconds, Seconds, Text, Annotated[float, Field(ge=0, le=1)] | None, bool, Origin],
    Field(description="Start, end, text, confidence, whether no space comes before it, and the turn it was said in."),
]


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


class ChangeIn(Body):
    before: list[WordRow] = Field(description="The words to replace, as they were read.")
    after: list[WordRow] | None = None
    text: str | None = Field(None, description="In place of `after`: how they should read. Their times are kept.")

    @model_validator(mode="after")
    def _says_what_comes(self) -> "ChangeIn":
        if (self.after is None) == (self.text is None):
            raise ValueError("give either after or text")
        return self

    def as_rows(self) -> Change:
        before = list(map(_stored, self.before))
        if self.text is not None:
            return corrections.respelt(before, self.text)
        return before, list(map(_stored, self.after or []))


class CorrectionIn(Body):
    changes: list[ChangeIn] = Field(min_length=1, max_length=MOST_CHANGES, description="Made one after another.")
    key: str = Field("", max_length=100, description="Any name for this save. Sending it again saves nothing twice.")


class CorrectionOut(Schema):
    id: UUID
    kind: str = Field(
        description="`edit`, `kept` from a collision, or the `file` or `transcription` that replaced all."
    )
    version: int
    author: str | None
    created_at: datetime
    summary: str


class ChangeOut(Schema):
    before: list[WordRow]
    after: list[WordRow]


class CorrectionDetail(CorrectionOut):
    changes: list[ChangeOut] = Field(description="Without the words that stayed as they were.")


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


@router.get("/recordings/{uuid:recording_id}/transcript/corrections", response=Page[CorrectionOut])
def list_corrections(request: ApiRequest, recording_id: UUID, paging: Query[Paging]) -> dict:
    """Newest first."""
    found = corrections.corrections_of(request.user, get_recording(request.user, recording_id))
    return page_of(found, paging, lambda page: list(map(corrections.correction_json, page)))


@router.post("/recordings/{uuid:recording_id}/transcript/corrections", response={201: CorrectionDetail})
def save_correction(request: ApiRequest, recording_id: UUID, body: CorrectionIn) -> Status:
    """All the changes, or none: 409 if someone has changed the same words.

    The answer then has the indices of the changes that are `clashes`, and this work as the correction `kept`.
    """
    recording = get_recording(request.user, recording_id)
    changes = (change.as_rows() for change in body.changes)
    return Status(201, _detail(corrections.save_correction(request.user, recording, changes, body.key)))


@router.get("/corrections/{uuid:correction_id}", response=CorrectionDetail)
def show_correction(request: ApiRequest, correction_id: UUID) -> dict:
    return _detail(corrections.get_correction(request.user, correction_id))


@router.post("/corrections/{uuid:correction_id}/undo", response={201: CorrectionOut})
def undo_correction(request: ApiRequest, correction_id: UUID) -> Status:
    """Put back the words that it replaced. 409 if they have been changed again since."""
    undone = corrections.undo_correction(request.user, corrections.get_correction(request.user, correction_id))
    return Status(201, corrections.correction_json(undone))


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
    return {**times, "speaker": paragraph.speaker, "aside": paragraph.is_aside, "words": _sent(paragraph.words)}


def _detail(correction: Correction) -> dict[str, Any]:
    changes = [
        {"before": _sent(decode_words(before)), "after": _sent(decode_words(after))}
        for before, after in correction.changes
    ]
    return {**corrections.correction_json(correction), "changes": changes}


def _sent(words: list[Word]) -> list[tuple]:
    origins = {one: (one[0] / 1000, one[1] / 1000, *one[2:]) for one in {word.origin for word in words} if one}
    return [
        (word.start_ms / 1000, word.end_ms / 1000, word.text, word.confidence, word.attached, origins[word.origin])
        for word in words
        if word.origin
    ]


def _stored(word: WordRow) -> Row:
    start, end, text, confidence, attached, origin = word
    return [to_ms(start), to_ms(end), text, confidence, attached, [to_ms(origin[0]), to_ms(origin[1]), *origin[2:]]]
