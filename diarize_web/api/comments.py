"""Comments on a recording's timeline."""

from datetime import datetime
from uuid import UUID

from django.urls import reverse
from ninja import Query, Router, Schema, Status
from pydantic import Field

from diarize_web.api.base import ApiRequest, Body, Page, Paging, Seconds, page_of, to_ms
from diarize_web.recordings.access import get_recording
from diarize_web.review import comments
from diarize_web.review.models import Comment

router = Router(tags=["Comments"])


class ReplyIn(Body):
    text: str


class CommentIn(ReplyIn):
    start: Seconds
    end: Seconds | None = Field(None, description="Left out for a moment.")


class Resolution(Body):
    resolved: bool


class ReplyOut(Schema):
    id: UUID
    author: str
    created_at: datetime
    text: str


class CommentOut(ReplyOut):
    start: float
    end: float | None
    resolved_by: str | None
    replies: list[ReplyOut]
    link: str = Field(description="Opens the recording's page at this moment.")


@router.get("/recordings/{uuid:recording_id}/comments", response=Page[CommentOut])
def list_comments(request: ApiRequest, recording_id: UUID, paging: Query[Paging], resolved: bool | None = None) -> dict:
    """In the order of their moments."""
    threads = comments.threads(request.user, get_recording(request.user, recording_id))
    if resolved is not None:
        threads = threads.filter(resolved_by__isnull=not resolved)
    return page_of(threads, paging, lambda page: [_thread(request, comment) for comment in page])


@router.post("/recordings/{uuid:recording_id}/comments", response={201: CommentOut})
def add_comment(request: ApiRequest, recording_id: UUID, body: CommentIn) -> Status:
    recording = get_recording(request.user, recording_id)
    end_ms = None if body.end is None else to_ms(body.end)
    comment = comments.add_comment(request.user, recording, body.text, to_ms(body.start), end_ms)
    return Status(201, _thread(request, comment))


@router.post("/comments/{uuid:comment_id}/replies", response={201: ReplyOut})
def add_reply(request: ApiRequest, comment_id: UUID, body: ReplyIn) -> Status:
    reply = comments.add_reply(request.user, comments.get_comment(request.user, comment_id), body.text)
    return Status(201, comments.comment_json(reply))


@router.patch("/comments/{uuid:comment_id}", response=CommentOut)
def resolve_comment(request: ApiRequest, comment_id: UUID, body: Resolution) -> dict:
    """Resolve or reopen its thread."""
    comment = comments.get_comment(request.user, comment_id)
    return _thread(request, comments.resolve_comment(request.user, comment, body.resolved))


@router.delete("/comments/{uuid:comment_id}", response={204: None})
def delete_comment(request: ApiRequest, comment_id: UUID) -> Status:
    """With its replies. For owners, and for its author until someone else has replied."""
    comments.delete_comment(request.user, comments.get_comment(request.user, comment_id))
    return Status(204, None)


def _thread(request: ApiRequest, comment: Comment) -> dict:
    link = request.build_absolute_uri(reverse("recording", args=[comment.recording_id]) + comment.anchor)
    return {**comments.thread_json(comment), "link": link}
