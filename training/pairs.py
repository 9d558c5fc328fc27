"""Examples for the likeness network: pairs of groups as clustering meets them, and whether they are one speaker."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.cluster import hierarchy

from benchmarks.simulate import Rng
from clustering.methods.fused.cluster.likeness import COMPARED, Likeness
from clustering.methods.fused.cluster.merging import Merge, after, merges
from clustering.methods.fused.describe.cues import SPEAKER_CUES, Cues, piece_means
from clustering.methods.fused.hearing import Hearing
from clustering.methods.fused.learned.perceptron import Perceptron
from clustering.methods.fused.segment.pieces import seconds_of
from clustering.networks.segmentation import GRID
from training.moods import with_moods

PLAIN_WEIGHTS = np.array([{"voice": 3, "tone": 0, "pitch": 0.5}.get(cue, 1) for cue in SPEAKER_CUES])


@dataclass
class View:
    cues: Cues
    talk: np.ndarray  # [piece, speaker]: seconds that each speaker really talks in it


def random_view(rng: Rng, hearing: Hearing, truth: np.ndarray) -> View | None:
    """The meeting as it might have been: shorter, with fewer or quieter speakers, in mono, or without voices."""
    pieces = hearing.pieces
    talk = piece_means(truth, pieces) * seconds_of(pieces)[:, None]
    who, speakers = talk.argmax(axis=1), talk.shape[1]
    keep = np.ones(len(pieces), dtype=bool)
    if rng.random() < 0.3 and (length := GRID.frames_in(rng.uniform(20, 90))) < len(truth):
        start = rng.uniform(0, len(truth) - length)
        keep &= (pieces[:, 0] > start) & (pieces[:, 1] < start + length)
    if rng.random() < 0.3:
        present = rng.permutation(speakers) < rng.choice([1, 1, 2, 3])
        keep &= present[who] & (talk[:, ~present].sum(axis=1) < 0.15 * talk.sum(axis=1))
    if rng.random() < 0.25 and len(own := np.flatnonzero(who == rng.integers(speakers))) > 6:
        first = rng.integers(len(own) - 6)
        keep[np.delete(own, slice(first, first + rng.integers(2, 7)))] = False
    if keep.sum() < 4:
        return None
    hearing = hearing.only(keep, np.zeros(len(hearing.overlaps), dtype=bool))
    if rng.random() < 0.35:
        hearing = replace(hearing, survey=replace(hearing.survey, places=None))
    if rng.random() < 0.55:
        hearing = with_moods(rng, hearing, who[keep])
    cues = hearing.cues()
    embedded = rng.random(len(cues)) < rng.choice([0, 0.35, 1], p=[0.4, 0.12, 0.48]) * cues.seconds.clip(1, 2)
    return View(cues.with_voices(hearing.embed(cues.pieces) * embedded[:, None]), talk[keep][:, np.unique(who[keep])])


def labelled_pairs(rng: Rng, view: View, network: Perceptron | None) -> tuple[np.ndarray, np.ndarray]:
    """Inputs, and for each pair the share of the smaller group that belongs with the larger one's speaker."""
    likeness = Likeness(view.cues, network)
    alone = np.arange(len(view.cues))
    history = list(merges(likeness, alone)) if network else _plausible_merges(rng, likeness, view.talk.argmax(axis=1))
    speakers = len(set(view.talk.argmax(axis=1)))
    sizes = np.geomspace(max(speakers, 2), len(alone), 6) * rng.uniform(0.9, 1.3, 6)
    sizes = np.unique(np.r_[sizes, speakers + 1, speakers + 2].astype(int).clip(2, len(alone)))
    inputs, targets = [], []
    cuts = [after(alone, history[: len(alone) - size]) for size in sizes]
    for labels in [*cuts, _halved_speakers(rng, view)]:
        if (size := labels.max() + 1) == 1:
            continue
        groups, products = likeness.grouped(labels)
        talk = np.eye(size)[labels].T @ view.talk
        rows, columns = np.triu_indices(size, 1)
        # Every close pair matters, since the closest is merged. Of the rest a sample will do.
        closeness = _closeness(products[rows, columns], groups.squares[rows], groups.squares[columns])
        some = np.argsort(-closeness)[:30] if len(rows) > 70 else np.arange(0)
        some = np.union1d(some, rng.permutation(len(rows))[: 70 - len(some)])
        rows, columns = rows[some], columns[some]
        inputs.append(likeness.describe_pairs(groups[rows], groups[columns], products[rows, columns]))
        targets.append(_same(talk[rows], talk[columns]))
        if size <= 2 * speakers:
            some = rng.permutation(len(alone) * size)[:50]
            first, second, cross = likeness.piece_pairs(labels)
            inputs.append(likeness.describe_pairs(first[some], second[some], cross[some]))
            piece, group = np.divmod(some, size)
            rest = talk[group] - view.talk[piece] * (labels[piece] == group)[:, None] * 0.999
            targets.append(_same(view.talk[piece], rest))
    return np.concatenate(inputs).astype(np.float16), np.concatenate(targets).astype(np.float16)


def _halved_speakers(rng: Rng, view: View) -> np.ndarray:
    """Each speaker split where they are least alike: the large groups that a long meeting must still join."""
    who = view.talk.argmax(axis=1)
    vectors = view.cues.vectors[rng.choice(["cepstra", "pitch", "direction", "head"])]
    labels = 2 * who
    for speaker in set(who):
        own = vectors[who == speaker] - vectors[who == speaker].mean(axis=0)
        labels[who == speaker] += np.linalg.eigh(own @ own.T)[1][:, -1] > 0
    return np.unique(labels, return_inverse=True)[1]


def _same(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """1 for groups of the same main speaker, and in between where a group has two about equally."""
    first, second = ((talk / (talk.max(axis=1, keepdims=True) + 1e-9)) ** 4 + 1e-9 for talk in (first, second))
    return (first * second).sum(axis=1) / first.sum(axis=1) / second.sum(axis=1)


def _closeness(products: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (products / np.sqrt(first * second + 1e-6))[..., :COMPARED] @ PLAIN_WEIGHTS


def _plausible_merges(rng: Rng, likeness: Likeness, who: np.ndarray) -> list[Merge]:
    """For the first round, before there is a network: merge by plain cosines, with a hint of the truth."""
    groups, products = likeness.grouped(np.arange(len(who)))
    scores = _closeness(products, groups.squares[:, None], groups.squares) + rng.uniform(0, 1) * (who[:, None] == who)
    names, history = list(range(len(who))), []
    for kept, absorbed, *_ in hierarchy.average((scores.max() - scores)[np.triu_indices(len(who), 1)]).astype(int):
        history.append(Merge(names[kept], names[absorbed], 1))
        names.append(names[kept])
    return history
