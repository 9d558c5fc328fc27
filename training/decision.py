"""Train the network that decides who talks in each step. The likeness network must be trained first.

python -m training.decision CORPUS
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

from benchmarks.simulate import Rng
from clustering.audio.channels import Channels
from clustering.methods.fused.decide.decision import DILATIONS, MOST_AT_ONCE, WEIGHTS_FILE
from clustering.methods.fused.decide.evidence import to_steps
from clustering.methods.fused.describe.cues import piece_means
from clustering.methods.fused.describe.stft import Stft
from clustering.methods.fused.describe.survey import survey_source
from clustering.methods.fused.hearing import Hearing
from clustering.methods.fused.locate.shares import STEP
from clustering.networks.segmentation import GRID
from training.corpus import Example, load_example
from training.moods import with_moods

WIDTH = 48
UPDATES = 14_000
CROP = 384
ROWS_A_BATCH = 24


def lesson(rng: Rng, example: Example, stereo: bool) -> dict[str, np.ndarray] | None:
    """The evidence that the method gathers, with the truth. None where clustering went too far wrong to learn from."""
    source, tracks = example.source, example.tracks
    if not stereo:
        source = replace(source, channels=Channels("mono", source.channels.weights))
    length = GRID.frames_in(rng.uniform(25, 60)) if rng.random() < 0.15 else tracks.frames
    start = rng.integers(tracks.frames - length + 1)
    spans = np.concatenate([example.pieces, example.overlaps])
    inside = (spans[:, 0] >= start) & (spans[:, 1] <= start + length)
    pieces, overlaps = np.split(spans[inside], [inside[: len(example.pieces)].sum()])
    if len(pieces) < 6:
        return None
    talk = piece_means(example.truth, pieces) * np.diff(pieces)
    stft, voices = Stft(source, tracks.frames), example.voices[inside]
    survey = survey_source(stft, pieces, tracks.silent())
    if rng.random() < 0.4:
        moody, voices[: len(pieces)] = with_moods(rng, survey, voices[: len(pieces)], pieces, talk.argmax(axis=1))
        survey = replace(moody, levels=survey.levels, places=survey.places)
    voices[rng.random(len(voices)) > rng.choice([0, 0.35, 1], p=[0.35, 0.15, 0.5])] = 0
    hearing = Hearing(stft, tracks, survey, pieces, overlaps, voices.__getitem__)
    hierarchy = hearing.cluster()
    labelled = hearing.label(hierarchy, min(hierarchy.likeliest_count, example.truth.shape[1]))
    agreement = np.eye(labelled.speakers)[labelled.labels].T @ talk
    found, real = linear_sum_assignment(-agreement)
    if agreement[found, real].sum() < 0.65 * talk.max(axis=1).sum():
        return None
    evidence = hearing.evidence(labelled, hearing.shares(labelled))
    more_than = example.truth.sum(axis=1, keepdims=True) > np.arange(MOST_AT_ONCE)
    truth = to_steps(np.hstack([example.truth[:, real], more_than]).astype(np.float32)).T
    steps = slice(start // STEP, (start + length) // STEP)
    return {"own": evidence.own[:, steps], "shared": evidence.shared[steps], "truth": truth[:, steps].astype("f2")}


def collect(paths: list[Path], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for path in paths:
        if list(folder.glob(f"{path.stem}.*")):
            continue
        rng = np.random.default_rng(list(path.stem.encode()))
        example = load_example(path)
        for stereo in {example.source.stereo, False} if example.truth.any() else ():
            if arrays := lesson(rng, example, stereo):
                np.savez(folder / f"{path.stem}.{int(stereo)}.npz", **arrays)


class Decider(torch.nn.Module):
    """The network of clustering.methods.fused.decide.decision, with the same names for its weights."""

    def __init__(self, own_inputs: int, shared_inputs: int) -> None:
        super().__init__()
        depth = len(DILATIONS)
        shapes = {
            "own": ((own_inputs, WIDTH), 0.15),
            "shared": ((shared_inputs, WIDTH), 0.1),
            "bias": ((WIDTH,), 0),
            "taps": ((depth, 3, WIDTH, WIDTH), 0.7 / np.sqrt(3 * WIDTH)),
            "everyone": ((depth, WIDTH, WIDTH), 0.3 / np.sqrt(WIDTH)),
            "inner_bias": ((depth, WIDTH), 0),
            "outer": ((depth, WIDTH, WIDTH), 0.3 / np.sqrt(WIDTH)),
            "last": ((WIDTH,), 0.1),
            "last_bias": ((1,), 0),
            "count": ((WIDTH + 1 + shared_inputs, WIDTH), 0.1),
            "count_bias": ((WIDTH,), 0),
            "count_last": ((WIDTH, MOST_AT_ONCE), 0.1),
            "count_last_bias": ((MOST_AT_ONCE,), 0),
        }
        self.weights = torch.nn.ParameterDict({name: torch.randn(shape) * s for name, (shape, s) in shapes.items()})

    def forward(self, own: torch.Tensor, shared: torch.Tensor) -> torch.Tensor:
        """[meeting, speaker, step, input] and [meeting, 1, step, input] to [meeting, output, step] log odds."""
        weights = self.weights
        state = (own @ weights["own"] + (shared @ weights["shared"] + weights["bias"])).relu()
        for layer, dilation in enumerate(DILATIONS):
            kernel = weights["taps"][layer].permute(2, 1, 0)[:, :, None]
            inner = torch.nn.functional.conv2d(
                state.permute(0, 3, 1, 2), kernel, padding=(0, dilation), dilation=(1, dilation)
            ).permute(0, 2, 3, 1)
            everyone = state.max(dim=1, keepdim=True).values @ weights["everyone"][layer] + weights["inner_bias"][layer]
            state = state + (inner + everyone).relu() @ weights["outer"][layer]
        each = state @ weights["last"] + weights["last_bias"]
        headcount = torch.cat([state.max(dim=1).values, each.sigmoid().sum(dim=1)[..., None], shared[:, 0]], dim=2)
        headcount = (headcount @ weights["count"] + weights["count_bias"]).relu()
        return torch.cat([each, (headcount @ weights["count_last"] + weights["count_last_bias"]).mT], dim=1)


def train(folder: Path) -> None:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    lessons = [dict(np.load(path)) for path in sorted(folder.iterdir())]
    by_speakers = defaultdict(list)  # a batch holds meetings with the same number of speakers
    for arrays in lessons:
        by_speakers[len(arrays["own"])].append(arrays)
    network = Decider(lessons[0]["own"].shape[2], lessons[0]["shared"].shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=UPDATES, pct_start=0.1)
    losses = []
    for update in range(1, UPDATES + 1):
        speakers = len(lessons[rng.integers(len(lessons))]["own"])
        crops = []
        for arrays in rng.choice(by_speakers[speakers], max(ROWS_A_BATCH // (speakers + 1), 2)):
            start = rng.integers(len(arrays["shared"]) - CROP)
            seen = slice(start, start + CROP)
            crops.append((arrays["own"][:, seen], arrays["shared"][None, seen], arrays["truth"][:, seen]))
        own, shared, truth = (torch.from_numpy(np.stack(part)).float() for part in zip(*crops, strict=True))
        errors = torch.nn.functional.binary_cross_entropy_with_logits(network(own, shared), truth, reduction="none")
        loss = errors[:, :speakers].sum(dim=1).mean() + 0.5 * errors[:, speakers:].sum(dim=1).mean()
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if update % 500 == 0:
            print(f"{update}: loss {np.mean(losses[-500:]):.4f}", flush=True)
    np.savez(WEIGHTS_FILE, **{name: weight.detach().numpy() for name, weight in network.weights.items()})


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    collect(sorted(corpus.glob("*.npz")), corpus / "lessons")
    train(corpus / "lessons")
