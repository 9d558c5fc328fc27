"""Splitting a recording into the sources that are diarized one by one."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from clustering.audio.channels import Channels
from clustering.audio.sound import Audio
from clustering.timeline import RATE

LEVEL_HOP = 160
BLOCK = 60 * RATE
ECHO_FRAMES = 25  # how long a leak may lag behind its source and ring after it
LEAK_MARGIN = 3.0


@dataclass(frozen=True)
class Source:
    """The sound of one room or one line. `stereo` is whether its channels can tell places apart."""

    audio: Audio
    channels: Channels

    @property
    def stereo(self) -> bool:
        return self.channels.kind == "pair"

    def mono(self, start: int, stop: int) -> np.ndarray:
        return self.channels.mix(self.audio.read(start, stop))


def split_sources(audio: Audio, channels: Channels) -> list[Source]:
    if channels.kind != "separate":
        return [Source(audio, channels)]
    power = np.concatenate(
        [(block.T.reshape(2, -1, LEVEL_HOP) ** 2).mean(axis=2) for _, block in _blocks(audio)], axis=1
    )
    return [
        Source(Audio(_without_leak(audio, side, power, channels.leaks[side]), 1), Channels("mono", (1.0,)))
        for side in (0, 1)
    ]


def _blocks(audio: Audio) -> Iterator[tuple[int, np.ndarray]]:
    for start in range(0, audio.samples, BLOCK):
        length = min(BLOCK, audio.samples - start)
        yield start, audio.read(start, start + length + -length % LEVEL_HOP)


def _without_leak(audio: Audio, side: int, power: np.ndarray, leak: float) -> Iterator[np.ndarray]:
    """One channel, with plain noise at its own floor wherever it holds only the other channel's leak.

    Turning the leak down would not do: the segmentation network hears speech at any level.
    """
    own, other = ndimage.uniform_filter1d(power[[side, 1 - side]], 9, axis=1)
    floor = max(float(np.percentile(own, 5)), 0.0)
    ringing = ndimage.maximum_filter1d(other, ECHO_FRAMES, origin=ECHO_FRAMES // 2 - 2)
    echo = LEAK_MARGIN * leak * ringing
    # A leak that is weaker than a fan's rumble is still heard above it, at higher pitches.
    other_talks = ringing > max(0.01 * np.percentile(other, 95), 10 * np.percentile(other, 5))
    only_leak = ((echo > floor) | (other_talks & (leak > 0))) & (own < echo + 2 * floor)
    only_leak = ndimage.binary_opening(ndimage.binary_closing(only_leak, np.ones(7)), np.ones(20))
    kept = 1 - ndimage.uniform_filter1d(only_leak.astype(np.float32), 3)
    rng = np.random.default_rng(0)
    for start, block in _blocks(audio):
        gain = np.repeat(kept[start // LEVEL_HOP : (start + len(block)) // LEVEL_HOP], LEVEL_HOP)
        noise = rng.standard_normal(len(block), dtype=np.float32) * np.float32(0.5 * np.sqrt(floor))
        yield (gain * block[:, side] + (1 - gain) * noise)[: audio.samples - start]
