"""The frames of the published methods: 512 samples every 256, taken from a recording a block at a time."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from clustering.audio.sound import Audio
from clustering.progress import Progress
from clustering.threads import parallel_map
from clustering.timeline import FrameGrid

FRAME = 512
GRID = FrameGrid(hop=256, first_centre=128)
WINDOW = np.hanning(FRAME).astype(np.float32)  # Hamming's would leak into the empty bands of telephone speech
FRAMES_A_BLOCK = 1024

Measured = TypeVar("Measured")


def frames_of(signal: np.ndarray) -> np.ndarray:
    """A view of [..., samples] as [..., frames, FRAME]."""
    return sliding_window_view(signal, FRAME, axis=-1)[..., :: GRID.hop, :]


def measure_blocks(
    audio: Audio, measure: Callable[[slice, np.ndarray], Measured], progress: Progress
) -> Iterator[tuple[slice, Measured]]:
    """Each block's frame numbers, and what `measure` makes of them and of the samples that those frames cover."""
    count = GRID.count(audio.samples)
    blocks = [slice(first, min(first + FRAMES_A_BLOCK, count)) for first in range(0, count, FRAMES_A_BLOCK)]

    def work(block: slice) -> Measured:
        start, stop = GRID.centre(block.start) - FRAME // 2, GRID.centre(block.stop - 1) + FRAME // 2
        return measure(block, audio.read(start, stop))

    for block, measured in zip(blocks, parallel_map(work, blocks), strict=True):
        progress(block.stop / count)
        yield block, measured
