"""Which of a recording's channels are worth listening to for each speaker."""

from dataclasses import dataclass

import numpy as np

from clustering.audio.channels import inspect_channels
from clustering.audio.fold import distinct_channels
from clustering.audio.sound import Audio
from clustering.timeline import RATE, Diarization

MOST_MICROPHONES = 8
FAINTEST = 0.01  # of a speaker's power in their loudest channel. Below it is the other side of a call, or a leak.
LEVEL_MS = 100
BLOCK = 10 * RATE


@dataclass(frozen=True)
class Microphones:
    """With `weights`, the channels carry one signal and are mixed."""

    channels: tuple[int, ...]
    weights: tuple[float, ...] | None = None

    @property
    def count(self) -> int:
        return 1 if self.weights else len(self.channels)

    def read(self, audio: Audio, start: int, stop: int) -> np.ndarray:
        """[microphone, sample]"""
        sound = audio.read(start, stop).T[list(self.channels)]
        return np.array([self.weights], np.float32) @ sound if self.weights else sound


def choose_microphones(audio: Audio, labels: Diarization) -> dict[str, Microphones]:
    if audio.channels <= 2 and not (channels := inspect_channels(audio)).two_signals:
        return dict.fromkeys(labels.speakers, Microphones(tuple(range(audio.channels)), channels.weights))
    starts = range(0, audio.samples, BLOCK)
    distinct = np.array(distinct_channels(audio.read(start, start + BLOCK) for start in starts))
    power = np.concatenate([_power(audio.read(start, start + BLOCK).T[distinct]) for start in starts], axis=1)
    power = np.maximum(power - np.percentile(power[:, : audio.duration_ms // LEVEL_MS + 1], 5, axis=1)[:, None], 0)
    talking = {speaker: np.zeros(power.shape[1], bool) for speaker in labels.speakers}
    for turn in labels:
        talking[turn.speaker][turn.start_ms // LEVEL_MS : turn.end_ms // LEVEL_MS + 1] = True
    alone = np.sum(list(talking.values()), axis=0) == 1
    chosen = {}
    for speaker, own in talking.items():
        heard = power[:, own & alone if (own & alone).sum() * LEVEL_MS >= 1000 else own]
        levels = np.percentile(heard, 75, axis=1)
        loudest = np.argsort(-levels)[:MOST_MICROPHONES]
        chosen[speaker] = Microphones(
            tuple(sorted(distinct[loudest[levels[loudest] >= FAINTEST * levels.max()]].tolist()))
        )
    return chosen


def _power(sound: np.ndarray) -> np.ndarray:
    """Of the difference between samples, in which a rumble counts for little."""
    return (np.diff(sound.reshape(len(sound), -1, LEVEL_MS * RATE // 1000)) ** 2).mean(axis=2)
