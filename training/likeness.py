"""Train the network that judges whether two groups of pieces are one speaker.

    python -m training.likeness CORPUS

Each run clusters the corpus with the weights that it finds, adds the pairs that it met to CORPUS/pairs, and trains
on all of them. So run it twice: the second time it learns from its own mistakes.
"""

import sys
from pathlib import Path

import numpy as np
import torch

from clustering.methods.fused.cluster.likeness import WEIGHTS_FILE
from training.corpus import load_example
from training.pairs import labelled_pairs, random_view, surveyed

VIEWS = 8
WIDTHS = (96, 48)
UPDATES = 24_000
BATCH = 512


def collect(paths: list[Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    turn = len(list(folder.iterdir()))
    rng = np.random.default_rng(turn)
    pairs = []
    for path in paths:
        example = load_example(path)
        if len(example.pieces) > 5 and example.truth.any():
            survey = surveyed(example)
            views = [random_view(rng, example, survey) for _ in range(VIEWS)]
            pairs += [labelled_pairs(rng, view) for view in views if view is not None]
    features, targets = map(np.concatenate, zip(*pairs, strict=True))
    np.savez(folder / f"{turn}.npz", features=features, targets=targets)


def train(folder: Path) -> None:
    torch.manual_seed(0)
    saved = [np.load(path) for path in sorted(folder.iterdir())]
    features, targets = (torch.from_numpy(np.concatenate([s[name] for s in saved])) for name in ("features", "targets"))
    sample = features[::20].float()
    mean, spread = sample.mean(dim=0), sample.std(dim=0) + 0.02
    sizes = (features.shape[1], *WIDTHS, 1)
    layers = torch.nn.ModuleList(torch.nn.Linear(*sizes[at : at + 2]) for at in range(len(sizes) - 1))
    optimiser = torch.optim.AdamW(layers.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=UPDATES)
    losses = []
    for update in range(1, UPDATES + 1):
        batch = torch.randint(len(targets), (BATCH,))
        state = (features[batch].float() - mean) / spread
        state += 0.15 * torch.randn_like(state)  # real recordings won't match the simulated ones' figures closely
        for layer in layers[:-1]:
            state = layer(state).relu()
        loss = torch.nn.functional.binary_cross_entropy_with_logits(layers[-1](state)[:, 0], targets[batch].float())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if update % 4000 == 0:
            print(f"{update}: loss {np.mean(losses[-4000:]):.4f} on {len(targets)} pairs", flush=True)
    weights = [layer.weight.detach().T for layer in layers]
    biases = [layer.bias.detach() for layer in layers]
    weights[0], biases[0] = weights[0] / spread[:, None], biases[0] - (mean / spread) @ weights[0]
    np.savez(
        WEIGHTS_FILE,
        **{f"weight{at}": weight.contiguous().numpy() for at, weight in enumerate(weights)},
        **{f"bias{at}": bias.numpy() for at, bias in enumerate(biases)},
    )


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    collect(sorted(corpus.glob("*.npz")), corpus / "pairs")
    train(corpus / "pairs")
