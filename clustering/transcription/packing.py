"""Packing clips into Whisper's 30 s windows, so that it spends no time on silence."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from clustering.timeline import RATE
from clustering.transcription.clips import Clip, quietest

WINDOW = 30 * RATE - RATE // 2
GAP = RATE // 4
LEEWAY = 5 * RATE  # a window with less room than this is full
LEVEL = 0.08


@dataclass(frozen=True)
class Window:
    """`starts` are the samples at which its clips begin."""

    clips: tuple[Clip, ...]
    starts: tuple[int, ...]

    def sound(self) -> np.ndarray:
        sound = np.zeros(self.starts[-1] + len(self.clips[-1].sound), np.float32)
        for clip, start in zip(self.clips, self.starts, strict=True):
            sound[start : start + len(clip.sound)] = clip.sound * (LEVEL / (clip.sound.std() + 1e-12))
        return sound

    def clip_at(self, sample: int) -> int:
        """The index of the nearest clip."""
        return bisect_right(self.starts, sample + GAP // 2) - 1

    def time_ms(self, index: int, sample: int) -> int:
        """In the recording, and inside that clip."""
        clip = self.clips[index]
        return min(clip.start_ms + max(sample - self.starts[index], 0) * 1000 // RATE, clip.end_ms)


def pack(clips: Iterable[Clip]) -> Iterator[Window]:
    held: list[Clip] = []
    starts = [0]
    for clip in clips:
        while len(clip.sound) > (room := WINDOW - starts[-1]):
            if room > LEEWAY:
                first = max(room - LEEWAY, RATE)
                cut = first + quietest(clip.sound[first : min(room, len(clip.sound) - RATE)])
                held.append(clip.part(0, cut))
                clip = clip.part(cut, len(clip.sound))
            yield Window(tuple(held), tuple(starts[: len(held)]))
            held, starts = [], [0]
        held.append(clip)
        starts.append(starts[-1] + len(clip.sound) + GAP)
    if held:
        yield Window(tuple(held), tuple(starts[:-1]))
