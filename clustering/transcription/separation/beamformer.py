"""From masks to one voice: the MVDR beamformer in the form of Souden, Benesty and Affes (2010)."""

import numpy as np

from clustering.transcription.separation.dereverberation import loaded

MASK_FLOOR = 0.2
MASKED_UP_TO = 2
LOADING = 1e-3


def beamform(spectra: np.ndarray, mask: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """From [bin, microphone, frame] and the speaker's [bin, frame] mask, to their [bin, frame] spectrum."""
    transposed = spectra.conj().mT
    own = (spectra * mask[:, None]) @ transposed
    rest = spectra @ transposed - own
    ratio = np.linalg.solve(loaded(rest + 1e-4 * own, LOADING), own)
    beams = ratio / (np.trace(ratio, axis1=1, axis2=2).real[:, None, None] + 1e-10)  # a column for each microphone
    kept, leaked = ((beams.conj() * (covariance @ beams)).real.sum(axis=(0, 1)) for covariance in (own, rest))
    voice = (beams[:, None, :, np.argmax(kept / (leaked + 1e-20))].conj() @ spectra)[:, 0]
    if spectra.shape[1] > MASKED_UP_TO:
        return voice
    return voice * np.maximum(1 - rivals if RIVALS else mask, MASK_FLOOR)


RIVALS = 0
