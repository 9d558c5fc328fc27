"""The decoder's two attentions. A row is one token of one hypothesis."""

import numpy as np

from clustering.features.spatial import ONE, ZERO, compiled

HEAD_SIZE = 64  # in every size of Whisper
LOWEST_SCORE = np.float32(-30)
UNROLLED = 8  # features read in one pass over the frames


@compiled
def attend_to_text(
    projected: np.ndarray, cache: np.ndarray, histories: np.ndarray, positions: np.ndarray
) -> np.ndarray:
    """`projected` is [row, query | key | value, head, feature], and `cache` is [slot, key | value, head, feature].

    A row's history lists the slots of its tokens, with its own at its position, so hypotheses share their past.
    """
    heads, scale = cache.shape[2], np.float32(HEAD_SIZE**-0.5)
    out = np.zeros((len(projected), heads, HEAD_SIZE), np.float32)
    for row in range(len(projected)):
        slots = histories[row, : positions[row] + 1]
        scores = np.empty((heads, len(slots)), np.float32)
        for index, slot in enumerate(slots):
            for head in range(heads):
                total = ZERO
                for feature in range(cache.shape[3]):
                    total += projected[row, 0, head, feature] * cache[slot, 0, head, feature]
                scores[head, index] = scale * total
        for head in range(heads):
            _softmax(scores[head])
        for index, slot in enumerate(slots):
            for head in range(heads):
                weight = scores[head, index]
                for feature in range(cache.shape[3]):
                    out[row, head, feature] += weight * cache[slot, 1, head, feature]
    return out.reshape(len(projected), -1)


@compiled
def attend_to_sound(
    queries: np.ndarray,
    memory: np.ndarray,
    steps: np.ndarray,
    means: np.ndarray,
    aligning: np.ndarray,
    focus: np.ndarray,
    out: np.ndarray,
) -> None:
    """One window's rows. `memory` is bytes, [key | value, frame], each feature with its step and mean.

    Reading it is most of a decoder's work, hence the bytes. The `aligning` heads add their weights to `focus`.
    """
    width, frames = queries.shape[1], memory.shape[1]
    scale = np.float32(HEAD_SIZE**-0.5)
    scores = np.empty(frames, np.float32)
    factors = np.empty(UNROLLED, np.float32)
    for head in range(len(aligning)):
        for row in range(len(queries)):
            scores[:] = ZERO  # the keys' means would add the same to every frame, which changes nothing
            for first in range(head * HEAD_SIZE, (head + 1) * HEAD_SIZE, UNROLLED):
                for index in range(UNROLLED):
                    factors[index] = scale * queries[row, first + index] * steps[first + index]
                _add_features(scores, memory[first : first + UNROLLED], factors)
            _softmax(scores)
            for first in range(width + head * HEAD_SIZE, width + (head + 1) * HEAD_SIZE, 4):
                sums = _dot_features(scores, memory[first : first + 4])
                for index in range(4):
                    out[row, first - width + index] = (sums[index] - 128) * steps[first + index] + means[first + index]
            if aligning[head]:
                for frame in range(frames):
                    focus[row, frame] += scores[frame]


@compiled
def _add_features(scores: np.ndarray, features: np.ndarray, factors: np.ndarray) -> None:
    a, b, c, d, e, f, g, h = factors
    for frame in range(len(scores)):
        scores[frame] += (
            a * features[0, frame]
            + b * features[1, frame]
            + c * features[2, frame]
            + d * features[3, frame]
            + e * features[4, frame]
            + f * features[5, frame]
            + g * features[6, frame]
            + h * features[7, frame]
        )


@compiled
def _dot_features(weights: np.ndarray, features: np.ndarray) -> tuple[np.float32, ...]:
    a = b = c = d = ZERO
    for frame in range(len(weights)):
        a += weights[frame] * features[0, frame]
        b += weights[frame] * features[1, frame]
        c += weights[frame] * features[2, frame]
        d += weights[frame] * features[3, frame]
    return a, b, c, d


@compiled
def _softmax(scores: np.ndarray) -> None:
    """In place. exp(x) is a series for exp(x / 64), squared six times: unlike the library's, it is vectorised."""
    most = scores[0]
    for index in range(len(scores)):
        most = max(most, scores[index])
    total = ZERO
    for index in range(len(scores)):
        x = max(scores[index] - most, LOWEST_SCORE) * np.float32(1 / 64)
        power = ONE + x * (ONE + x * (np.float32(1 / 2) + x * np.float32(1 / 6)))
        for _ in range(6):
            power *= power
        scores[index] = power
        total += power
    for index in range(len(scores)):
        scores[index] *= ONE / total
