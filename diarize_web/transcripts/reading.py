"""A recording's words under its speakers, for a user."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from clustering.transcription.paragraphs import Paragraph, arrange
from clustering.transcription.writing import Document
from diarize_web.jobs.models import State
from diarize_web.recordings.access import get_recording
from diarize_web.recordings.models import Recording
from diarize_web.recordings.turns import decode_turns
from diarize_web.refusals import Conflict, NotFound
from diarize_web.review.labels import Labels, find_labels, latest_labels
from diarize_web.review.models import Review
from diarize_web.teams.models import User
from diarize_web.transcripts.models import Transcript, Transcription
from diarize_web.transcripts.storage import words_of


@dataclass(frozen=True)
class Reading:
    """The labels are not `settled` while a better method is still to come. The words are `approved` or the latest."""

    transcript: Transcript
    labels: Labels
    settled: bool = True
    approved: bool = False

    @cached_property
    def paragraphs(self) -> list[Paragraph]:
        words = words_of(self.transcript, self.approved)
        return arrange(words, self.labels.diarization, decode_turns(self.transcript.heard))

    def document(self, name: str = "", audio_name: str = "") -> Document:
        recording, language = self.transcript.recording, self.transcript.language or None
        return Document(self.paragraphs, self.labels.diarization, name, language, recording.duration_ms, audio_name)


def has_transcript(recording: Recording) -> bool:
    return Transcript.objects.filter(recording=recording).exists()


def get_transcript(user: User, recording: Recording) -> Transcript:
    get_recording(user, recording.id)
    transcript = Transcript.objects.filter(recording=recording).first()
    if transcript is None:
        raise NotFound("This recording has no transcript.")
    transcript.recording = recording
    return transcript


def read(user: User, recording: Recording, of: str = "current") -> Reading:
    """What there is so far. `of` is as for `find_labels`, and the current labels bring the approved words, if any."""
    try:
        transcript = get_transcript(user, recording)
    except NotFound:
        _require_finished(get_recording(user, recording.id))
        raise
    approved = of == "current" and transcript.is_approved and Review.of(recording).approved_id is not None
    try:
        return Reading(transcript, find_labels(user, recording, of), approved=approved)
    except Conflict:
        return Reading(transcript, latest_labels(recording), settled=False)


def read_final(user: User, recording: Recording, of: str = "current", partial: bool = False) -> Reading:
    """A `Conflict` while better labels are to come and, unless a `partial` one will do, while words are."""
    reading = read(user, recording, of)
    if not reading.settled:
        reading = replace(reading, labels=find_labels(user, recording, of), settled=True)
    if not (partial or reading.approved):
        _require_finished(recording, has_earlier=reading.transcript.is_complete)
        reading.transcript.refresh_from_db()  # it may have finished this moment
        if not reading.transcript.is_complete:
            raise Conflict(
                "Only a part of this recording was transcribed. For that part, add partial=true.", pending=False
            )
    return reading


def _require_finished(recording: Recording, has_earlier: bool = False) -> None:
    job = Transcription.objects.filter(recording=recording).only("state", "error").first()
    if job and job.is_unfinished:
        raise Conflict(f"The transcript is not ready yet: its transcription is {job.state}.", pending=True)
    if job and job.state != State.FINISHED and not has_earlier:
        raise Conflict(f"The transcription did not finish. {job.error or 'It was cancelled.'}", pending=False)
