"""From clips to their words."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from clustering.errors import OptionError
from clustering.threads import parallel_map, thread_count
from clustering.transcription.clips import Clip
from clustering.transcription.languages import LANGUAGES
from clustering.transcription.packing import Window, pack
from clustering.transcription.separation.voices import PER_MS
from clustering.transcription.whisper.network import FRAME, Memory, Whisper
from clustering.transcription.whisper.search import Hypothesis, first_impressions, search
from clustering.transcription.whisper.timing import token_starts
from clustering.transcription.words import Word

BATCH = 8  # windows that one thread decodes together
MOST_TERM_TOKENS = 200

Heard = list[tuple[Clip, Word]]


@dataclass
class Recogniser:
    """Without a `language`, it takes that of the first speech that it hears."""

    whisper: Whisper
    language: str | None
    terms: Sequence[str]

    def __post_init__(self) -> None:
        if self.language and self.language not in self.whisper.vocabulary.languages:
            raise OptionError(f"This model does not know {LANGUAGES[self.language]}.")
        self._context = self.whisper.vocabulary.encode(f" {', '.join(self.terms)}.") if self.terms else []

    def words(self, clips: Sequence[Clip], progress: Callable[[float], None]) -> Heard:
        windows = list(pack(clips))
        memories = []
        for memory in parallel_map(lambda window: self.whisper.encode(window.sound()), windows):
            memories.append(memory)
            progress(0.7 * len(memories) / len(windows))
        if not windows:
            return []
        self.language = self.language or self._likeliest_language(memories)
        prompt = self.whisper.vocabulary.prompt(self.language, self._context[:MOST_TERM_TOKENS])
        count = min(len(windows), max(thread_count(), -(-len(windows) // BATCH)))
        batches = parallel_map(lambda first: search(self.whisper, memories[first::count], prompt), range(count))
        found = {
            index: each
            for first, batch in enumerate(batches)
            for index, each in zip(range(first, len(windows), count), batch, strict=True)
        }
        return [
            pair for index, window in enumerate(windows) for pair in self._placed(window, memories[index], found[index])
        ]

    def _likeliest_language(self, memories: Sequence[Memory]) -> str:
        votes = np.array([memory.frames for memory in memories]) @ first_impressions(self.whisper, memories)
        languages = self.whisper.vocabulary.languages
        return max(languages, key=lambda code: votes[languages[code]])

    def _placed(self, window: Window, memory: Memory, found: Hypothesis) -> Iterator[tuple[Clip, Word]]:
        vocabulary = self.whisper.vocabulary
        focus = np.array(found.focus)[:, : memory.frames]
        edges = token_starts(focus) * FRAME
        for first, end in vocabulary.word_spans(found.tokens[:-1]):
            text = vocabulary.decode(found.tokens[first:end])
            if not any(map(str.isalnum, text)):
                continue
            start, stop = int(edges[first]), int(edges[end])
            peak = (
                start + FRAME * int(focus[first, start // FRAME : stop // FRAME + 1].argmax())
                if start < stop
                else start
            )
            index = max(bisect_right(window.starts, peak + 2000) - 1, 0)
            clip, origin = window.clips[index], window.starts[index]
            times = [clip.start_ms + min(max(at - origin, 0), len(clip.sound)) // PER_MS for at in (start, stop)]
            confidence = round(float(np.exp(found.chances[first])), 3)
            yield clip, Word(*times, text.strip(), None, confidence, attached=first > 0 and not text.startswith(" "))
