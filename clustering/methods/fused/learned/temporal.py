"""A dilated convolution along time, the same for every speaker."""

import numpy as np
from scipy.special import expit

from clustering.methods.fused.learned.weights import Weights
from clustering.threads import parallel_map

STEP = 2  # frames that share one answer
DILATIONS = (1, 2, 4, 8, 16, 32, 1)  # together they reach two seconds each way
CONTEXT = sum(DILATIONS)
STEPS_AT_ONCE = 1500


class TemporalNetwork(Weights):
    def odds(self, own: np.ndarray, shared: np.ndarray) -> np.ndarray:
        """[speaker, step, input] and [step, input] to [step, output] log odds: each speaker's, then any headcounts."""

        def some(first: int) -> np.ndarray:
            start = max(first - CONTEXT, 0)
            seen = slice(start, first + STEPS_AT_ONCE + CONTEXT)
            odds = self._forward(own[:, seen].astype(np.float32), shared[seen].astype(np.float32))
            return odds[first - start :][:STEPS_AT_ONCE]

        return np.concatenate(list(parallel_map(some, range(0, len(shared), STEPS_AT_ONCE))))

    def _forward(self, own: np.ndarray, shared: np.ndarray) -> np.ndarray:
        weights = self.arrays
        state = np.maximum(own @ weights["own"] + (shared @ weights["shared"] + weights["bias"]), 0)
        for dilation, matrices, bias in zip(DILATIONS, weights["layers"], weights["layer_bias"], strict=True):
            earlier, now, later, everyone, outer = matrices
            # Speakers learn of each other through their maximum, so their order and number don't matter.
            inner = state @ now + (state.max(axis=0) @ everyone + bias)
            inner[:, dilation:] += state[:, :-dilation] @ earlier
            inner[:, :-dilation] += state[:, dilation:] @ later
            state += np.maximum(inner, 0, out=inner) @ outer
        each = (state @ weights["last"] + weights["last_bias"]).T
        headcount = np.hstack([state.max(axis=0), expit(each).sum(axis=1, keepdims=True)])
        headcount = np.maximum(headcount @ weights["count"] + weights["count_bias"], 0)
        return np.hstack([each, headcount @ weights["count_last"] + weights["count_last_bias"]])


def to_steps(values: np.ndarray) -> np.ndarray:
    """[frame, ...] to [step, ...]."""
    padded = np.concatenate([values, values[-1:].repeat(-len(values) % STEP, axis=0)])
    return np.mean([padded[offset::STEP] for offset in range(STEP)], axis=0)
