"""A network's weights, kept with the names of the inputs that it learned from."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from clustering.errors import ModelError

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Weights:
    arrays: dict[str, np.ndarray]
    probe_answer: np.ndarray  # what it answered to made-up inputs as it was trained
    sha256: str = ""

    @classmethod
    def load(cls, path: Path, inputs: Sequence[str]) -> Self:
        content = path.read_bytes()
        arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
        learned = arrays.pop("inputs").tolist()
        if learned != list(inputs):
            different = ", ".join(sorted(set(learned) ^ set(inputs))) or "their order"
            raise ModelError(f"{path.name} learned from other inputs ({different}). Train it again.")
        probe_answer = arrays.pop("probe_answer")
        return cls(arrays, probe_answer, hashlib.sha256(content).hexdigest())

    def save(self, path: Path, inputs: Sequence[str]) -> None:
        np.savez(path, allow_pickle=False, inputs=np.array(inputs), probe_answer=self.probe_answer, **self.arrays)
