"""From clips to their words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

import numpy as np

from clustering.errors import OptionError
from clustering.threads import parallel_map, thread_count
from clustering.transcription.clips import Clip
from clustering.transcription.languages import LANGUAGES
from clustering.transcription.packing import Window, pack
from clustering.transcription.separation.voices import PER_MS
from clustering.transcription.whisper.network import Memory, Whisper
from clustering.transcription.whisper.search import first_impressions, search
from clustering.transcription.whisper.timing import timed_words
from clustering.transcription.words import Word

BATCH = 8  # windows that one thread decodes together
MOST_TERM_TOKENS = 200
ENCODING_SHARE = 0.7  # of the progress
STYLE = ""
AGAIN = 0
AGAIN_LEAST = 0.4

Heard = list[tuple[Clip, list[Word]]]


class Recogniser:
    """Without a `language`, it takes that of the first speech that it hears."""

    def __init__(self, whisper: Whisper, language: str | None, terms: Sequence[str]) -> None:
        if language and language not in whisper.vocabulary.languages:
            raise OptionError(f"This model does not know {LANGUAGES[language]}.")
        self.language = language
        self._whisper = whisper
        self._context = whisper.vocabulary.encode(f" {', '.join(terms)}." if terms else STYLE)[:MOST_TERM_TOKENS]

    def recognise(self, clips: Sequence[Clip], progress: Callable[[float], None]) -> Heard:
        heard = self._once(clips, progress)
        if AGAIN:
            gaps = [gap for clip, words in heard for gap in _gaps(clip, words)]
            more = self._once(gaps, lambda done: None)
            heard += [(c, w) for c, w in more if w and np.mean([x.confidence for x in w]) > AGAIN_LEAST]
        return heard

    def _once(self, clips: Sequence[Clip], progress: Callable[[float], None]) -> Heard:
        if not (windows := list(pack(clips))):
            return []
        memories = []
        for memory in parallel_map(lambda window: self._whisper.encode(window.sound()), windows):
            memories.append(memory)
            progress(ENCODING_SHARE * len(memories) / len(windows))
        self.language = self.language or self._likeliest_language(memories)
        prompt = self._whisper.vocabulary.prompt(self.language, self._context)
        count = min(len(windows), max(thread_count(), -(-len(windows) // BATCH)))
        batches = parallel_map(
            lambda first: self._decode(windows[first::count], memories[first::count], prompt), range(count)
        )
        return list(chain.from_iterable(batches))

    def _likeliest_language(self, memories: Sequence[Memory]) -> str:
        votes = np.array([memory.voiced.sum() for memory in memories]) @ first_impressions(self._whisper, memories)
        languages = self._whisper.vocabulary.languages
        return max(languages, key=lambda code: votes[languages[code]])

    def _decode(self, windows: Sequence[Window], memories: Sequence[Memory], prompt: Sequence[int]) -> Heard:
        heard: Heard = []
        for window, memory, found in zip(windows, memories, search(self._whisper, memories, prompt), strict=True):
            words: list[list[Word]] = [[] for _ in window.clips]
            for word in timed_words(self._whisper.vocabulary, memory, found):
                index = window.clip_at(word.peak)
                start, end = (window.time_ms(index, sample) for sample in (word.start, word.end))
                attached = not word.text.startswith(" ")
                words[index].append(Word(start, end, word.text.strip(), None, round(word.confidence, 3), attached))
            heard += zip(window.clips, words, strict=True)
        return heard


def _gaps(clip: Clip, words: Sequence[Word]) -> Iterator[Clip]:
    starts, ends = [clip.start_ms, *(w.end_ms for w in words)], [*(w.start_ms for w in words), clip.end_ms]
    for start, end in zip(starts, ends, strict=True):
        if end - start > AGAIN or not words:
            gap = clip.part((start - clip.start_ms) * PER_MS, (end - clip.start_ms) * PER_MS)
            if gap.sound.std() > 0.3 * clip.sound.std():
                yield gap
