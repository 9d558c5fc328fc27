"""Scores over several recordings: their mean, and how sure a difference between two systems is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clustering.scoring.scores import Scores, total

RESAMPLES = 2000


class Difference(NamedTuple):
    """With the ends of its 95% interval."""

    value: float
    low: float
    high: float


def mean(scores: Iterable[Scores]) -> dict[str, float | None]:
    """As `Scores.as_dict`, with every recording weighing the same. One that lacks a score is left out of its mean."""
    rows = [one.as_dict() for one in scores]
    columns = {name: [value for row in rows if (value := row[name]) is not None] for name in Scores().as_dict()}
    return {name: sum(values) / len(values) if values else None for name, values in columns.items()}


def interval(first: Sequence[Scores], second: Sequence[Scores], measure: str) -> Difference | None:
    """`first` less `second`, in the pooled score, by a paired percentile bootstrap over their recordings.

    Both list the same recordings in the same order. None for fewer than two, or with nothing to measure.
    """
    import numpy as np  # here, so that scoring one system doesn't wait for it

    def gap(one: Scores, other: Scores) -> float | None:
        values = getattr(one, measure), getattr(other, measure)
        return None if None in values else values[0] - values[1]

    pairs = [[*vars(one).values(), *vars(other).values()] for one, other in zip(first, second, strict=True)]
    if len(pairs) < 2 or (value := gap(total(first), total(second))) is None:
        return None
    sums, rng = np.array(pairs, float), np.random.default_rng(0)
    gaps = []
    for _ in range(RESAMPLES):
        drawn = np.bincount(rng.integers(len(sums), size=len(sums)), minlength=len(sums))
        one, other = np.einsum("r,rf->f", drawn, sums).reshape(2, -1).tolist()
        gaps.append(gap(Scores(*one), Scores(*other)))
    low, high = np.percentile([one for one in gaps if one is not None], [2.5, 97.5]).tolist()
    return Difference(value, low, high)
