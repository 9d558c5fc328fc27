"""Made-up inputs. Torch's answer to them is saved with the weights, and a test holds numpy to the same answer."""

import numpy as np


def probe(*shape: int) -> np.ndarray:
    return np.sin(np.arange(np.prod(shape)) ** 2).reshape(shape).astype(np.float32)


def for_perceptron(arrays: dict[str, np.ndarray]) -> list[np.ndarray]:
    return [probe(50, len(arrays["weight0"]))]


def for_temporal(arrays: dict[str, np.ndarray]) -> list[np.ndarray]:
    return [probe(3, 150, len(arrays["own"])), probe(150, len(arrays["shared"]))]
