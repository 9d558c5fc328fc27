"""Step 6: a small temporal network, the same for every speaker, decides who talks in each step."""

import functools
from pathlib import Path

import numpy as np
from scipy.special import expit

from clustering.methods.fused.decide.evidence import Evidence
from clustering.threads import parallel_map

WEIGHTS_FILE = Path(__file__).with_name("decision.npz")
DILATIONS = (1, 2, 4, 8, 16, 32, 1)
CONTEXT = sum(DILATIONS)
STEPS_AT_ONCE = 1500
MOST_AT_ONCE = 4


def decide(evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
    """The [step, speaker] probabilities that each talks, and the [step, n] ones that more than n talk."""

    def some(first: int) -> np.ndarray:
        start = max(first - CONTEXT, 0)
        seen = slice(start, first + STEPS_AT_ONCE + CONTEXT)
        odds = _network(evidence.own[:, seen].astype(np.float32), evidence.shared[seen].astype(np.float32))
        return odds[:, first - start :][:, :STEPS_AT_ONCE]

    chances = expit(np.concatenate(list(parallel_map(some, range(0, len(evidence.shared), STEPS_AT_ONCE))), axis=1).T)
    return chances[:, :-MOST_AT_ONCE], chances[:, -MOST_AT_ONCE:]


def by_rank(values: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """[step, n] values to [step, speaker]: the n-th likeliest speaker gets the n-th, and those beyond get 0."""
    rank = np.argsort(np.argsort(-chances, axis=1), axis=1)
    return np.take_along_axis(np.pad(values, ((0, 0), (0, 1))), np.minimum(rank, MOST_AT_ONCE), axis=1)


@functools.cache
def _weights() -> dict[str, np.ndarray]:
    return dict(np.load(WEIGHTS_FILE, allow_pickle=False))


def _network(own: np.ndarray, shared: np.ndarray) -> np.ndarray:
    weights = _weights()
    state = np.maximum(own @ weights["own"] + (shared @ weights["shared"] + weights["bias"]), 0)
    for layer, dilation in enumerate(DILATIONS):
        earlier, now, later = weights["taps"][layer]
        # Speakers learn of each other through their maximum, so their order and number don't matter.
        inner = state @ now + (state.max(axis=0) @ weights["everyone"][layer] + weights["inner_bias"][layer])
        inner[:, dilation:] += state[:, :-dilation] @ earlier
        inner[:, :-dilation] += state[:, dilation:] @ later
        state += np.maximum(inner, 0, out=inner) @ weights["outer"][layer]
    each = state @ weights["last"] + weights["last_bias"]
    headcount = np.hstack([state.max(axis=0), expit(each).sum(axis=0)[:, None], shared])
    headcount = np.maximum(headcount @ weights["count"] + weights["count_bias"], 0)
    return np.vstack([each, (headcount @ weights["count_last"] + weights["count_last_bias"]).T])
