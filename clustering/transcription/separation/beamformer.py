"""From masks to one voice: the MVDR beamformer in the form of Souden, Benesty and Affes (2010)."""

import numpy as np

from clustering.transcription.separation.dereverberation import loaded

MASK_FLOOR = 0.1


def beamform(spectra: np.ndarray, mask: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """From [bin, microphone, frame], and the speaker's and the noise's [bin, frame] masks, to [bin, frame].

    The voice is as the microphone that hears it best would have it, which is the speaker's own if they wear one.
    """
    transposed = spectra.conj().mT
    own = (spectra * mask[:, None]) @ transposed
    rest = (spectra * (1 - mask[:, None])) @ transposed
    ratio = np.linalg.solve(loaded(rest + 1e-4 * own, 1e-3), own)
    beams = ratio / (np.trace(ratio, axis1=1, axis2=2).real[:, None, None] + 1e-10)  # a column for each microphone
    kept, leaked = ((beams.conj() * (covariance @ beams)).real.sum(axis=(0, 1)) for covariance in (own, rest))
    voice = (beams[:, None, :, np.argmax(kept / (leaked + 1e-20))].conj() @ spectra)[:, 0]
    # Only other voices are masked: Whisper minds noise less than the holes that masking it would leave.
    return voice * np.clip((mask + 1e-5) / np.maximum(1 - noise, 1e-5), MASK_FLOOR, 1)
