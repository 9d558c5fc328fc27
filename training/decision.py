"""Teaching the network that decides who talks in each step."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

from benchmarks.simulate import Rng
from clustering.audio.channels import Channels
from clustering.methods.fused.cluster.counting import SAME_SPEAKER
from clustering.methods.fused.decide.turns import MOST_AT_ONCE
from clustering.methods.fused.describe.cues import piece_means
from clustering.methods.fused.learned.perceptron import Perceptron
from clustering.methods.fused.learned.temporal import TemporalNetwork, to_steps
from clustering.networks.segmentation import GRID
from training.corpus import Example
from training.lessons import Batch, Lesson, teach
from training.moods import with_moods
from training.screen import bridged
from training.twins import TemporalTwin

WIDTH = 48
UPDATES = 3500
BREATH_FRAMES = GRID.frames_in(0.3)  # a pause that nobody labels


def lessons(examples: Iterable[Example], screen: TemporalNetwork, likeness: Perceptron) -> list[Lesson]:
    """Each meeting as it is, and most of those in stereo as mono too."""
    made = []
    for example in examples:
        rng = np.random.default_rng(example.seed)
        made.append(_lesson(rng, example, screen, likeness))
        if example.source.stereo and rng.random() < 0.9:
            mono = replace(example.source, channels=Channels("mono", example.source.channels.weights))
            made.append(_lesson(rng, replace(example, source=mono), screen, likeness))
    return [lesson for lesson in made if lesson]


def train(lessons: list[Lesson], start: TemporalNetwork | None) -> TemporalNetwork:
    return teach(lessons, WIDTH, UPDATES, _disturb, start)


def _lesson(rng: Rng, example: Example, screen: TemporalNetwork, likeness: Perceptron) -> Lesson | None:
    """The evidence that the method gathers, with the truth. None where clustering went too far wrong to learn from."""
    hearing = example.hearing(screen)
    if len(hearing.pieces) < 3 or not example.truth.any():
        return None
    talk = piece_means(example.truth, hearing.pieces) * np.diff(hearing.pieces)
    if rng.random() < 0.3:
        moody = with_moods(rng, hearing, talk.argmax(axis=1))
        survey = replace(hearing.survey, cepstra=moody.survey.cepstra, pitch=moody.survey.pitch)
        hearing = replace(moody, survey=survey)
    embed, share = hearing.embed, rng.choice([0, 0.35, 1], p=[0.3, 0.15, 0.55])
    hearing = replace(hearing, embed=lambda spans: embed(spans) * (spans[:, :1] % 100 < 100 * share))
    hierarchy = hearing.cluster(likeness)
    labelled = hearing.label(hierarchy, min(hierarchy.count(SAME_SPEAKER), example.truth.shape[1]))
    agreement = np.eye(labelled.speakers)[labelled.labels].T @ talk
    found, real = linear_sum_assignment(-agreement)
    if agreement[found, real].sum() < 0.65 * talk.max(axis=1).sum():
        return None
    evidence = hearing.evidence(labelled, hearing.shares(labelled))
    talking = (bridged(example.truth, BREATH_FRAMES) if example.halting else example.truth).astype(np.float32)
    more_than = -np.sort(-np.pad(talking, ((0, 0), (0, MOST_AT_ONCE))), axis=1)[:, :MOST_AT_ONCE]
    truth = to_steps(np.hstack([talking[:, real], more_than])).astype(np.float16)
    return Lesson(evidence.own, evidence.shared, truth, np.full(len(truth), len(truth) ** -0.3), example.validates)


def _disturb(batch: Batch, network: TemporalTwin) -> None:
    """Real recordings won't match the simulated ones' levels and likenesses closely."""
    own, shared, _ = batch
    own += 0.1 * network.scales["own"][1] * torch.randn(len(own), 1, 1, own.shape[3]) * (own != 0)
    shared += 0.1 * network.scales["shared"][1] * torch.randn(len(own), 1, shared.shape[2]) * (shared != 0)
