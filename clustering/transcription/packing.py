"""Packing utterances into Whisper's 30 s windows, so that it spends no time on silence."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from clustering.timeline import RATE
from clustering.transcription.utterances import Utterance, quietest

WINDOW = 30 * RATE - RATE // 4
GAP = RATE // 4
LEEWAY = 4 * RATE  # a window with less room than this is full
LEVEL = 0.08


@dataclass(frozen=True)
class Window:
    """`starts` are the samples at which its utterances begin."""

    utterances: tuple[Utterance, ...]
    starts: tuple[int, ...]

    def sound(self) -> np.ndarray:
        sound = np.zeros(self.starts[-1] + len(self.utterances[-1].sound), np.float32)
        for utterance, start in zip(self.utterances, self.starts, strict=True):
            sound[start : start + len(utterance.sound)] = utterance.sound * (LEVEL / (utterance.sound.std() + 1e-12))
        return sound

    def utterance_at(self, sample: int) -> int:
        """The index of the nearest utterance."""
        return bisect_right(self.starts, sample + GAP // 2) - 1

    def time_ms(self, index: int, sample: int) -> int:
        """In the recording, and inside that utterance."""
        utterance = self.utterances[index]
        return min(utterance.start_ms + max(sample - self.starts[index], 0) * 1000 // RATE, utterance.end_ms)


def pack(utterances: Iterable[Utterance]) -> Iterator[Window]:
    held: list[Utterance] = []
    starts = [0]
    for utterance in utterances:
        while len(utterance.sound) > (room := WINDOW - starts[-1]):
            if room > LEEWAY:
                first = max(room - LEEWAY, RATE)
                cut = first + quietest(utterance.sound[first : min(room, len(utterance.sound) - RATE)])
                held.append(utterance.part(0, cut))
                utterance = utterance.part(cut, len(utterance.sound))
            yield Window(tuple(held), tuple(starts[: len(held)]))
            held, starts = [], [0]
        held.append(utterance)
        starts.append(starts[-1] + len(utterance.sound) + GAP)
    if held:
        yield Window(tuple(held), tuple(starts[:-1]))
