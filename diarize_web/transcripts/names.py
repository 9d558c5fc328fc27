"""The names that a transcript's file gave its speakers, offered for speakers who have none."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from clustering.transcription.placing import Placing
from diarize_web.recordings.access import require_reviewer
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict
from diarize_web.review.labels import Labels, latest_labels
from diarize_web.review.models import Review, Revision
from diarize_web.review.placeholders import is_placeholder
from diarize_web.review.revisions import require_head, save_revision
from diarize_web.teams.models import User
from diarize_web.transcripts.models import Transcript
from diarize_web.transcripts.reading import get_transcript
from diarize_web.transcripts.storage import words_of


def offered_names(transcript: Transcript, labels: Labels) -> dict[str, str]:
    """By speaker."""
    speakers = labels.diarization.speakers
    if not (transcript.details.get("has_names") and any(map(is_placeholder, speakers))):
        return {}
    voices = Placing(words_of(transcript), labels.diarization).voices()
    return {
        speaker: name
        for speaker in speakers
        if is_placeholder(speaker) and not is_placeholder(name := voices.get(speaker, "")) and name not in speakers
    }


@transaction.atomic
def take_names(user: User, recording: Recording, base: UUID | None, names: Collection[str] | None = None) -> Revision:
    """Rename the speakers for whom these `names` are offered, or all for whom one is, as a new revision."""
    require_reviewer(user, recording)
    require_head(Review.locked(recording), base)
    transcript, labels = get_transcript(user, recording), latest_labels(recording)
    taken = {who: name for who, name in offered_names(transcript, labels).items() if names is None or name in names}
    if not taken:
        raise Conflict("The transcript has no name to offer for these speakers.")
    renamed, note = labels.diarization.renamed(taken), "Took names from the transcript"
    return save_revision(user, recording, renamed, base, started_from=labels.key, note=note)
