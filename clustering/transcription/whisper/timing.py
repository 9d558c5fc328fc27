"""When each word was said, from where the decoder listened as it wrote it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustering.features.spatial import compiled
from clustering.transcription.whisper.network import FRAME, Memory
from clustering.transcription.whisper.search import Hypothesis
from clustering.transcription.whisper.vocabulary import Vocabulary

LEAD = 3  # frames by which the decoder listens ahead of a word's start
REACH = 30  # frames by which a word may extend beyond where its tokens are heard best


@dataclass(frozen=True)
class HeardWord:
    """In samples of its window. `text` begins with a space where the language writes one."""

    start: int
    peak: int
    end: int
    text: str
    confidence: float


def timed_words(vocabulary: Vocabulary, memory: Memory, found: Hypothesis) -> Iterator[HeardWord]:
    """Punctuation is left out of the alignment: as the decoder writes it, it already listens to the next word."""
    tokens = found.tokens[:-1]
    spans = [(a, b) for a, b in vocabulary.word_spans(tokens) if any(map(str.isalnum, vocabulary.decode(tokens[a:b])))]
    spoken = [[index for index in range(*span) if not vocabulary.is_punctuation(tokens[index])] for span in spans]
    if not spans:
        return
    focus = np.array([found.focus[index][: len(memory.voiced)] for word in spoken for index in word])
    edges = np.append(_warp(focus / (np.linalg.norm(focus, axis=0) + np.float32(0.01))), focus.shape[1])
    heard = np.convolve(memory.voiced, np.ones(5), "same") > 0
    peaks = [
        low + int((row * heard)[low:high].argmax()) if low < high else low
        for row, low, high in zip(focus, edges, edges[1:], strict=False)
    ]
    first = 0
    for (a, b), word in zip(spans, spoken, strict=True):
        last = first + len(word) - 1
        start = max(edges[first] + LEAD, peaks[first] - REACH)
        end = max(min(edges[last + 1] + LEAD, peaks[last] + REACH), start)
        if len(voiced := np.flatnonzero(memory.voiced[start:end])):
            start, end = start + voiced[0], start + voiced[-1] + 1
        confidence = float(np.exp(sum(found.chances[index] for index in word)))
        yield HeardWord(
            int(start) * FRAME, int(peaks[first]) * FRAME, int(end) * FRAME, vocabulary.decode(tokens[a:b]), confidence
        )
        first = last + 1


@compiled
def _warp(gains: np.ndarray) -> np.ndarray:
    """Each token's first frame, when frames are given to tokens in order for the greatest total. Some may get none."""
    tokens, frames = gains.shape
    totals = np.zeros((tokens + 1, frames + 1), np.float32)
    totals[0, 1:] = -1e9
    for token in range(tokens):
        for frame in range(frames):
            totals[token + 1, frame + 1] = max(totals[token, frame + 1], totals[token + 1, frame] + gains[token, frame])
    starts = np.zeros(tokens, np.int64)
    frame = frames
    for token in range(tokens - 1, 0, -1):
        while frame and totals[token + 1, frame] > totals[token, frame]:
            frame -= 1
        starts[token] = frame
    return starts
