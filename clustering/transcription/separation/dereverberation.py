"""Weighted prediction error (Nakatani and others, 2010): take away what earlier frames predict, which is the echo."""

import numpy as np

DELAY = 2  # frames, so that the direct sound and its first reflections stay
MOST_TAPS = 12
MOST_TERMS = 48  # taps times microphones, by which the work grows as a square
ROUNDS = 2
MOST_STRIDE = 3  # frames overlap so much that, of many, every third tells nearly as much as all
FRAMES_A_TERM = 25  # with fewer, the prediction would fit the voice itself


def dereverberate(spectra: np.ndarray) -> np.ndarray:
    """[bin, microphone, frame], in and out."""
    _, microphones, frames = spectra.shape
    taps = min(MOST_TAPS, min(MOST_TERMS, frames // FRAMES_A_TERM) // microphones)
    if not taps:
        return spectra
    stride = min(MOST_STRIDE, frames // (FRAMES_A_TERM * taps * microphones))
    padded = np.pad(spectra, ((0, 0), (0, 0), (DELAY + taps - 1, 0)))
    past = np.concatenate([padded[..., tap : tap + frames] for tap in range(taps)], axis=1)
    before, now = (np.ascontiguousarray(each[..., ::stride]) for each in (past, spectra))
    conjugate, dry = before.conj(), now
    for _ in range(ROUNDS):
        power = (np.abs(dry) ** 2).mean(axis=1, keepdims=True)
        weighted = conjugate * (1 / (power + 1e-4 * power.mean(axis=2, keepdims=True) + 1e-20))
        filters = np.linalg.solve(loaded(weighted @ before.mT, 1e-4), weighted @ now.mT).mT
        dry = now - filters @ before
    return spectra - filters @ past


def loaded(covariances: np.ndarray, share: float) -> np.ndarray:
    """With a share of the diagonal's mean added to it, so that each can be inverted."""
    size = covariances.shape[-1]
    mean = np.trace(covariances, axis1=-2, axis2=-1).real[..., None, None] / size
    return covariances + (share * mean + 1e-12) * np.eye(size, dtype=np.float32)
