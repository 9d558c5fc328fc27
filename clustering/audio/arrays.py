"""Samples that a program holds in memory. They are decoded as a file is, so that both give the same labels."""

import tempfile
from numbers import Real
from typing import IO, Any

import numpy as np
import soundfile

from clustering.audio.container import MAX_CHANNELS
from clustering.audio.track import LOWEST_RATE
from clustering.errors import AudioError

HIGHEST_RATE = 768_000
BLOCK = 1 << 18


def as_file(samples: Any, rate: float | None) -> IO[bytes]:
    """A temporary file of integer or float samples. Of two axes, the longer is time."""
    if rate is None:
        raise AudioError("An array needs its sample rate, such as rate=44100.")
    if not (isinstance(rate, Real) and LOWEST_RATE <= rate <= HIGHEST_RATE):
        raise AudioError(
            f"The rate must be from {LOWEST_RATE:,} to {HIGHEST_RATE:,} samples a second, not {rate!r:.40}."
        )
    array = np.asarray(samples)
    if array.dtype.kind not in "iuf" or array.ndim not in (1, 2) or not array.size:
        raise AudioError(f"Sound is an array of numbers with one or two axes. This is {array.dtype}, {array.shape}.")
    array = array.reshape(len(array), -1)
    array = array.T if array.shape[1] > len(array) else array
    if array.shape[1] > MAX_CHANNELS:
        raise AudioError(f"The recording has more than {MAX_CHANNELS} channels.")
    silence, full_scale = _range(array)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    with soundfile.SoundFile(file, "w", round(rate), array.shape[1], "FLOAT", format="RF64") as sound:
        for start in range(0, len(array), BLOCK):
            sound.write((array[start : start + BLOCK].astype(np.float32) - silence) / full_scale)
    return file


def _range(array: np.ndarray) -> tuple[float, float]:
    """Wide integers often hold 16 or 24 bits, so their scale comes from the samples and not from their type."""
    if array.dtype.kind == "f":
        return 0, 1
    if array.dtype.kind == "u":
        return (half := 2.0 ** (8 * array.itemsize - 1)), half
    peak = max(int(array.max()), -int(array.min()))
    return 0, next(2.0**bits for bits in (7, 15, 23, 31, 63) if peak <= 2**bits and (bits > 7 or array.itemsize == 1))
