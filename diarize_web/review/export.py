"""A recording's review as plain data, for a project's export."""

from typing import Any

from diarize_web.recordings.models import Recording
from diarize_web.review.blind import compared_passes, pass_json
from diarize_web.review.comments import thread_json, threads
from diarize_web.review.history import revisions_of
from diarize_web.review.revisions import revision_json
from diarize_web.review.workflow import review_json
from diarize_web.teams.models import User

ACCOUNTS = {"author", "assignee", "resolved_by", "reviewer"}
FREE_TEXT = {"text", "note", "summary", "started_from", "compared_with"}  # any name may stand in these


def review_record(user: User, recording: Recording, aliases: dict[str, str] | None = None) -> dict[str, Any]:
    """With `aliases`, which it adds to, accounts become R1, R2, ... and all that people wrote is left out."""
    record = {
        **review_json(recording),
        "comments": [thread_json(comment) for comment in threads(user, recording)],
        "revisions": [revision_json(revision) for revision in revisions_of(user, recording)],
        "blind_passes": [pass_json(blind_pass) for blind_pass in compared_passes(user, recording)],
    }
    return record if aliases is None else _without_names(record, aliases)


def _without_names(value: Any, aliases: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_without_names(item, aliases) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: aliases.setdefault(item, f"R{len(aliases) + 1}")
        if key in ACCOUNTS and item
        else _without_names(item, aliases)
        for key, item in value.items()
        if key not in FREE_TEXT
    }
