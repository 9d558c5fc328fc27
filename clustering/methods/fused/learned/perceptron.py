"""A network of plain layers."""

import numpy as np

from clustering.methods.fused.learned.weights import Weights


class Perceptron(Weights):
    def odds(self, inputs: np.ndarray) -> np.ndarray:
        """[case, input] to each case's log odds."""
        state = inputs @ self.arrays["weight0"] + self.arrays["bias0"]
        for layer in range(1, len(self.arrays) // 2):
            state = np.maximum(state, 0) @ self.arrays[f"weight{layer}"] + self.arrays[f"bias{layer}"]
        return state[:, 0]
