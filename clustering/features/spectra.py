"""Each channel's mel energies and first-order energy, frame by frame (Ouamour and Sayoud, II.1 and II.2.B)."""

from dataclasses import dataclass

import numpy as np
import scipy.fft

from clustering.audio.channels import Channels
from clustering.audio.sound import Audio
from clustering.features.frames import FRAME, GRID, WINDOW, frames_of, measure_blocks
from clustering.features.mel import mel_filters
from clustering.progress import Progress
from clustering.timeline import RATE

BANDS = 37
FILTERS = mel_filters(FRAME, BANDS)
TINY = 1e-30
EMPTY_BAND = 1e-5  # of the strongest band's energy
LEAST_BANDWIDTH = 3000
LOG_FLOOR = 1e-7  # of the mean energy: under it lie only rounding noise and bands that a codec emptied


@dataclass(frozen=True)
class Spectra:
    """Channels that carry one signal between them count as one."""

    mel: np.ndarray  # [channel, frame, band]
    magnitude: np.ndarray  # [channel, frame]: the sum of |x| over the samples that a frame stands for
    floor: float

    @property
    def frames(self) -> int:
        return self.mel.shape[1]

    def bandwidth(self) -> float:
        """The frequency, in Hz, over which the recording is empty: 4,000 at most for telephone speech."""
        energies = self.mel.sum(axis=(0, 1), dtype=float)
        highest = np.flatnonzero(energies >= EMPTY_BAND * energies.max())[-1]
        return RATE / 2 if highest == BANDS - 1 else max(LEAST_BANDWIDTH, FILTERS[:, highest].argmax() * RATE / FRAME)

    def log_mel(self, frames: np.ndarray) -> np.ndarray:
        """These frames' log mel energies, in the channel that is louder over them."""
        return np.log(self.mel[self.magnitude[:, frames].sum(axis=1).argmax(), frames] + np.float32(self.floor))


def measure_spectra(audio: Audio, channels: Channels, progress: Progress) -> Spectra:
    margin = (FRAME - GRID.hop) // 2

    def measure(_: slice, samples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        frames = frames_of(samples.T.copy() if channels.two_signals else channels.mix(samples)[None])
        power = np.abs(scipy.fft.rfft(frames * WINDOW)) ** 2
        return power @ FILTERS, np.abs(frames[..., margin:-margin]).sum(axis=-1)

    shape = (2 if channels.two_signals else 1, GRID.count(audio.samples))
    mel, magnitude = np.empty((*shape, BANDS), np.float32), np.empty(shape, np.float32)
    for block, measured in measure_blocks(audio, measure, progress):
        mel[:, block], magnitude[:, block] = measured
    return Spectra(mel, magnitude, LOG_FLOOR * float(mel.sum()) / max(mel.size, 1) + TINY)
