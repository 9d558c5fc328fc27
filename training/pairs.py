"""Examples for the likeness network: pairs of groups as clustering meets them, and whether they are one speaker."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.simulate import Rng
from clustering.methods.fused.cluster.likeness import WEIGHTS_FILE, Likeness
from clustering.methods.fused.cluster.merging import Merge, after, merges
from clustering.methods.fused.describe.cues import Cues, gather_cues, piece_means
from clustering.methods.fused.describe.stft import Stft
from clustering.methods.fused.describe.survey import Survey, survey_source
from clustering.methods.fused.describe.timbre import Timbre
from clustering.networks.segmentation import GRID
from training.corpus import Example
from training.moods import with_moods


@dataclass
class View:
    cues: Cues
    talk: np.ndarray  # [piece, speaker]: seconds that each speaker really talks in it


def surveyed(example: Example) -> Survey:
    return survey_source(Stft(example.source, example.tracks.frames), example.pieces, example.tracks.silent())


def random_view(rng: Rng, example: Example, survey: Survey) -> View | None:
    """The meeting as it might have been: shorter, with fewer or quieter speakers, in mono, or without voices."""
    pieces = example.pieces
    talk = piece_means(example.truth, pieces) * np.diff(pieces) / GRID.per_second
    who, speakers = talk.argmax(axis=1), talk.shape[1]
    keep = np.ones(len(pieces), dtype=bool)
    if rng.random() < 0.3:
        length = GRID.frames_in(rng.uniform(20, 90))
        start = rng.uniform(0, example.tracks.frames - length)
        keep &= (pieces[:, 0] > start) & (pieces[:, 1] < start + length)
    if rng.random() < 0.3:
        present = rng.permutation(speakers) < rng.choice([1, 1, 2, 3])
        keep &= present[who] & (talk[:, ~present].sum(axis=1) < 0.15 * talk.sum(axis=1))
    if rng.random() < 0.25 and len(own := np.flatnonzero(who == rng.integers(speakers))) > 6:
        first = rng.integers(len(own) - 6)
        keep[np.delete(own, slice(first, first + rng.integers(2, 7)))] = False
    chosen = np.flatnonzero(keep)
    if len(chosen) < 5:
        return None
    places = survey.places[chosen] if survey.places is not None and rng.random() < 0.65 else None
    survey, voices = replace(survey, places=places), example.voices[chosen]
    if rng.random() < 0.6:
        survey, voices = with_moods(rng, survey, voices, pieces[chosen], who[chosen])
    cues = gather_cues(pieces[chosen], example.tracks, survey, Timbre(survey, pieces[chosen]))
    embedded = rng.random(len(chosen)) < rng.choice([0, 0.35, 1], p=[0.45, 0.12, 0.43]) * cues.seconds.clip(1, 2)
    return View(cues.with_voices(voices * embedded[:, None]), talk[chosen])


def labelled_pairs(rng: Rng, view: View) -> tuple[np.ndarray, np.ndarray]:
    """Features, and for each pair the share of the smaller group that belongs with the larger one's speaker."""
    likeness = Likeness(view.cues)
    alone = np.arange(len(view.cues))
    history = list(merges(likeness, alone) if WEIGHTS_FILE.exists() else _plausible_merges(rng, view))
    speakers = len(set(view.talk.argmax(axis=1)))
    sizes = np.geomspace(max(speakers, 2), len(alone), 9) * rng.uniform(0.9, 1.2, 9)
    features, targets = [], []
    cuts = [after(alone, history[: len(alone) - size]) for size in np.unique(sizes.astype(int).clip(2, len(alone)))]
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
        features.append(likeness.describe_pairs(groups[rows], groups[columns], products[rows, columns]))
        targets.append(_same(talk[rows], talk[columns]))
        if size <= 2 * speakers:
            some = rng.permutation(len(alone) * size)[:50]
            first, second, cross = likeness.piece_pairs(labels)
            features.append(likeness.describe_pairs(first[some], second[some], cross[some]))
            piece, group = np.divmod(some, size)
            rest = talk[group] - view.talk[piece] * (labels[piece] == group)[:, None] * 0.999
            targets.append(_same(view.talk[piece], rest))
    return np.concatenate(features).astype(np.float16), np.concatenate(targets).astype(np.float16)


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
    return (products / np.sqrt(first * second + 1e-6))[..., :7] @ np.array([3, 1, 1, 0.5, 1, 1, 1])


def _plausible_merges(rng: Rng, view: View) -> Iterator[Merge]:
    """For the first round, before there is a network: merge by plain cosines, with a hint of the truth."""
    _, products = Likeness(view.cues).grouped(np.arange(len(view.cues)))
    who = view.talk.argmax(axis=1)
    hint = rng.uniform(0, 1) * (who[:, None] == who)
    alive = list(range(len(who)))
    while len(alive) > 1:
        among = products[np.ix_(alive, alive)]
        squares = among.diagonal().T
        scores = _closeness(among, squares[:, None], squares[None]) + hint[np.ix_(alive, alive)]
        np.fill_diagonal(scores, -np.inf)
        kept, absorbed = (alive[index] for index in divmod(int(scores.argmax()), len(alive)))
        yield Merge(kept, absorbed, 1)
        products[kept] += products[absorbed]
        products[:, kept] += products[:, absorbed]
        alive.remove(absorbed)
