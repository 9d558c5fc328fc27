"""Correcting a transcript's words, and the history of that."""

from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Field, Query, Router, Schema, Status
from pydantic import model_validator

from diarize_web.api.base import ApiRequest, Body, Page, Paging, page_of
from diarize_web.api.waiting import Changes
from diarize_web.api.word_rows import WordRow, sent_rows, stored_row
from diarize_web.recordings.access import get_recording
from diarize_web.transcripts import corrections
from diarize_web.transcripts.models import Correction
from diarize_web.transcripts.rows import Change, decode_words

router = Router(tags=["Transcripts"])

MOST_CHANGES = 20_000


class WordChangeIn(Body):
    before: list[WordRow] = Field(description="The words to replace, as they were read.")
    after: list[WordRow] | None = None
    text: str | None = Field(None, description="In place of `after`: how they should read. Their times are kept.")

    @model_validator(mode="after")
    def _says_what_comes(self) -> "WordChangeIn":
        if (self.after is None) == (self.text is None):
            raise ValueError("give either after or text")
        return self

    def as_rows(self) -> Change:
        before = list(map(stored_row, self.before))
        if self.text is not None:
            return corrections.respelt(before, self.text)
        return before, list(map(stored_row, self.after or []))


class CorrectionIn(Body):
    changes: list[WordChangeIn] = Field(min_length=1, max_length=MOST_CHANGES, description="Made one after another.")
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


class WordChangeOut(Schema):
    before: list[WordRow]
    after: list[WordRow]


class CorrectionDetail(CorrectionOut):
    changes: list[WordChangeOut] = Field(description="Without the words that stayed as they were.")


@router.get("/recordings/{uuid:recording_id}/transcript/corrections", response=Page[CorrectionOut])
def list_corrections(request: ApiRequest, recording_id: UUID, paging: Query[Paging], changes: Query[Changes]) -> dict:
    """Newest first."""
    found = corrections.corrections_of(request.user, get_recording(request.user, recording_id))
    if changes.changed_since:
        found = found.filter(created_at__gt=changes.changed_since)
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


def _detail(correction: Correction) -> dict[str, Any]:
    changes = [
        {"before": sent_rows(decode_words(before)), "after": sent_rows(decode_words(after))}
        for before, after in correction.changes
    ]
    return {**corrections.correction_json(correction), "changes": changes}
