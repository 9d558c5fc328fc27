"""Teaching the network that judges whether two groups of pieces are one speaker."""

from collections.abc import Iterable

import numpy as np
import torch

from clustering.methods.fused.learned.perceptron import Perceptron
from clustering.methods.fused.learned.temporal import TemporalNetwork
from training.corpus import Example
from training.fitting import fit, standardising
from training.pairs import labelled_pairs, random_view
from training.twins import PerceptronTwin

VIEWS = 6
WIDTHS = (96, 48)
UPDATES = 3000
BATCH = 512
JITTER = 0.2  # of each input's spread: real recordings won't match the simulated ones' figures closely

Pairs = tuple[np.ndarray, np.ndarray, np.ndarray]  # inputs, targets, and which are for validation


def collect(examples: Iterable[Example], screen: TemporalNetwork, likeness: Perceptron | None) -> Pairs:
    """The pairs that clustering meets with this network, or by plain cosines before there is one."""
    pairs = []
    for example in examples:
        rng = np.random.default_rng([example.seed, likeness is None])
        hearing = example.hearing(screen)
        for _ in range(VIEWS if example.truth.any() else 0):
            if view := random_view(rng, hearing, example.truth):
                inputs, targets = labelled_pairs(rng, view, likeness)
                pairs.append((inputs, targets, np.full(len(targets), example.validates)))
    return tuple(map(np.concatenate, zip(*pairs, strict=True)))


def train(rounds: list[Pairs], start: Perceptron | None) -> Perceptron:
    torch.manual_seed(0)
    inputs, targets, validates = (torch.from_numpy(np.concatenate(part)) for part in zip(*rounds, strict=True))
    taught, kept = torch.nonzero(~validates)[:, 0], torch.nonzero(validates)[:, 0]
    network = PerceptronTwin(standardising(inputs[::20].numpy()), WIDTHS)
    if start:
        network.start_from(start)
    noise = JITTER * network.spread * torch.randn(50 * BATCH, inputs.shape[1])  # drawing it afresh costs the most

    def loss(cases: torch.Tensor, jitter: torch.Tensor | float) -> torch.Tensor:
        odds = network(inputs[cases].float() + jitter)
        return torch.nn.functional.binary_cross_entropy_with_logits(odds, targets[cases].float())

    def batch_loss() -> torch.Tensor:
        return loss(taught[torch.randint(len(taught), (BATCH,))], noise[torch.randint(len(noise), (BATCH,))])

    fit(network, batch_loss, lambda: loss(kept, 0).item(), UPDATES, gently=bool(start))
    return network.exported()
