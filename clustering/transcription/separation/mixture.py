"""Whose each bin is: complex angular central Gaussians, guided by the labels (Boeddeker and others, 2018)."""

import numpy as np
from scipy import ndimage

from clustering.transcription.separation.dereverberation import loaded

ROUNDS = 6
NEIGHBOURS = (15, 1, 3)  # bins, sources, frames


def fit_masks(spectra: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """From [bin, microphone, frame] and which frames each source may explain, to [bin, source, frame].

    Each bin's outer product is kept as real numbers, so that both steps of EM are one product of matrices.
    """
    size = spectra.shape[1]
    power = (np.abs(spectra) ** 2).sum(axis=1, keepdims=True) + np.float32(1e-20)
    products = _outer_products(spectra * (1 / np.sqrt(power)))
    loudness = power / (power + np.median(power[..., ::8], axis=2, keepdims=True))  # faint bins are mostly echo
    masks = np.broadcast_to(allowed / allowed.sum(axis=0), (len(spectra), *allowed.shape))
    weights = masks * allowed.sum(axis=0) ** -4  # each model starts from where its source is most alone
    for _ in range(ROUNDS):
        shapes = loaded(_hermitian(weights @ products.mT, size).astype(np.complex128), 1e-4)
        shapes /= np.linalg.det(shapes).real[..., None, None] ** (1 / size)
        closeness = 1 / np.maximum(_real(np.linalg.inv(shapes)).astype(np.float32) @ products, np.float32(1e-3))
        priors = masks.sum(axis=2, keepdims=True) / allowed.sum(axis=1, keepdims=True)
        masks = closeness**size * allowed * np.maximum(priors, 1e-4)
        masks /= masks.sum(axis=1, keepdims=True)
        weights = masks * closeness * loudness
    return masks


def sharpened(masks: np.ndarray) -> np.ndarray:
    """Each frequency is fitted alone, but a voice fills patches: the neighbours' shares are each bin's prior."""
    masks = masks * np.maximum(ndimage.uniform_filter(masks, NEIGHBOURS), 1e-6)
    return masks / masks.sum(axis=1, keepdims=True)


def _outer_products(unit: np.ndarray) -> np.ndarray:
    """Of unit vectors: the diagonal, then the real and the imaginary parts above it."""
    rows, columns = np.triu_indices(unit.shape[1], 1)
    above = unit[:, rows] * unit.conj()[:, columns]
    return np.concatenate([np.abs(unit) ** 2, above.real, above.imag], axis=1)


def _hermitian(entries: np.ndarray, size: int) -> np.ndarray:
    rows, columns = np.triu_indices(size, 1)
    diagonal, real, imaginary = np.split(entries, [size, size + len(rows)], axis=-1)
    matrices = np.zeros((*entries.shape[:-1], size, size), np.complex64)
    matrices[..., range(size), range(size)] = diagonal
    matrices[..., rows, columns] = real + 1j * imaginary
    matrices[..., columns, rows] = real - 1j * imaginary
    return matrices


def _real(matrices: np.ndarray) -> np.ndarray:
    """Entries whose product with `_outer_products` is the quadratic form."""
    above = 2 * matrices[..., *np.triu_indices(matrices.shape[-1], 1)]
    return np.concatenate([matrices.diagonal(axis1=-2, axis2=-1).real, above.real, above.imag], axis=-1)
