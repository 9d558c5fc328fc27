"""From each speaker's probability in each step to turns, each with a confidence."""

import numpy as np
from scipy import ndimage

from clustering.methods.fused.decide.decision import by_rank
from clustering.methods.fused.decide.evidence import Labelled
from clustering.methods.fused.locate.shares import STEP
from clustering.networks.segmentation import GRID
from clustering.timeline import Turn, true_spans

SMOOTHING_STEPS = 7  # a majority of so many removes turns and pauses under 0.13 s


def find_turns(
    chances: np.ndarray, more_than: np.ndarray, labelled: Labelled, duration_ms: int, names: list[str]
) -> list[Turn]:
    """A turn's confidence is the expected share of it in which every speaker's label is right.

    Every speaker gets a turn, so that a count that was asked for is kept.
    """
    talking = _worth_naming(chances, more_than)
    while len(unheard := np.flatnonzero(~talking.any(axis=0))):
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
    worth = (chances + by_rank(more_than, chances) > 1).astype(np.float32)
    return ndimage.uniform_filter1d(worth, SMOOTHING_STEPS, axis=0) > 0.5
