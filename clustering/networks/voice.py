"""The voice network (CAM++): an embedding, a unit vector that says whose voice a stretch of speech holds."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clustering.features import kaldi
from clustering.networks.files import VOICE
from clustering.networks.session import Network, Port, load_network, normalised
from clustering.threads import parallel_map

BANDS = 80
DIMENSIONS = 192
# In filterbank frames. Clips are cut to a few lengths, since only those of one length share a batch.
CLIP_LENGTHS = np.arange(20, 201, 10)
FRAMES_A_BATCH = 1200


@dataclass(frozen=True)
class VoiceNetwork:
    """To try another, override `embed` and `dimensions`."""

    network: Network
    dimensions: int = DIMENSIONS

    @property
    def sha256(self) -> str:
        """Embeddings can be compared only if they come from networks with the same one."""
        return self.network.sha256

    def embed(self, clips: np.ndarray) -> np.ndarray:
        """[clip, sample] to [clip, dimension]."""
        bank = kaldi.kaldi_filterbank(normalised(clips), BANDS)
        vectors = np.nan_to_num(self.network(bank - bank.mean(axis=1, keepdims=True)))
        return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)

    def embed_spans(self, read: Callable[[int, int], np.ndarray], spans: np.ndarray) -> np.ndarray:
        """[span, dimension], from the middle two seconds of each (start, stop) in the samples that `read` gives."""
        lengths = CLIP_LENGTHS[np.abs(np.diff(spans) / kaldi.HOP - CLIP_LENGTHS).argmin(axis=1)]
        batches = []
        for length in np.unique(lengths)[::-1]:
            alike = np.flatnonzero(lengths == length)
            batches += np.array_split(alike, -(-len(alike) * length // FRAMES_A_BATCH))

        def describe(batch: np.ndarray) -> np.ndarray:
            samples = kaldi.samples_for(lengths[batch[0]])
            starts = (spans[batch].sum(axis=1) - samples) // 2
            return self.embed(np.stack([read(start, start + samples) for start in starts]))

        vectors = np.zeros((len(spans), self.dimensions), dtype=np.float32)
        for batch, described in zip(batches, parallel_map(describe, batches), strict=True):
            vectors[batch] = described
        return vectors


def load_voice() -> VoiceNetwork:
    return VoiceNetwork(load_network(VOICE, Port("x", 3, BANDS), Port("embedding", 2, DIMENSIONS), _unrectified))


def _unrectified(content: bytes) -> bytes:
    """Some exports of these weights end in a ReLU, which 3D-Speaker's network lacks.

    It erases half of each embedding, and raises the cosine of two strangers from 0.1 to 0.4. In its place goes the
    mean of one input, which is that input.
    """
    node = b'/xvector/dense/nonlinear/relu/Relu"\x04'  # its name, then the tag and length of its operator's
    return content.replace(node + b"Relu", node + b"Mean")
