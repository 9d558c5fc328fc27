"""How many talk: the deciding network's answer, moved toward the segmentation network's where that is the better judge.

The segmentation network learned from real labels which pauses, laughs and mumbles count as speech, which no simulation
can teach. But it fails where echo fills the dips between words, and there the deciding network is at its best.
"""

import numpy as np

from clustering.methods.fused.decide.evidence import SHARED_INPUTS, Evidence
from clustering.methods.fused.segment.tracks import SUREST, log_odds

LEAN = 0.3  # the log odds by which the deciding network names too few on simulated meetings
DIP_DEPTHS = (1.15, 1.35)  # about 9 and 12 dB: where trust in it begins, and where it is greatest
# On whether anyone talks, and on whether two do. Place tells both better, so stereo trusts it less.
MOST_TRUST = {"mono": (0.9, 0.6), "stereo": (0.5, 0.3)}


def with_tracks_heeded(odds: np.ndarray, evidence: Evidence) -> np.ndarray:
    """The deciding network's [step, output] log odds. The likeliest two speakers' move with the first two counts'."""
    heard = dict(zip(SHARED_INPUTS, evidence.shared.T, strict=True))
    speakers, limit = len(evidence.own), log_odds(np.array(SUREST))
    most = np.array(MOST_TRUST["stereo" if heard["stereo"][0] else "mono"])
    trust = most * np.interp(heard["dips' depth"][0], DIP_DEPTHS, (0, 1))
    anyone = np.minimum(-heard["nobody heard, log odds"], heard["screened"])
    theirs = np.column_stack([anyone, np.minimum(anyone, heard["two heard, log odds"])])
    odds = (odds + LEAN).clip(-limit, limit)
    shift = trust * (theirs - odds[:, speakers : speakers + 2])
    likeliest = np.argsort(-odds[:, :speakers], axis=1)[:, :2]
    odds[np.arange(len(odds))[:, None], likeliest] += shift[:, :speakers]
    odds[:, speakers : speakers + 2] += shift
    return odds
