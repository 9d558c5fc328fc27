"""The segmentation network: in ten seconds of sound, which of up to three voices speak in each frame."""

from dataclasses import dataclass

import numpy as np

from clustering.networks.files import SEGMENTATION
from clustering.networks.session import Network, Port, load_network, normalised
from clustering.timeline import FrameGrid

GRID = FrameGrid(hop=270, first_centre=495)
WINDOW_SAMPLES = 160_000
WINDOW_FRAMES = 589
# The network's seven classes, as which of its three local speakers each holds.
MEMBERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], dtype=np.float32)


@dataclass(frozen=True)
class SegmentationNetwork:
    """To try another, override `classify`."""

    network: Network

    @property
    def sha256(self) -> str:
        return self.network.sha256

    def classify(self, windows: np.ndarray) -> np.ndarray:
        """[window, sample] to [window, frame, class] probabilities."""
        return np.exp(self.network(normalised(windows)[:, None]))


def load_segmentation() -> SegmentationNetwork:
    return SegmentationNetwork(load_network(SEGMENTATION, Port("input_values", 3), Port("logits", 3, len(MEMBERS))))
