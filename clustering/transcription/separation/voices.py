"""Guided source separation from top to bottom."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import scipy.fft
from threadpoolctl import threadpool_limits

from clustering.audio.sound import Audio
from clustering.threads import parallel_map
from clustering.timeline import RATE, Diarization, Turn
from clustering.transcription.separation.beamformer import beamform
from clustering.transcription.separation.dereverberation import dereverberate
from clustering.transcription.separation.microphones import Microphones
from clustering.transcription.separation.mixture import fit_masks, sharpened

FFT_SIZE, HOP = 1024, 256
WINDOW = np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)
PER_MS = RATE // 1000
BLOCK_MS = 110_000  # turns that start within this time share one model of the room
CONTEXT_MS = 6000
GUIDE_MS = 100  # by which a speaker may be heard outside their labels
VALUES_AT_ONCE = 32  # bins times microphones squared: about what fits the processor's cache


def separate(audio: Audio, labels: Diarization, turns: Sequence[Turn], microphones: Microphones) -> list[np.ndarray]:
    """The sound of each of `turns`. `labels` say who else talks when.

    The turns are in time order, and short enough to hold in memory: a minute or two.
    """
    if microphones.count == 1 or not turns:
        return [microphones.read(audio, turn.start_ms * PER_MS, turn.end_ms * PER_MS)[0] for turn in turns]
    first, length = turns[0].start_ms, turns[-1].start_ms - turns[0].start_ms + 1
    count = -(-length // BLOCK_MS)
    blocks = groupby(turns, lambda turn: (turn.start_ms - first) * count // length)
    with threadpool_limits(1):  # the work is spread over the cores here, and BLAS would fight it
        return [sound for _, block in blocks for sound in _separate_block(audio, labels, list(block), microphones)]


def _separate_block(audio: Audio, labels: Diarization, turns: list[Turn], microphones: Microphones) -> list[np.ndarray]:
    first = max(turns[0].start_ms - CONTEXT_MS, 0) * PER_MS
    last_ms = max(turn.end_ms for turn in turns)
    end = max(last_ms, min(last_ms + CONTEXT_MS, audio.duration_ms)) * PER_MS
    spectra, level = _transform(microphones.read(audio, first - FFT_SIZE // 2, end + FFT_SIZE // 2 + 2 * HOP))

    def frames(turn: Turn, margin_ms: int = 0) -> slice:
        start, stop = (turn.start_ms - margin_ms) * PER_MS - first, (turn.end_ms + margin_ms) * PER_MS - first
        return slice(max(start // HOP, 0), stop // HOP + 2)

    talking: dict[str, np.ndarray] = {}
    near = [turn for turn in labels if turn.end_ms * PER_MS > first and turn.start_ms * PER_MS < end]
    for turn, margin in [*((turn, GUIDE_MS) for turn in near), *((turn, 0) for turn in turns)]:
        talking.setdefault(turn.speaker, np.zeros(spectra.shape[2], np.float32))[frames(turn, margin)] = 1
    allowed = np.stack([*talking.values(), np.ones(spectra.shape[2], np.float32)])  # noise is always there
    masks = np.empty((len(spectra), *allowed.shape), np.float32)
    step = max(1, VALUES_AT_ONCE // microphones.count**2)

    def fit(low: int) -> None:
        bins = slice(low, low + step)
        spectra[bins] = dereverberate(spectra[bins])
        masks[bins] = fit_masks(spectra[bins], allowed)

    def voice(turn: Turn) -> np.ndarray:
        own = frames(turn)
        present = np.flatnonzero(allowed[:, own].any(axis=1))
        shares = dict(zip(present, sharpened(masks[:, present, own]).swapaxes(0, 1), strict=True))
        spectrum = beamform(spectra[..., own], shares[list(talking).index(turn.speaker)], shares[len(talking)])
        return (
            level * _inverse(spectrum)[turn.start_ms * PER_MS - first - own.start * HOP :][: turn.duration_ms * PER_MS]
        )

    list(parallel_map(fit, range(0, len(spectra), step)))
    return list(parallel_map(voice, turns))


def _transform(sound: np.ndarray) -> tuple[np.ndarray, np.float32]:
    """[microphone, sample] to [bin, microphone, frame], divided by the sound's level; and that level."""
    level = sound[:, ::7].std() + np.float32(1e-12)
    window = WINDOW / level
    frames = np.lib.stride_tricks.sliding_window_view(sound, FFT_SIZE, axis=1)[:, ::HOP]
    spectra = np.empty((FFT_SIZE // 2 + 1, *frames.shape[:2]), np.complex64)

    def fill(first: int) -> None:
        spectra[..., first : first + 128] = scipy.fft.rfft(frames[:, first : first + 128] * window).transpose(2, 0, 1)

    list(parallel_map(fill, range(0, frames.shape[1], 128)))
    return spectra, level


def _inverse(spectrum: np.ndarray) -> np.ndarray:
    """[bin, frame] to samples, from the first frame's centre on."""
    quarters = (scipy.fft.irfft(spectrum.T) * WINDOW).reshape(spectrum.shape[1], -1, HOP)
    sound = np.zeros((len(quarters) + quarters.shape[1], HOP), np.float32)
    for index in range(quarters.shape[1]):
        sound[index : index + len(quarters)] += quarters[:, index]
    return sound.ravel()[FFT_SIZE // 2 :] / (WINDOW @ WINDOW / HOP)
