"""When each token was said, from where the decoder listened as it wrote it."""

import numpy as np

from clustering.features.spatial import compiled


def token_starts(focus: np.ndarray) -> np.ndarray:
    """From [token, frame] attention to each token's first frame. They never go back."""
    shares = focus / (np.linalg.norm(focus, axis=0) + 1e-9)
    return _warp(np.ascontiguousarray(shares))


@compiled
def _warp(gains: np.ndarray) -> np.ndarray:
    """Give each frame to one token, in order, for the greatest total. A token may get none."""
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
