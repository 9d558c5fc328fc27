"""An approval covers the words that there are."""

from typing import Any

from django.dispatch import receiver

from diarize_web.refusals import Conflict
from diarize_web.review.models import Review
from diarize_web.review.signals import approving, reinstating
from diarize_web.transcripts.models import Transcript
from diarize_web.transcripts.storage import approve_version


@receiver(approving)
def _approve_the_words(review: Review, seen_words: int | None, **_: Any) -> None:
    """Labels never wait for words: if the transcript is not complete, or if none was seen, they go alone."""
    unchanged = None if review.newer_words else review.approved_words
    review.approved_words, review.newer_words = None, False
    transcript = Transcript.objects.filter(recording=review.recording_id).first()
    if transcript is None:
        return
    transcript.is_approved = seen_words != 0 and transcript.is_complete
    if transcript.is_approved and seen_words not in (None, transcript.version):
        raise Conflict("Nothing was approved: the words have changed since you looked. Check them, then approve again.")
    transcript.minutes.filter(approved__isnull=False).update(approved=None)
    transcript.save(update_fields=["is_approved"])
    if transcript.is_approved:
        review.approved_words = unchanged or transcript.version


@receiver(reinstating)
def _reinstate_the_words(review: Review, **_: Any) -> None:
    if transcript := Transcript.objects.filter(recording=review.recording_id).first():
        review.newer_words = approve_version(transcript, review.approved_words)
