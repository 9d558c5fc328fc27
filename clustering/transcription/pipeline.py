"""Transcription from top to bottom: separate, pack, recognise. docs/transcription.md explains it."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from threadpoolctl import threadpool_limits

from clustering.audio.sound import Audio
from clustering.formats.coverage import check_length
from clustering.formats.source import naming
from clustering.progress import Progress
from clustering.timeline import RATE, Diarization, Span, Turn
from clustering.transcription.checkpoints import DEFAULT_MODEL, Checkpoint
from clustering.transcription.languages import language_code
from clustering.transcription.leaks import without_leaks
from clustering.transcription.placing import with_origins
from clustering.transcription.recognising import Recogniser
from clustering.transcription.separation.voices import CONTEXT_MS, PER_MS
from clustering.transcription.slices import slices
from clustering.transcription.utterances import cut_utterances, quietest
from clustering.transcription.whisper.network import load_whisper
from clustering.transcription.words import Transcript, Word

SEPARATION_SHARE = 0.15  # of a slice's progress
NO_WORDS_NOTE = "No words were heard."


def transcribe_recording(
    audio: Audio,
    labels: Diarization,
    model: str = DEFAULT_MODEL,
    language: str | None = None,
    terms: Sequence[str] = (),
    progress: Progress | None = None,
) -> Transcript:
    """A slice at a time, so memory does not grow with the recording."""
    with naming("The recording cannot be transcribed"):
        check_length(labels, audio.duration_ms)
    report = progress or (lambda fraction: None)
    language = language_code(language) if language else None
    words: list[Word] = []
    stages: Counter[str] = Counter()
    spans = slices(labels)

    def report_slice(done: int, fraction: float) -> None:
        report((done + fraction) / len(spans))

    for done, span in enumerate(spans):
        part = transcribe_slice(audio, labels, span, model, language, terms, partial(report_slice, done))
        words += part.words
        stages.update(part.details["stages"])
        language = part.language
    report(1.0)
    notes = [*audio.notes, *([] if words else [NO_WORDS_NOTE])]
    return Transcript(with_origins(words, labels), language, notes, {"model": model, "stages": dict(stages)})


def transcribe_slice(
    audio: Audio,
    labels: Diarization,
    span: Span,
    model: str = DEFAULT_MODEL,
    language: str | None = None,
    terms: Sequence[str] = (),
    progress: Progress | None = None,
) -> Transcript:
    """The words of one of `slices(labels)`. Give its language to the next: it is None until speech is heard."""
    report = progress or (lambda fraction: None)
    language = language_code(language) if language else None
    started = time.perf_counter()
    recogniser = Recogniser(load_whisper(Checkpoint(model).fetch()), language, terms)
    loaded = time.perf_counter()
    start, end = (_between_words(audio, labels, min(edge, audio.duration_ms)) for edge in span)
    origin = max(start - CONTEXT_MS, 0)
    excerpt, near = _excerpt(audio, labels, origin, min(end + CONTEXT_MS, audio.duration_ms))
    with threadpool_limits(1):  # the work is spread over the cores here, and BLAS would fight it
        utterances = cut_utterances(excerpt, near, (start - origin, end - origin)) if near.turns else []
        separated = time.perf_counter()
        report(SEPARATION_SHARE)
        heard = recogniser.recognise(utterances, lambda done: report(SEPARATION_SHARE + (1 - SEPARATION_SHARE) * done))
    heard = without_leaks(heard)
    words = [
        replace(
            word,
            start_ms=word.start_ms + origin,
            end_ms=word.end_ms + origin,
            speaker=_speaker(word, utterance.speakers, near),
        )
        for utterance, said in sorted(heard, key=lambda pair: pair[0].start_ms)
        for word in said
    ]
    report(1.0)
    stages = {
        "loading": loaded - started,
        "separation": separated - loaded,
        "encoder": recogniser.encoder_seconds,
        "decoder": time.perf_counter() - separated - recogniser.encoder_seconds,
    }
    return Transcript(words, recogniser.language if words else language, details={"model": model, "stages": stages})


def _between_words(audio: Audio, labels: Diarization, edge: int) -> int:
    """A slice's edge that lies inside a turn moves to the quietest moment nearby, for both slices alike."""
    if not (1000 <= edge <= audio.duration_ms - 1000 and any(turn.start_ms < edge < turn.end_ms for turn in labels)):
        return edge
    sound = audio.read(edge * PER_MS - RATE, edge * PER_MS + RATE)
    return edge - 1000 + quietest(sound[:, sound.std(axis=0).argmax()]) // PER_MS


def _excerpt(audio: Audio, labels: Diarization, start: int, end: int) -> tuple[Audio, Diarization]:
    """As a recording of its own."""
    blocks = (audio.read(first * PER_MS, min(first + 10_000, end) * PER_MS) for first in range(start, end, 10_000))
    turns = [Turn(max(turn.start_ms, start) - start, min(turn.end_ms, end) - start, turn.speaker) for turn in labels]
    return Audio(blocks, audio.channels), Diarization(turns).merged()


def _speaker(word: Word, speakers: Sequence[str], labels: Diarization) -> str:
    """Who of these talks longest during the word, or nearest to it; of equals, whose turn is longer."""
    if len(speakers) == 1:
        return speakers[0]
    return max(
        (turn for turn in labels if turn.speaker in speakers),
        key=lambda turn: (min(word.end_ms, turn.end_ms) - max(word.start_ms, turn.start_ms), turn.duration_ms),
    ).speaker
