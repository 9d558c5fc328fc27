"""When each word was said, from where the decoder listened as it wrote it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from scipy import ndimage

from clustering.features.spatial import compiled
from clustering.transcription.whisper.network import FRAME, Memory
from clustering.transcription.whisper.search import Hypothesis
from clustering.transcription.whisper.vocabulary import Vocabulary

BEFORE, AFTER = 11, 30  # frames by which a word may extend beyond where its tokens are heard best
SPOT = 8  # frames on each side of that


@dataclass(frozen=True)
class HeardWord:
    """In samples of its window. `text` begins with a space where the language writes one.

    `anchoring` is the share of the decoder's attention that lay on the word. An invented word has next to none.
    """

    start: int
    peak: int
    end: int
    text: str
    confidence: float
    anchoring: float


def timed_words(vocabulary: Vocabulary, memory: Memory, found: Hypothesis) -> Iterator[HeardWord]:
    """Punctuation is left out of the alignment: as the decoder writes it, it already listens to the next word."""
    tokens = found.tokens[:-1]
    if not (spans := vocabulary.word_spans(tokens)):
        return
    spoken = [[index for index in range(*span) if not vocabulary.is_punctuation(tokens[index])] for span in spans]
    focus = np.array([found.focus[index][: len(memory.voiced)] for word in spoken for index in word])
    edges = [*_warp(focus / (np.linalg.norm(focus, axis=0) + np.float32(0.01))).tolist(), focus.shape[1]]
    focus *= ndimage.maximum_filter1d(memory.voiced, 5)
    peaks = [
        low + int(row[low:high].argmax()) if low < high else low
        for row, (low, high) in zip(focus, pairwise(edges), strict=True)
    ]
    anchors = [float(row[max(peak - SPOT, 0) : peak + SPOT].sum()) for row, peak in zip(focus, peaks, strict=True)]
    rows = pairwise(accumulate(map(len, spoken), initial=0))
    for span, word, (first, after) in zip(spans, spoken, rows, strict=True):
        start = max(edges[first] + 1, peaks[first] - BEFORE)
        end = max(min(edges[after] + 1, peaks[after - 1] + AFTER), start)
        if voiced := np.flatnonzero(memory.voiced[start:end]).tolist():
            start, end = start + voiced[0], start + voiced[-1] + 1
        text = vocabulary.decode(tokens[slice(*span)])
        confidence = float(np.exp(np.mean([found.chances[index] for index in word])))
        yield HeardWord(start * FRAME, peaks[first] * FRAME, end * FRAME, text, confidence, max(anchors[first:after]))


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
