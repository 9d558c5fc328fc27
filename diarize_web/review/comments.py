"""Comments pinned to a moment or a span, and their replies."""

from typing import Any
from uuid import UUID

from django.db.models import Prefetch, QuerySet

from clustering.formats.coverage import fits
from diarize_web.recordings.access import require_reviewer
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Invalid, NotFound
from diarize_web.review.models import Comment
from diarize_web.review.validation import clean_text
from diarize_web.teams.access import require_role, role_to_remove
from diarize_web.teams.models import User

EMPTY = "Write something first."


def threads(user: User, recording: Recording) -> QuerySet[Comment]:
    """In the order of their moments, each with its `replies`."""
    replies = Prefetch("replies", Comment.objects.select_related("author"))
    first_comments = _visible_to(user).filter(recording=recording, reply_to=None)
    return first_comments.select_related("author", "resolved_by").prefetch_related(replies)


def get_comment(user: User, comment_id: UUID) -> Comment:
    comment = _visible_to(user).filter(id=comment_id).first()
    if comment is None:
        raise NotFound("There is no such comment.")
    return comment


def add_comment(user: User, recording: Recording, text: str, start_ms: int, end_ms: int | None = None) -> Comment:
    require_reviewer(user, recording)
    if end_ms is not None and end_ms < start_ms:
        raise Invalid("A comment's span cannot end before it starts.")
    if start_ms < 0 or not fits(end_ms or start_ms, recording.duration_ms):
        raise Invalid(f"A comment must lie within the recording, which is {recording.duration_ms / 1000} s long.")
    end_ms = None if end_ms == start_ms else end_ms
    return recording.comments.create(author=user, text=clean_text(text, EMPTY), start_ms=start_ms, end_ms=end_ms)


def add_reply(user: User, comment: Comment, text: str) -> Comment:
    require_reviewer(user, comment.recording)
    thread = comment.reply_to or comment
    place = {"recording": thread.recording, "start_ms": thread.start_ms, "end_ms": thread.end_ms}
    return thread.replies.create(author=user, text=clean_text(text, EMPTY), **place)


def resolve_comment(user: User, comment: Comment, resolved: bool = True) -> Comment:
    """Resolve or reopen a comment's whole thread."""
    require_reviewer(user, comment.recording)
    thread = comment.reply_to or comment
    thread.resolved_by = user if resolved else None
    thread.save(update_fields=["resolved_by"])
    return thread


def delete_comment(user: User, comment: Comment) -> None:
    """Its replies go with it, so once others have replied only an owner may."""
    require_reviewer(user, comment.recording)
    require_role(user, comment.recording.project, role_to_remove(user, comment.sole_author_id))
    comment.delete()


def comment_json(comment: Comment) -> dict[str, Any]:
    return {"id": comment.id, "author": comment.author.username, "created_at": comment.created_at, "text": comment.text}


def thread_json(comment: Comment) -> dict[str, Any]:
    return {
        **comment_json(comment),
        "start": comment.start_ms / 1000,
        "end": comment.end_ms and comment.end_ms / 1000,
        "resolved_by": comment.resolved_by and comment.resolved_by.username,
        "replies": [comment_json(reply) for reply in comment.replies.all()],
    }


def _visible_to(user: User) -> QuerySet[Comment]:
    return Comment.objects.filter(recording__in=Recording.objects.visible_to(user))
