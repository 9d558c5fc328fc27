"""Agglomerative clustering of pieces, most likely pair first, down to one group."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from clustering.methods.fused.cluster.likeness import Likeness

NEVER = -30.0  # the log odds of a pair that can't be merged


@dataclass(frozen=True)
class Merge:
    """`chance` is the probability that the absorbed group is no speaker of its own."""

    kept: int
    absorbed: int
    chance: float


def merges(likeness: Likeness, labels: np.ndarray) -> Iterator[Merge]:
    """Start from the groups that `labels` make, leaving out pieces labelled -1."""
    groups, products = likeness.grouped(labels)
    count = len(products)
    odds = np.full((count, count), NEVER, dtype=np.float32)
    rows, columns = np.triu_indices(count, 1)
    odds[rows, columns] = odds[columns, rows] = np.maximum(
        likeness.same_speaker(groups[rows], groups[columns], products[rows, columns]), NEVER + 1
    )
    alive = np.ones(count, dtype=bool)
    for _ in range(count - 1):
        merge = _next_merge(odds, groups.seconds, np.flatnonzero(alive))
        yield merge
        kept, absorbed = merge.kept, merge.absorbed
        for sums in (groups.sums, groups.seconds, groups.traits, products, products.transpose(1, 0, 2)):
            sums[kept] += sums[absorbed]
        groups.squares[kept] = products[kept, kept]
        alive[absorbed] = False
        odds[absorbed] = odds[:, absorbed] = NEVER
        others = np.flatnonzero(alive & (np.arange(count) != kept))
        odds[kept, others] = odds[others, kept] = np.maximum(
            likeness.same_speaker(groups[np.full_like(others, kept)], groups[others], products[kept, others]), NEVER + 1
        )


def after(labels: np.ndarray, done: list[Merge]) -> np.ndarray:
    """The labels once these merges are made, numbered from 0 again."""
    home = np.arange(labels.max() + 1)
    for merge in reversed(done):
        home[merge.absorbed] = home[merge.kept]
    return np.unique(home[labels], return_inverse=True)[1]


def _next_merge(odds: np.ndarray, seconds: np.ndarray, alive: np.ndarray) -> Merge:
    first, second = divmod(int(odds.argmax()), len(odds))
    if odds[first, second] > 0:
        return Merge(first, second, float(expit(odds[first, second])))
    # A group of muddled pieces is like no one speaker, yet surely one of them.
    by_size = alive[np.argsort(-seconds[alive], kind="stable")]
    chances = np.tril(expit(odds[np.ix_(by_size, by_size)]), -1)
    weakest = int(chances.sum(axis=1).argmax())
    return Merge(int(by_size[chances[weakest].argmax()]), int(by_size[weakest]), min(float(chances[weakest].sum()), 1))
