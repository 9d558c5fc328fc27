"""Step 1: how many speak in each frame, from the segmentation network's overlapping windows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from clustering.audio.sources import Source
from clustering.methods.registry import Progress
from clustering.networks.segmentation import GRID, MEMBERS, WINDOW_FRAMES, WINDOW_SAMPLES, SegmentationNetwork
from clustering.threads import parallel_map

HOP_FRAMES = 296
# With place to go on and plenty of speech to learn it from, windows that overlap less do as well.
SPARSE_HOP_FRAMES = 480
LONG_FRAMES = GRID.frames_in(600)
BATCH = 4
CHANGE_FRAMES = 6
STEADY_FRAMES = GRID.frames_in(2)
FAINTNESS = (17, 25, 35, 45), (0, 2.5, 3.5, 12)  # decibels under the loud speech, and the log of the suspicion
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

    def counts(self) -> np.ndarray:
        """[frame, 3]: the probabilities that nobody, one and two speak."""
        return self.average(self.classes @ HEADCOUNTS, 3)

    def silent(self) -> np.ndarray:
        return self.counts()[:, 0] > 0.9

    def fewest_speakers(self) -> int:
        """As many as it hears in a good share of the windows: more often than it imagines a second voice."""
        heard = ((self.classes @ MEMBERS > 0.5).sum(axis=1) > GRID.frames_in(0.7)).sum(axis=1)
        return max(count for count in (1, 2, 3) if count == 1 or (heard >= count).sum() > 0.4 * (heard > 0).sum())

    def change(self) -> np.ndarray:
        """[frame]: how far any local speaker's activity moves around it."""
        half = CHANGE_FRAMES // 2
        padded = np.pad(self.classes @ MEMBERS, ((0, 0), (half, half), (0, 0)), mode="edge")
        moves = np.abs(padded[:, CHANGE_FRAMES:] - padded[:, :-CHANGE_FRAMES]).max(axis=2, keepdims=True)
        return self.average(moves, 1)[:, 0]


def find_tracks(source: Source, network: SegmentationNetwork, progress: Progress) -> Tracks:
    frames = max(GRID.count(source.audio.samples), 1)
    last = max(frames - WINDOW_FRAMES, 0)
    hop = SPARSE_HOP_FRAMES if source.stereo and frames > LONG_FRAMES else HOP_FRAMES
    starts = np.array([*range(0, last, hop), last])
    power = np.zeros(last + WINDOW_FRAMES, dtype=np.float32)

    def classify(batch: np.ndarray) -> np.ndarray:
        windows = np.stack([source.mono(first, first + WINDOW_SAMPLES) for first in batch * GRID.hop])
        for start, window in zip(batch, windows, strict=True):
            slopes = np.diff(window)[GRID.centre(0) - GRID.hop // 2 :][: WINDOW_FRAMES * GRID.hop]
            power[start : start + WINDOW_FRAMES] = slopes.reshape(WINDOW_FRAMES, -1).var(axis=1)
        return network.classify(windows)

    batches = [starts[first : first + BATCH] for first in range(0, len(starts), BATCH)]
    results = []
    for classes in parallel_map(classify, batches):
        results.append(classes)
        progress(len(results) / len(batches))
    classes = np.concatenate(results)
    classes[..., 0] += 1e-6
    classes[..., 0] *= _suspicion(power)[starts[:, None] + np.arange(WINDOW_FRAMES)]
    return Tracks(frames, starts, classes / classes.sum(axis=2, keepdims=True))


def _suspicion(power: np.ndarray) -> np.ndarray:
    """For each frame, a factor on the odds that nobody speaks.

    The network turns each window up to full level, and then imagines voices in steady or faint noise.
    """
    smooth = np.convolve(power, np.ones(5), "same") + 1e-30
    steady = ndimage.maximum_filter1d(smooth, STEADY_FRAMES) <= 1.4 * ndimage.median_filter(smooth, STEADY_FRAMES)
    peak = ndimage.maximum_filter1d(smooth, STEADY_FRAMES // 2)
    loud = np.minimum(np.percentile(peak, 97), ndimage.maximum_filter1d(peak, GRID.frames_in(120)))
    return np.where(steady, 1e9, np.exp(np.interp(10 * np.log10(loud / peak), *FAINTNESS)))
