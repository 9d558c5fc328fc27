"""Asking for a transcript, stopping it and trying again."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Case, F, QuerySet, When

from clustering.errors import OptionError
from clustering.transcription.languages import language_code
from clustering.transcription.spelling import printable
from diarize_web.jobs import speech_model
from diarize_web.jobs.models import UNFINISHED, Preparation
from diarize_web.jobs.queue import wake_a_worker
from diarize_web.recordings.access import get_recording, require_audio, require_reviewer
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.review.models import Review
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User
from diarize_web.transcripts.models import Transcription
from diarize_web.transcripts.reading import has_transcript

MOST_TERMS, TERM_LENGTH = 100, 100


@dataclass(frozen=True)
class Hints:
    """The `language` is found if it is empty. `terms` are names and words, spelt as they should be."""

    language: str = ""
    terms: tuple[str, ...] = ()

    @classmethod
    def checked(cls, language: str | None = None, terms: str | Sequence[str] | None = None) -> "Hints":
        """In a text, commas or lines part the terms."""
        listed = re.split(r"[,;，、\n]", terms) if isinstance(terms, str) else terms or ()
        cleaned = tuple(dict.fromkeys(filter(None, map(printable, listed))))
        if len(cleaned) > MOST_TERMS or any(len(term) > TERM_LENGTH for term in cleaned):
            raise Invalid(f"Give at most {MOST_TERMS} names and terms, each of up to {TERM_LENGTH} characters.")
        try:
            return cls(language_code(language[:100]) if language and language != "auto" else "", cleaned)
        except OptionError as error:
            raise Invalid(str(error)) from error


def transcription_of(recording: Recording) -> Transcription | None:
    return brief(Transcription.objects.filter(recording=recording)).first()


def brief(jobs: QuerySet[Transcription]) -> QuerySet[Transcription]:
    return jobs.defer("turns", "words")


def with_transcript(recordings: QuerySet[Recording]) -> QuerySet[Recording]:
    """Add what a list shows of each one's words, with no further query."""
    return recordings.annotate(
        word_count=F("transcript__word_count"),
        transcription_state=F("transcription__state"),
        transcription_progress=Case(When(transcription__download_bytes=0, then="transcription__progress"), default=0.0),
    )


def get_transcription(user: User, recording: Recording) -> Transcription:
    job = transcription_of(get_recording(user, recording.id))
    if job is None:
        raise NotFound("Nobody has asked for this recording to be transcribed.")
    return job


@transaction.atomic
def transcribe(user: User, recording: Recording, hints: Hints) -> Transcription:
    """Words that it has already stay until the new ones are all there. Turns that people have corrected stay for good.

    Asking again while it is under way changes nothing.
    """
    require_reviewer(user, recording)
    Review.locked(recording)
    recording.refresh_from_db(fields=["audio_deleted_at"])
    require_audio(recording)
    if (job := transcription_of(recording)) and job.is_unfinished:
        if hints.language not in ("", job.language) or list(hints.terms) != job.terms:
            raise Conflict("It is being transcribed already. To change the language or the terms, cancel that first.")
        return job
    return _queue(user, [recording], hints, replaces=has_transcript(recording))[0]


@transaction.atomic
def transcribe_missing(
    user: User, project: Project, recordings: Iterable[Recording], hints: Hints
) -> list[Transcription]:
    """Passes over those that have a transcript, or one under way, or no audio."""
    require_role(user, project, Role.REVIEWER)
    chosen = Recording.objects.visible_to(user).filter(project=project, id__in=[one.id for one in recordings])
    Project.objects.select_for_update(no_key=True).get(id=project.id)  # against a second press of the button
    missing = chosen.filter(audio_deleted_at=None, transcript=None).exclude(transcription__state__in=UNFINISHED)
    return _queue(user, list(missing), hints)


def _queue(user: User, recordings: list[Recording], hints: Hints, replaces: bool = False) -> list[Transcription]:
    Transcription.objects.filter(recording__in=recordings).delete()
    Preparation.objects.filter(recording__in=recordings).retry()
    fields = {"model": speech_model.name(), "language": hints.language, "terms": list(hints.terms)}
    wake_a_worker()
    return Transcription.objects.bulk_create(
        Transcription(recording=one, created_by=user, replaces=replaces, is_background=len(recordings) > 1, **fields)
        for one in recordings
    )


def cancel_transcription(user: User, recording: Recording) -> Transcription:
    """The words that have appeared stay."""
    require_reviewer(user, recording)
    if not Transcription.objects.filter(id=get_transcription(user, recording).id).cancel():
        raise Conflict("This transcription has already ended.")
    return get_transcription(user, recording)


@transaction.atomic
def retry_transcription(user: User, recording: Recording) -> Transcription:
    """It goes on from the slice at which it stopped."""
    require_reviewer(user, recording)
    require_audio(recording)
    job = get_transcription(user, recording)
    progress = job.progress if job.slices_done else 0
    if not Transcription.objects.filter(id=job.id).retry(
        progress=progress, download_bytes=0, model=speech_model.name()
    ):
        raise Conflict("Only a transcription that failed or was cancelled can be retried.")
    Preparation.objects.filter(recording=recording).retry()
    wake_a_worker()
    return get_transcription(user, recording)


def transcription_json(job: Transcription) -> dict[str, Any]:
    is_downloading = job.download_bytes and job.is_unfinished
    return {
        "state": job.state,
        "progress": 0 if job.download_bytes else job.progress,
        "download": {"bytes": job.download_bytes, "progress": job.progress} if is_downloading else None,
        "error": job.error or None,
        "model": job.model,
        "language": job.language or None,
        "terms": job.terms,
    }
