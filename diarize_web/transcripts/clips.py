"""Cutting a recording into clips, within what one request may ask of the web server."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from clustering.timeline import Diarization
from clustering.transcription.paragraphs import Paragraph, arrange
from diarize_web.recordings.access import require_audio
from diarize_web.recordings.models import Recording
from diarize_web.recordings.preparation import open_originals
from diarize_web.recordings.turns import decode_turns
from diarize_web.refusals import TooLarge, TooOften
from diarize_web.review.labels import find_labels
from diarize_web.teams.models import User
from diarize_web.transcripts.reading import has_transcript, read
from diarize_web.transcripts.storage import words_of

if TYPE_CHECKING:
    from clustering.clips.cutting import Cutter

AT_ONCE = 3  # in one process, so that most of its threads stay free for pages
LONGEST_TO_SEPARATE_HOURS = 2
MOST_TIMES_OVER = 4  # kept overlaps hold the same sound once for each speaker

_places = threading.BoundedSemaphore(AT_ONCE)


@contextmanager
def cutting(
    user: User,
    recording: Recording,
    of: str,
    shaped: Callable[[Diarization], Diarization],
    stem: str,
    with_words: bool,
    **choices: Any,
) -> Iterator[Cutter]:
    """`of` chooses the labels, as for `find_labels`. `choices` are the cutter's own."""
    from clustering.audio.original import OriginalSound
    from clustering.clips.cutting import Cutter

    require_audio(recording)
    labels = shaped(find_labels(user, recording, of).diarization)
    if choices.get("separate") and recording.duration_ms > LONGEST_TO_SEPARATE_HOURS * 3_600_000:
        raise TooLarge(
            f"The server separates recordings of up to {LONGEST_TO_SEPARATE_HOURS} hours. "
            "For a longer one, use `diarize clips --separate`."
        )
    keeps_overlap = choices.get("separate") or choices.get("keep_overlap")
    if keeps_overlap and sum(labels.talk_time_ms().values()) > MOST_TIMES_OVER * recording.duration_ms:
        raise TooLarge(f"These turns add up to more than {MOST_TIMES_OVER} times the recording. Leave overlap out.")
    with ExitStack() as stack:
        if not _places.acquire(blocking=False):
            raise TooOften("The server is cutting other clips. Try again in a minute.", 60)
        stack.callback(_places.release)
        files = stack.enter_context(open_originals(recording))
        original = OriginalSound(files, recording.simultaneous, recording.chosen_channels)
        paragraphs = _paragraphs(user, recording, of, labels) if with_words else None
        yield Cutter(original, recording.duration_ms, labels, stem, paragraphs=paragraphs, **choices)


def _paragraphs(user: User, recording: Recording, of: str, labels: Diarization) -> list[Paragraph] | None:
    """None without a whole transcript, since a clip with no words would then look like one with no speech."""
    if not has_transcript(recording) or not (reading := read(user, recording, of)).transcript.is_complete:
        return None
    return arrange(words_of(reading.transcript, reading.approved), labels, decode_turns(reading.transcript.heard))
