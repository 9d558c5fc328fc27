"""The networks that the method runs. Any of them can be replaced, to try a better one."""

from dataclasses import dataclass
from pathlib import Path

from clustering.methods.fused.cluster.likeness import LIKENESS_INPUTS
from clustering.methods.fused.decide.evidence import OWN_INPUTS, SHARED_INPUTS
from clustering.methods.fused.describe.screen import SCREEN_INPUTS
from clustering.methods.fused.learned.perceptron import Perceptron
from clustering.methods.fused.learned.temporal import TemporalNetwork
from clustering.methods.fused.learned.weights import FOLDER
from clustering.networks.segmentation import SegmentationNetwork
from clustering.networks.voice import VoiceNetwork


@dataclass(frozen=True)
class Networks:
    segmentation: SegmentationNetwork
    voice: VoiceNetwork | None
    screen: TemporalNetwork
    likeness: Perceptron
    decision: TemporalNetwork

    @classmethod
    def load(cls, segmentation: SegmentationNetwork, voice: VoiceNetwork | None, folder: Path = FOLDER) -> "Networks":
        """The two big networks, with our own from `folder`."""
        return cls(
            segmentation,
            voice,
            TemporalNetwork.load(folder / "screen.npz", SCREEN_INPUTS),
            Perceptron.load(folder / "likeness.npz", LIKENESS_INPUTS),
            TemporalNetwork.load(folder / "decision.npz", OWN_INPUTS + SHARED_INPUTS),
        )

    @property
    def hashes(self) -> dict[str, str]:
        return {name: network.sha256 for name, network in vars(self).items() if network}
