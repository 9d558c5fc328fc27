"""How many speak in each frame, from the segmentation network's overlapping windows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import logit

from clustering.audio.sources import Source
from clustering.methods.registry import Progress
from clustering.networks.segmentation import GRID, MEMBERS, WINDOW_FRAMES, WINDOW_SAMPLES, SegmentationNetwork
from clustering.threads import parallel_map

HOP_FRAMES = WINDOW_FRAMES // 2 + 2  # every frame is heard twice
# A short recording can afford more windows, and has little else to tell its speakers apart by.
FINE_HOP_FRAMES, FEWEST_WINDOWS = HOP_FRAMES // 4, 24
# With place to go on and plenty of speech to learn it from, windows that overlap less do as well.
SPARSE_HOP_FRAMES, LONG_FRAMES = 480, GRID.frames_in(600)
BATCH = 4
CHANGE_FRAMES = 6  # the network takes about 0.1 s to move from one speaker to the next
SURELY_SILENT = 0.9
SUREST = 0.999  # no network is to be trusted further
TAPER = np.hamming(WINDOW_FRAMES).astype(np.float32)
HEADCOUNTS = np.eye(3, dtype=np.float32)[MEMBERS.sum(axis=1).astype(int)]


@dataclass(frozen=True)
class Tracks:
    """The network's three local speakers in each window. Their order means nothing from window to window."""

    frames: int
    starts: np.ndarray  # [window]: its first frame
    classes: np.ndarray  # [window, frame, class]: probabilities

    @property
    def hop(self) -> int:
        return int(self.starts[1]) if len(self.starts) > 2 else HOP_FRAMES

    def windows(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Each window's frames, and its local speakers' activity [frame, 3] in them."""
        for start, classes in zip(self.starts, self.classes, strict=True):
            yield slice(start, min(start + WINDOW_FRAMES, self.frames)), classes[: self.frames - start] @ MEMBERS

    def average(self, values: Iterator[np.ndarray] | np.ndarray, width: int) -> np.ndarray:
        """Each window's [frame, width] to the recording's, trusting a window most in its middle."""
        total = np.zeros((self.frames, width), dtype=np.float32)
        weight = np.zeros((self.frames, 1), dtype=np.float32)
        for start, window in zip(self.starts, values, strict=True):
            taper = TAPER[: self.frames - start, None]
            total[start : start + WINDOW_FRAMES] += taper * window[: len(taper)]
            weight[start : start + WINDOW_FRAMES] += taper
        total /= weight
        return total

    @cached_property
    def counts(self) -> np.ndarray:
        """[frame, 3]: the probabilities that nobody, one and two speak."""
        return self.average(self.classes @ HEADCOUNTS, 3)

    @property
    def silent(self) -> np.ndarray:
        return self.counts[:, 0] > SURELY_SILENT

    @cached_property
    def change(self) -> np.ndarray:
        """[frame]: how far any local speaker's activity moves around it."""
        half = CHANGE_FRAMES // 2
        padded = np.pad(self.classes @ MEMBERS, ((0, 0), (half, half), (0, 0)), mode="edge")
        moves = np.abs(padded[:, CHANGE_FRAMES:] - padded[:, :-CHANGE_FRAMES]).max(axis=2, keepdims=True)
        return self.average(moves, 1)[:, 0]


def log_odds(chances: np.ndarray) -> np.ndarray:
    return logit(np.clip(chances, 1 - SUREST, SUREST))


def find_tracks(source: Source, network: SegmentationNetwork, progress: Progress) -> Tracks:
    frames = max(GRID.count(source.audio.samples), 1)
    last = max(frames - WINDOW_FRAMES, 0)
    hop = min(max(last // FEWEST_WINDOWS, FINE_HOP_FRAMES), HOP_FRAMES)
    starts = np.array([*range(0, last, SPARSE_HOP_FRAMES if source.stereo and frames > LONG_FRAMES else hop), last])

    def classify(batch: np.ndarray) -> np.ndarray:
        return network.classify(np.stack([source.mono(first, first + WINDOW_SAMPLES) for first in batch * GRID.hop]))

    batches = [starts[first : first + BATCH] for first in range(0, len(starts), BATCH)]
    results = []
    for classes in parallel_map(classify, batches):
        results.append(classes)
        progress(len(results) / len(batches))
    return Tracks(frames, starts, np.concatenate(results))
