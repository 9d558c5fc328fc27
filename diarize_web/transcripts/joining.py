"""Transcripts of a recording's tracks or parts, joined on the recording's own timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from clustering.timeline import Diarization, Turn, speaker_name
from clustering.transcription.words import Origin, Transcript, Word
from diarize_web.recordings.joining import place_each
from diarize_web.recordings.models import Recording
from diarize_web.review.placeholders import is_placeholder


def join_transcripts(recording: Recording, files: Sequence[tuple[str, Transcript]]) -> Transcript:
    """Files go to their parts as label files do."""
    if not recording.parts and len(files) == 1:
        return files[0][1]
    outlines = [(name, _outline(transcript)) for name, transcript in files]
    placed = place_each(recording, outlines)
    words: list[Word] = []
    numbers = count()
    for (_, transcript), (_, outline), (piece, start_ms) in zip(files, outlines, placed, strict=True):
        voices = dict(zip(outline.speakers, piece.labels.speakers, strict=True))
        if len(files) > 1:  # one file's SPEAKER_00 is not another's
            voices |= {old: speaker_name(next(numbers)) for old, new in voices.items() if new and is_placeholder(new)}
        last_caption = max((word.origin.kind for word in words if word.origin and word.origin.is_caption), default=0)
        words += _moved(transcript.words, start_ms, voices, int(last_caption))

    notes = [note for _, transcript in files for note in transcript.notes]
    missing = [part.name for part in recording.parts if not any(piece.part in (part, None) for piece, _ in placed)]
    if missing and not (recording.simultaneous and len(files) == 1):  # which may be of everyone
        notes.append(f"No transcript was given for {', '.join(missing)}.")
    languages = {transcript.language for _, transcript in files} - {None}
    return Transcript(words, languages.pop() if len(languages) == 1 else None, dict.fromkeys(notes))


def _outline(transcript: Transcript) -> Diarization:
    origins = {word.origin for word in transcript.words if word.origin}
    return Diarization(Turn(one.start_ms, max(one.end_ms, one.start_ms + 1), one.voice) for one in origins)


def _moved(words: Sequence[Word], by_ms: int, voices: dict[str, str], last_caption: int) -> Iterator[Word]:
    for word in words:
        assert word.origin
        start_ms, end_ms, voice, kind = word.origin
        kind = kind + last_caption if isinstance(kind, int) else kind
        origin = Origin(start_ms + by_ms, end_ms + by_ms, voices[voice], kind)
        times = word.start_ms + by_ms, word.end_ms + by_ms
        yield replace(word, start_ms=times[0], end_ms=times[1], speaker=origin.voice or None, origin=origin)
