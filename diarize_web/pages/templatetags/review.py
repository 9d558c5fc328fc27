"""What the review panels show, so that a page includes one with nothing but its `recording`: `{% load review %}`."""

from typing import Any

from django import template
from django.db.models import QuerySet

from diarize_web.pages.templatetags.pages import clock
from diarize_web.recordings.models import Recording
from diarize_web.review import assignment, blind, comments, people
from diarize_web.review.labels import latest_labels
from diarize_web.review.models import Comment, PassState, Review, ReviewState
from diarize_web.runs.ranking import finished_runs
from diarize_web.teams.models import User

register = template.Library()


@register.simple_tag
def review_panel(user: User, recording: Recording) -> dict[str, Any]:
    passes = blind.blind_passes(user, recording).exclude(state=PassState.CANCELLED)
    review = Review.of(recording)
    return {
        "review": review,
        "returns_to": assignment.returns_to(review),
        "latest": latest_labels(recording),
        "decision": recording.decisions.first(),
        "reviewers": assignment.reviewers_of(recording.project),
        "passes": [(one, blind.agreement_of(one), blind.role_to_cancel(user, one)) for one in passes],
        "blind_reviewers": blind.possible_reviewers(user, recording),
        "asked_before": set(recording.blind_passes.values_list("reviewer", flat=True)),
        "starts": [run for run in finished_runs(recording) if not run.on_reference_segments],
    }


@register.simple_tag
def comment_threads(user: User, recording: Recording) -> QuerySet[Comment]:
    return comments.threads(user, recording)


@register.simple_tag
def name_suggestions(user: User, recording: Recording) -> list[tuple[people.Suggestion, int]]:
    """Each with the start of that speaker's longest turn, to listen to."""
    found = people.suggestions(user, recording)
    turns = sorted(latest_labels(recording).diarization, key=lambda turn: turn.duration_ms) if found else []
    longest = {turn.speaker: turn.start_ms for turn in turns}
    return [(suggestion, longest.get(suggestion.speaker, 0)) for suggestion in found]


@register.simple_tag
def queue_length(user: User) -> int:
    return assignment.queue_of(user).length


@register.filter
def state_label(state: str) -> str:
    return ReviewState(state).label


@register.filter
def seconds(ms: int) -> str:
    return f"{ms / 1000:.3f}"


@register.filter
def exact_clock(ms: int) -> str:
    return f"{clock(ms)}.{ms % 1000 // 10:02}"
