"""Leaning on the segmentation network for how many speak.

It learned from real talk, and knows laughter and clatter from speech. It fails where echo fills the dips between
words, which is where the deciding network, which learned from simulated rooms, is at its best.
"""

import numpy as np
from scipy import ndimage
from scipy.special import expit, logit

from clustering.methods.fused.decide.decision import by_rank

DIP_DEPTHS = (1.1, 1.6)  # as `pausing` measures them: where trust begins, and where it is greatest
MOST_TRUST = {"stereo": 0.5, "mono": 0.9}
# On whether anyone speaks, and on whether two do:
WEIGHTS = np.array([1, 0.6], dtype=np.float32)
RETICENCE = np.array([0.25, 0], dtype=np.float32)  # log odds; real rooms hold more sounds that pass for speech
SURE_ODDS = 3.0
LOUD_ENOUGH = -2.5  # log power against the usual speech's


def second_opinion(
    chances: np.ndarray, more_than: np.ndarray, counts: np.ndarray, loudness: np.ndarray, trust: float
) -> tuple[np.ndarray, np.ndarray]:
    """Move what `decide` gave toward each step's `counts`, by the share `trust` of the gap in log odds."""
    ours, theirs = (logit(p.clip(1e-4, 1 - 1e-4)) for p in (more_than[:, :2], np.c_[1 - counts[:, 0], counts[:, 2]]))
    pull = (theirs - ours) * WEIGHTS - RETICENCE
    # It sometimes loses a whole loud sentence, of which the deciding network is sure.
    pull[:, 0] += 2 * np.maximum(ours[:, 0] - SURE_ODDS, 0) * (ndimage.uniform_filter1d(loudness, 5) > LOUD_ENOUGH)
    moved = np.minimum.accumulate(np.hstack([expit(ours + trust * pull), more_than[:, 2:]]), axis=1)
    return chances * np.minimum(by_rank(moved / (more_than + 1e-6), chances), 1), moved


def trust_for(dip_depth: float, stereo: bool) -> float:
    return float(np.interp(dip_depth, DIP_DEPTHS, (0, MOST_TRUST["stereo" if stereo else "mono"])))
