"""The words of a recording that is being uploaded: from a file that comes with it, or to be heard."""

from collections.abc import Callable
from contextlib import suppress

from django.core.files import File
from django.db import transaction

from clustering.errors import DiarizeError
from clustering.formats import MAX_BYTES
from clustering.transcription.reading import read_transcript
from diarize_web.recordings.label_files import Files
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Invalid, Refusal
from diarize_web.teams.models import User
from diarize_web.transcripts.files import set_transcript
from diarize_web.transcripts.transcribing import Hints, transcribe


def words_for_upload(
    user: User, wanted: bool, hints: Hints, files: Files | None = None, encoding: str | None = None
) -> Callable[[Recording], list[str]]:
    """What `upload_recording` is to do `besides`. A request that contradicts itself is refused before it stores any."""
    if wanted and files:
        raise Invalid("Send a transcript, or ask for one with transcribe=true, but not both.")
    if hints != Hints() and not wanted:
        raise Invalid("The language and the terms are for a transcription. Ask for one with transcribe=true.")

    def add_words(recording: Recording) -> list[str]:
        try:
            with transaction.atomic():
                if files:
                    set_transcript(user, recording, files, encoding)
                elif wanted:
                    transcribe(user, recording, hints)
        except (Refusal, DiarizeError) as error:
            return [str(error), "The recording was kept, without a transcript."]
        return []

    return add_words


def is_transcript(file: File) -> bool:
    """Labels in WebVTT are not: their cues only repeat the speakers' names."""
    file.seek(0)
    with suppress(DiarizeError):
        words = read_transcript(file.read(MAX_BYTES + 1), file.name or "").words
        return any(word.text not in (word.speaker or "") for word in words)
    return False
