"""From utterances to their words."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np

from clustering.errors import OptionError
from clustering.threads import parallel_map, thread_count
from clustering.transcription.languages import LANGUAGES
from clustering.transcription.packing import Window, pack
from clustering.transcription.separation.voices import PER_MS
from clustering.transcription.utterances import Utterance
from clustering.transcription.whisper.network import Whisper
from clustering.transcription.whisper.search import first_impressions, search
from clustering.transcription.whisper.timing import HeardWord, timed_words
from clustering.transcription.whisper.vocabulary import is_unspaced
from clustering.transcription.words import Word

BATCH = 6  # windows that one thread decodes together
MOST_TERM_TOKENS = 200
ENCODING_SHARE = 0.7  # of the progress
SKIPPED_MS = 4000  # sound this long without a word is listened to again
LEAST_CONFIDENCE = 0.25  # of a word and its neighbours
LEAST_ON_SECOND_HEARING = 0.5
LEAST_ANCHORING = 0.1  # of the usual word's

Heard = list[tuple[Utterance, list[Word]]]


class Recogniser:
    """Without a `language`, it takes that of the first speech that it hears."""

    def __init__(self, whisper: Whisper, language: str | None, terms: Sequence[str]) -> None:
        if language and language not in whisper.vocabulary.languages:
            raise OptionError(f"This model does not know {LANGUAGES[language]}.")
        self.language = language
        self.encoder_seconds = 0.0
        self._whisper = whisper
        listed = ", ".join(" ".join(term.split()) for term in terms if term.strip())
        self._context = whisper.vocabulary.encode(f" {listed}.")[:MOST_TERM_TOKENS] if listed else []

    def recognise(self, utterances: Sequence[Utterance], progress: Callable[[float], None]) -> Heard:
        heard: Heard = []
        windows, done = list(pack(utterances)), 0

        def count_window() -> None:
            nonlocal done
            done += 1
            progress(ENCODING_SHARE * min(done / len(windows), 1))

        for group in _groups(windows):
            heard += self._hear(group, LEAST_CONFIDENCE, count_window)
        for group in _groups(list(pack(gap for utterance, words in heard for gap in _skipped(utterance, words)))):
            heard += self._hear(group, LEAST_ON_SECOND_HEARING, count_window)
        return heard

    def _hear(self, windows: Sequence[Window], least_confidence: float, count_window: Callable[[], None]) -> Heard:
        whisper = self._whisper
        memories, started = [], time.perf_counter()
        for memory in parallel_map(lambda window: whisper.encode(window.sound()), windows):
            memories.append(memory)
            count_window()
        self.encoder_seconds += time.perf_counter() - started
        impressions = first_impressions(whisper, memories)
        silences = impressions[:, whisper.vocabulary.no_speech]
        if self.language is None:
            votes = (np.array([memory.voiced.sum() + 1 for memory in memories]) * (1 - silences)) @ impressions
            self.language = max(whisper.vocabulary.languages.items(), key=lambda pair: votes[pair[1]])[0]
        prompt = whisper.vocabulary.prompt(self.language, self._context)

        def decode(batch: np.ndarray) -> Heard:
            heard = []
            for index, found in zip(batch, search(whisper, [memories[index] for index in batch], prompt), strict=True):
                words = list(timed_words(whisper.vocabulary, memories[index], found))
                heard += _by_utterance(windows[index], _believed(words, silences[index], least_confidence))
            return heard

        count = min(len(windows), thread_count())
        return list(chain.from_iterable(parallel_map(decode, np.array_split(range(len(windows)), count))))


def _groups(windows: list[Window]) -> list[list[Window]]:
    """Each is small enough to hold in memory once it is encoded, and gives every thread as much to do."""
    each_thread = math.ceil(len(windows) / thread_count()) or 1
    size = thread_count() * math.ceil(each_thread / math.ceil(each_thread / BATCH))
    return [windows[first : first + size] for first in range(0, len(windows), size)]


def _believed(words: Sequence[HeardWord], silence: float, least_confidence: float) -> list[HeardWord]:
    """Without what Whisper made up: words that it heard nowhere in particular, and stretches of mere guesses.

    `silence` is its own estimate that the window holds no speech, which alone is often wrong.
    """
    if not words:
        return []
    anchoring = float(np.median([word.anchoring for word in words]))
    if silence > 0.5 and (anchoring < 0.1 or np.mean([word.confidence for word in words]) < 0.4):
        return []
    return [
        word
        for index, word in enumerate(words)
        if word.anchoring >= LEAST_ANCHORING * anchoring
        and np.mean([near.confidence for near in words[max(index - 1, 0) : index + 2]]) >= least_confidence
    ]


def _by_utterance(window: Window, words: Sequence[HeardWord]) -> Heard:
    heard: Heard = [(utterance, []) for utterance in window.utterances]
    for word in words:
        index = window.utterance_at(word.peak)
        start, end = (window.time_ms(index, sample) for sample in (word.start, word.end))
        attached = is_unspaced(word.text)
        heard[index][1].append(Word(start, end, word.text.strip(), None, round(word.confidence, 3), attached))
    return heard


def _skipped(utterance: Utterance, words: Sequence[Word]) -> Iterator[Utterance]:
    """The long, loud stretches that got no word. Heard apart from what surrounds them, they often do."""
    starts = [utterance.start_ms, *(word.end_ms for word in words)]
    for start, end in zip(starts, [*(word.start_ms for word in words), utterance.end_ms], strict=True):
        if end - start >= SKIPPED_MS:
            gap = utterance.part((start - utterance.start_ms) * PER_MS, (end - utterance.start_ms) * PER_MS)
            if gap.sound.std() > 0.3 * utterance.sound.std():
                yield gap
