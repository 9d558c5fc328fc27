"""Scores over several recordings: their mean, and how sure a difference between two systems is."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clustering.scoring.scores import MEASURES, Scores, total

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


def intervals(first: Sequence[Scores], second: Sequence[Scores]) -> dict[str, Difference | None]:
    """`first` less `second`, in each pooled score, by a paired percentile bootstrap over their recordings.

    Both list the same recordings in the same order. None for fewer than two, or with nothing to measure.
    """
    import numpy as np  # here, so that scoring one system doesn't wait for it

    def gap(one: Scores, other: Scores, measure: str) -> float | None:
        values = getattr(one, measure), getattr(other, measure)
        return None if None in values else values[0] - values[1]

    found: dict[str, Difference | None] = dict.fromkeys(MEASURES)
    pairs = [[*vars(one).values(), *vars(other).values()] for one, other in zip(first, second, strict=True)]
    if len(pairs) < 2:
        return found
    sums, rng = np.array(pairs, float), np.random.default_rng(0)
    resampled = []
    for _ in range(RESAMPLES):
        drawn = np.bincount(rng.integers(len(sums), size=len(sums)), minlength=len(sums))
        one, other = np.einsum("r,rf->f", drawn, sums).reshape(2, -1).tolist()
        resampled.append((Scores(*one), Scores(*other)))
    totals = total(first), total(second)
    for measure in MEASURES:
        if (value := gap(*totals, measure)) is not None:
            gaps = [one for pair in resampled if (one := gap(*pair, measure)) is not None]
            found[measure] = Difference(value, *np.percentile(gaps, [2.5, 97.5]).tolist())
    return found
