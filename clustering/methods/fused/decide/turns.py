"""From the deciding network's odds in each step to turns, each with a confidence."""

import numpy as np
from scipy import ndimage
from scipy.special import expit

from clustering.methods.fused.cluster.speakers import Labelled
from clustering.methods.fused.learned.temporal import STEP
from clustering.networks.segmentation import GRID
from clustering.timeline import Turn, true_spans

MOST_AT_ONCE = 4  # after each speaker's odds come those that more than none, one, two and three talk
SMOOTHING_STEPS = 7  # a majority of so many removes turns and pauses under 0.13 s


def find_turns(odds: np.ndarray, labelled: Labelled, duration_ms: int, names: list[str], everyone: bool) -> list[Turn]:
    """A turn's confidence is the expected share of it in which every speaker's label is right.

    With `everyone`, each speaker gets a turn, so that a count that was asked for is kept.
    """
    chances, more_than = np.split(expit(odds), [labelled.speakers], axis=1)
    talking = _worth_naming(chances, more_than)
    while everyone and len(unheard := np.flatnonzero(~talking.any(axis=0))):
        for first, end in labelled.pieces[labelled.labels == unheard[0]] // STEP:
            talking[first:end] = np.arange(labelled.speakers) == unheard[0]
    all_right = np.where(talking, chances, 1 - chances).prod(axis=1)
    return [
        Turn(
            GRID.edge_ms(first * STEP),
            duration_ms if end == len(talking) else GRID.edge_ms(end * STEP),
            name,
            round(float(all_right[first:end].mean()), 3),
        )
        for name, own in zip(names, talking.T, strict=True)
        for first, end in true_spans(own)
    ]


def _worth_naming(chances: np.ndarray, more_than: np.ndarray) -> np.ndarray:
    """Naming the n-th likeliest speaker mends an error if they talk, and makes one only if fewer than n do.

    So where someone surely speaks, the best guess is named, however unsure.
    """
    rank = np.argsort(np.argsort(-chances, axis=1), axis=1)
    enough = np.take_along_axis(np.pad(more_than, ((0, 0), (0, 1))), np.minimum(rank, MOST_AT_ONCE), axis=1)
    worth = (chances + enough > 1).astype(np.float32)
    return ndimage.uniform_filter1d(worth, SMOOTHING_STEPS, axis=0) > 0.5
