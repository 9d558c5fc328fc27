"""Sentences, found by their words and speakers."""

from typing import Any
from uuid import UUID

from django.urls import reverse
from ninja import Field, Query, Router, Schema

from diarize_web.api.base import ApiRequest, Paging
from diarize_web.teams.access import get_project
from diarize_web.transcripts.search import search

router = Router(tags=["Transcripts"])


class SearchQuery(Paging):
    q: str = Field("", description='Each word must be in the sentence or its speaker\'s name. "Quotes" keep an order.')
    speaker: str = Field("", description="Only what speakers of this name say.")
    project: UUID | None = None


class HitOut(Schema):
    project: UUID
    recording: UUID
    recording_name: str
    speaker: str | None
    text: str = Field(description="The sentence.")
    start: float = Field(description="When the sentence begins.")
    time: float = Field(description="When the first matching word is said.")
    url: str = Field(description="The recording's page, at that moment.")


class HitsOut(Schema):
    items: list[HitOut]
    more: bool = Field(description="A larger offset gives more.")


@router.get("/search", response=HitsOut)
def search_transcripts(request: ApiRequest, query: Query[SearchQuery]) -> dict[str, Any]:
    """In every project that you may see: the newest recordings first, and each one's sentences in order."""
    project = get_project(request.user, query.project) if query.project else None
    hits, more = search(request.user, query.q, query.speaker, project, query.offset, query.limit)
    items = [
        {
            "project": hit.recording.project_id,
            "recording": hit.recording.id,
            "recording_name": hit.recording.name,
            "speaker": hit.speaker,
            "text": hit.text,
            "start": hit.start_ms / 1000,
            "time": hit.at_seconds,
            "url": request.build_absolute_uri(f"{reverse('recording', args=[hit.recording.id])}#t={hit.at_seconds}"),
        }
        for hit in hits
    ]
    return {"items": items, "more": more}
