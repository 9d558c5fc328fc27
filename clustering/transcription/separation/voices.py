"""Guided source separation from top to bottom."""

from collections.abc import Iterator, Sequence

import numpy as np
import scipy.fft

from clustering.audio.sound import Audio
from clustering.threads import parallel_map
from clustering.timeline import RATE, Diarization, Turn
from clustering.transcription.separation.beamformer import beamform
from clustering.transcription.separation.dereverberation import dereverberate
from clustering.transcription.separation.microphones import Microphones
from clustering.transcription.separation.mixture import fit_masks

FFT_SIZE, HOP = 1024, 256
PER_MS = RATE // 1000
BLOCK_MS = 50_000  # turns within this time share one model of the room
CONTEXT_MS = 8000
GUIDE_MS = 100  # by which a speaker may be heard outside their labels
VALUES_AT_ONCE = 64  # bins times microphones squared: what fits the processor's cache
WPE = 1


def separate(audio: Audio, labels: Diarization, turns: Sequence[Turn], microphones: Microphones) -> list[np.ndarray]:
    """The sound of each of `turns`, which are in time order and under a minute long. `labels` say who else talks."""
    if microphones.count == 1:
        return [microphones.read(audio, turn.start_ms * PER_MS, turn.end_ms * PER_MS)[0] for turn in turns]
    blocks = parallel_map(lambda block: _separate_block(audio, labels, block, microphones), _blocks(turns))
    return [sound for block in blocks for sound in block]


def _blocks(turns: Sequence[Turn]) -> Iterator[list[Turn]]:
    block: list[Turn] = []
    for turn in turns:
        if block and turn.end_ms - block[0].start_ms > BLOCK_MS:
            yield block
            block = []
        block.append(turn)
    if block:
        yield block


def _separate_block(audio: Audio, labels: Diarization, turns: list[Turn], microphones: Microphones) -> list[np.ndarray]:
    first = max(turns[0].start_ms - CONTEXT_MS, 0) * PER_MS
    end = max(turn.end_ms for turn in turns)
    end = max(end, min(end + CONTEXT_MS, audio.duration_ms)) * PER_MS
    spectra = _transform(microphones.read(audio, first - FFT_SIZE // 2, end + FFT_SIZE // 2 + 2 * HOP))

    def frames(turn: Turn, margin_ms: int = 0) -> slice:
        start, stop = (turn.start_ms - margin_ms) * PER_MS - first, (turn.end_ms + margin_ms) * PER_MS - first
        return slice(max(start // HOP, 0), max(stop // HOP + 2, 0))

    talking: dict[str, np.ndarray] = {}
    near = [turn for turn in labels if turn.end_ms * PER_MS > first and turn.start_ms * PER_MS < end]
    for turn, margin in [*((turn, GUIDE_MS) for turn in near), *((turn, 0) for turn in turns)]:
        talking.setdefault(turn.speaker, np.zeros(spectra.shape[2], np.float32))[frames(turn, margin)] = 1
    allowed = np.stack([*talking.values(), np.ones(spectra.shape[2], np.float32)])  # noise is always there

    masks = np.empty((len(spectra), *allowed.shape), np.float32)
    step = max(1, VALUES_AT_ONCE // microphones.count**2)
    for bins in (slice(low, low + step) for low in range(0, len(spectra), step)):
        if WPE:
            spectra[bins] = dereverberate(spectra[bins])
        masks[bins] = fit_masks(spectra[bins], allowed)

    sounds = []
    for turn in turns:
        own, source = frames(turn), list(talking).index(turn.speaker)
        mask = masks[:, source, own]
        sound = _inverse(beamform(spectra[..., own], mask, 1 - mask - masks[:, -1, own]))
        sounds.append(sound[turn.start_ms * PER_MS - first - own.start * HOP :][: turn.duration_ms * PER_MS])
    return sounds


_WINDOW = np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)


def _transform(sound: np.ndarray) -> np.ndarray:
    """[microphone, sample] to [bin, microphone, frame], at one level whatever the recording's."""
    window = _WINDOW / (sound.std() + np.float32(1e-12))
    frames = np.lib.stride_tricks.sliding_window_view(sound, FFT_SIZE, axis=1)[:, ::HOP]
    spectra = np.empty((FFT_SIZE // 2 + 1, *frames.shape[:2]), np.complex64)
    for index, own in enumerate(frames):
        spectra[:, index] = scipy.fft.rfft(own * window).T
    return spectra


def _inverse(spectrum: np.ndarray) -> np.ndarray:
    """[bin, frame] to samples, from the first frame's centre on."""
    quarters = (scipy.fft.irfft(spectrum.T) * _WINDOW).reshape(spectrum.shape[1], -1, HOP)
    sound = np.zeros((len(quarters) + quarters.shape[1], HOP), np.float32)
    for index in range(quarters.shape[1]):
        sound[index : index + len(quarters)] += quarters[:, index]
    return sound.ravel()[FFT_SIZE // 2 :]
