"""Approving labels or sending them back, and where each recording's review stands."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Case, Count, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from diarize_web.recordings.access import require_reviewer
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict
from diarize_web.review.assignment import returns_to
from diarize_web.review.blind import compare_waiting_passes
from diarize_web.review.labels import current_labels
from diarize_web.review.models import Comment, Decision, Review, ReviewState
from diarize_web.review.revisions import require_head, save_revision
from diarize_web.review.signals import approving, reinstating
from diarize_web.review.validation import clean_text
from diarize_web.teams.models import User


@transaction.atomic
def start_review(user: User, recording: Recording) -> None:
    """Saving a revision does this too."""
    require_reviewer(user, recording)
    review = Review.locked(recording)
    if review.state == ReviewState.APPROVED:
        raise Conflict("These labels have been approved meanwhile. To change them all the same, press Correct.")
    review.state, review.assignee = ReviewState.IN_REVIEW, review.assignee or user
    review.save()


@transaction.atomic
def approve(
    user: User,
    recording: Recording,
    seen: UUID | None,
    note: str = "",
    seen_run: UUID | None = None,
    seen_words: int | None = None,
) -> None:
    """`seen` must be the latest revision. With none, the best run is saved as one, so that no new run replaces it.

    `seen_run`, if it is given, must then be that run. Likewise `seen_words` must be the transcript's version.
    """
    require_reviewer(user, recording)
    review = Review.locked(recording)
    require_head(review, seen)
    if review.head is None:
        labels = current_labels(user, recording)
        if seen_run and labels.key != str(seen_run):
            raise Conflict(
                f"Nothing was approved: since you looked, another run ({labels.title}) has become the current labels. "
                "Check it, then approve again."
            )
        accepted = f"Accepted {labels.title} as it was"
        review.head = save_revision(user, recording, labels.diarization, None, started_from=labels.key, note=accepted)
    review.approved = review.head
    approving.send(Review, review=review, seen_words=seen_words)
    _decide(user, review, ReviewState.APPROVED, clean_text(note), review.approved_words)


@transaction.atomic
def request_changes(user: User, recording: Recording, note: str = "", seen: UUID | None = None) -> None:
    """Send the latest labels back to their assignee, or else their author, and withdraw any approval of them.

    `seen`, if it is given, must be the latest revision.
    """
    require_reviewer(user, recording)
    review = Review.locked(recording)
    if seen:
        require_head(review, seen)
    words = 0 if review.newer_words else review.approved_words
    if not review.has_newer_edits:
        earlier = _earlier_approval(review)
        review.approved, review.approved_words = (earlier.revision, earlier.words) if earlier else (None, None)
        reinstating.send(Review, review=review)
    review.assignee = returns_to(review)
    _decide(user, review, ReviewState.CHANGES_REQUESTED, clean_text(note), words)


def _earlier_approval(review: Review) -> Decision | None:
    """The last that differs, in its turns or its words, from the latest and from whatever was sent back since."""
    rejected = [(review.head.diarization, review.approved_words)] if review.head else []
    for decision in review.recording.decisions.exclude(revision=None).select_related("revision"):
        assert decision.revision
        turns, words = decision.revision.diarization, decision.words
        if decision.verdict != ReviewState.APPROVED:
            rejected.append((turns, words))
        elif all(turns != bad_turns or (words and bad_words not in (None, words)) for bad_turns, bad_words in rejected):
            return decision
    return None


def _decide(user: User, review: Review, verdict: ReviewState, note: str, words: int | None) -> None:
    decision = {"revision": review.head, "words": words, "verdict": verdict, "note": note, "author": user}
    decisions = review.recording.decisions
    is_repeat = review.state == verdict and decisions.filter(id__in=decisions.values("id")[:1], **decision).exists()
    review.state, review.approver = verdict, user
    review.save()
    if not is_repeat:
        decisions.create(**decision)
    if review.head:
        compare_waiting_passes(review)


def review_json(recording: Recording) -> dict[str, Any]:
    review = Review.of(recording)
    decisions = recording.decisions.values_list("verdict", "revision", "author__username", "created_at", "note")
    return {
        "state": review.state or None,
        "assignee": review.assignee and review.assignee.username,
        "head": review.head_id,
        "approved": review.approved_id,
        "newer_edits": review.has_newer_edits,
        "decisions": [
            dict(zip(("verdict", "revision", "author", "created_at", "note"), row, strict=True)) for row in decisions
        ],
    }


def with_review(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    """Add what a list shows of each review, with no further query."""
    unresolved = Comment.objects.filter(recording=OuterRef("pk"), reply_to=None, resolved_by=None)
    newer = Q(review__approved__isnull=False) & (~Q(review__approved=F("review__head")) | Q(review__newer_words=True))
    return recordings.annotate(
        review_state=Coalesce("review__state", Value("")),
        assignee_name=F("review__assignee__username"),
        has_newer_edits=Case(When(newer, then=True), default=False),
        revision_speakers=Coalesce("review__approved__speaker_count", "review__head__speaker_count"),
        open_comments=Coalesce(Subquery(unresolved.values("recording").annotate(n=Count("id")).values("n")), 0),
    )
