"""Naming one speaker, without the editor."""

from django.db import transaction

from clustering.formats.label_file import clean_name
from diarize_web.recordings.access import require_reviewer
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict, Invalid
from diarize_web.review.labels import latest_labels
from diarize_web.review.models import Review
from diarize_web.review.revisions import save_revision
from diarize_web.teams.models import User


@transaction.atomic
def name_speaker(user: User, recording: Recording, seen: str, speaker: str, name: str) -> None:
    """As a new revision. `seen` is the key of the labels that were shown. Another speaker's name makes the two one."""
    require_reviewer(user, recording)
    review, labels = Review.locked(recording), latest_labels(recording)
    if labels.key != seen or speaker not in labels.diarization.speakers:
        raise Conflict("The speakers have changed since you opened the page. Look at them, then give the name again.")
    if not (name := clean_name(name)):
        raise Invalid("Give a name.")
    if name != speaker:
        renamed = labels.diarization.renamed({speaker: name})
        save_revision(user, recording, renamed, review.head_id, started_from=labels.key)
