"""Beam search over several windows at once, which share each reading of the decoder's weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from clustering.transcription.whisper.network import Decoder, Memory, Row, Whisper

BEAM = 3
MARGIN = 2.0  # a hypothesis whose score is further than this behind the best is dropped
REWARD = 0.5  # for each token, or saying less would always be likelier
STRIDE = 35  # voiced frames that may lie between two tokens
SKIP_COST = 0.06  # for each voiced frame beyond that
MOST_SKIP_COST = 5.0  # more would have it invent words for noise
SURE = 0.12  # the share of its attention on one spot, at which the decoder is taken to be there
PATIENCE = 4  # tokens without moving on, after which saying the same again has a cost
CIRCLING_COST = 2.5
SPOT = 9  # frames


@dataclass(frozen=True)
class Hypothesis:
    """For each token, its log probability and the frames that it was heard in. The end is a token too."""

    history: tuple[int, ...]
    tokens: tuple[int, ...] = ()
    chances: tuple[float, ...] = ()
    focus: tuple[np.ndarray, ...] = ()
    reached: int = 0  # the furthest frame that it has listened to
    stalled: int = 0  # tokens since that last moved on
    score: float = 0.0


def first_impressions(whisper: Whisper, memories: Sequence[Memory]) -> np.ndarray:
    """[window, token]: how likely each language is, and no speech at all."""
    rows = [Row(memory, whisper.vocabulary.start, ()) for memory in memories]
    return np.exp(Decoder(whisper, len(rows)).feed(rows)[0])


def search(whisper: Whisper, memories: Sequence[Memory], prompt: Sequence[int]) -> list[Hypothesis]:
    """The best hypothesis for each window."""
    end, length = whisper.vocabulary.end, len(prompt)
    most = len(whisper.positions) - length
    decoder = Decoder(whisper, len(memories) * (length + BEAM * most))
    starts = range(0, len(memories) * length, length)
    rows = [
        Row(memory, token, tuple(range(start, start + position)))
        for memory, start in zip(memories, starts, strict=True)
        for position, token in enumerate(prompt)
    ]
    answers = zip(*decoder.feed(rows, slice(length - 1, None, length)), strict=True)
    beams = [[Hypothesis(tuple(range(start, start + length)))] for start in starts]
    ended: list[list[Hypothesis]] = [[] for _ in memories]
    for step in range(most):
        rows = []
        for memory, beam, done in zip(memories, beams, ended, strict=True):
            longer = [each for parent in beam for each in _continuations(whisper, memory, parent, *next(answers))]
            longer = sorted(longer, key=lambda each: -each.score)[:BEAM]
            least = max(each.score for each in longer + done) - MARGIN
            beam.clear()
            for each in longer:
                if each.tokens[-1] == end or step == most - 1:
                    done.append(each)
                elif each.score >= least and not any(each.tokens[-3:] == kept.tokens[-3:] for kept in beam):
                    beam.append(replace(each, history=(*each.history, decoder.used + len(rows))))
                    rows.append(Row(memory, each.tokens[-1], each.history))
        if not rows:
            break
        answers = zip(*decoder.feed(rows), strict=True)
    return [max(done, key=lambda each: each.score) for done in ended]


def _continuations(
    whisper: Whisper, memory: Memory, parent: Hypothesis, chances: np.ndarray, focus: np.ndarray
) -> list[Hypothesis]:
    """Whisper likes to skip a phrase, to stop early, or to go round in circles. Each of these has a cost."""

    def skipping(to: int) -> float:
        return min(
            SKIP_COST * max(int(np.count_nonzero(memory.voiced[parent.reached : to])) - STRIDE, 0), MOST_SKIP_COST
        )

    vocabulary = whisper.vocabulary
    heard = SPOT * ndimage.uniform_filter1d(focus[: len(memory.voiced)] * memory.voiced, SPOT)
    reached = max(parent.reached, int(heard.argmax())) if heard.max() > SURE else parent.reached
    stalled = parent.stalled + 1 if reached <= parent.reached + 1 else 0
    circling = stalled > PATIENCE and _ends_in_a_repeat(parent.tokens)
    gains = chances[: vocabulary.end + 1] + (REWARD - skipping(reached) - CIRCLING_COST * circling)
    gains[vocabulary.unspoken] = gains[_looping(parent.tokens)] = -np.inf
    gains[vocabulary.end] = chances[vocabulary.end] - skipping(len(memory.voiced))
    likely = np.flatnonzero(gains >= gains.max() - MARGIN)
    return [
        Hypothesis(
            parent.history,
            (*parent.tokens, token),
            (*parent.chances, float(chances[token])),
            (*parent.focus, focus),
            reached,
            stalled,
            parent.score + float(gains[token]),
        )
        for token in likely[np.argsort(-gains[likely])[:BEAM]].tolist()
    ]


def _ends_in_a_repeat(tokens: tuple[int, ...]) -> bool:
    return any(tokens[first : first + 4] == tokens[-4:] for first in range(len(tokens) - 4))


def _looping(tokens: tuple[int, ...]) -> list[int]:
    """The tokens that would begin a phrase once more, after more repeats than people make."""
    return [
        tokens[-period]
        for period in range(1, len(tokens) // 3 + 1)
        if tokens[-1] == tokens[-1 - period]
        and tokens[-period * (repeats := 5 if period <= 2 else 3) :] == tokens[-period:] * repeats
    ]
