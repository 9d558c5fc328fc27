"""Taking a transcript from a file, and removing one."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.core.files import File
from django.db import transaction
from django.dispatch import receiver

from clustering.errors import DiarizeError
from clustering.formats import MAX_BYTES
from clustering.transcription.reading import read_transcript
from diarize_web.recordings.access import require_audio, require_reviewer
from diarize_web.recordings.deletion import audio_deleted
from diarize_web.recordings.label_files import Files, each_of, name_of
from diarize_web.recordings.models import Recording
from diarize_web.recordings.touching import touch
from diarize_web.refusals import Conflict
from diarize_web.review.labels import latest_labels
from diarize_web.review.models import Review
from diarize_web.review.placeholders import is_placeholder
from diarize_web.teams.models import User
from diarize_web.transcripts.corrections import corrected_spans, record, set_about
from diarize_web.transcripts.joining import join_transcripts
from diarize_web.transcripts.models import Correction, CorrectionKind, Transcript, Transcription
from diarize_web.transcripts.reading import get_transcript
from diarize_web.transcripts.rows import encode_words
from diarize_web.transcripts.storage import apply_changes, rows_of, set_newer_words


class HasCorrections(Conflict):
    code = "has_corrections"


def is_transcript(file: File) -> bool:
    """And not only labels."""
    file.seek(0)
    with suppress(DiarizeError):
        return not read_transcript(file.read(MAX_BYTES + 1), file.name or "").only_repeats_names
    return False


def set_transcript(
    user: User, recording: Recording, files: Files, encoding: str | None = None, replace_corrections: bool = False
) -> None:
    """Add or replace it, from one file or from one for each track or part.

    A file that is refused leaves the earlier words in place, and so does the history.
    """
    require_reviewer(user, recording)
    require_audio(recording)
    name = name_of(files)
    speakers = latest_labels(recording).diarization.speakers
    read = partial(read_transcript, duration_ms=recording.duration_ms, encoding=encoding, speakers=speakers)
    found = join_transcripts(
        recording, [(name_of(file), read(file.read(MAX_BYTES + 1), name_of(file))) for file in each_of(files)]
    )
    rows = encode_words(found.words)
    about = {"name": name, "from_file": True, "language": found.language or "", "notes": list(found.notes)}
    has_names = not all(map(is_placeholder, {word.speaker or "" for word in found.words}))
    about |= {"details": {"has_names": has_names}, "heard": [], "is_complete": True}
    with transaction.atomic():
        review = Review.locked(recording)
        recording.refresh_from_db(fields=["audio_deleted_at"])
        require_audio(recording)
        Transcription.objects.filter(recording=recording).delete()
        transcript, is_new = Transcript.objects.get_or_create(recording=recording, defaults=about)
        if is_new:
            apply_changes(review, transcript, [([], rows)])
            return
        if corrected_spans(transcript) and not replace_corrections:
            raise HasCorrections("People have corrected this transcript, and the file would replace their work.")
        correction = Correction(transcript=transcript, kind=CorrectionKind.FILE, author=user)
        correction.changes, correction.summary = [(rows_of(transcript), rows)], f"Replaced the words with {name}"
        correction.earlier = set_about(transcript, about)
        record(review, correction)


@transaction.atomic
def remove_transcript(user: User, recording: Recording) -> None:
    """With its history."""
    require_reviewer(user, recording)
    get_transcript(user, recording)
    _remove(recording)


@receiver(audio_deleted)
def _forget_the_words(recording: Recording, keep_transcript: bool = False, **_: Any) -> None:
    """Audio is often deleted so that what was said is no longer kept."""
    if keep_transcript:
        Review.locked(recording)
        Transcription.objects.filter(recording=recording).delete()
    else:
        _remove(recording)


def _remove(recording: Recording) -> None:
    review = Review.locked(recording)
    Transcription.objects.filter(recording=recording).delete()
    Transcript.objects.filter(recording=recording).delete()
    touch([recording.id])
    recording.decisions.update(words=None)  # a new transcript counts its versions afresh
    review.approved_words = None
    set_newer_words(review, False)
