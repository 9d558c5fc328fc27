"""Screening out what the segmentation network takes for speech: music, animals, clatter and steady noise.

It turns each window up to full level and must name a speaker or nobody, so it imagines voices where there are none.
"""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage
from scipy.special import expit

from clustering.methods.fused.describe.survey import BANDS, Survey
from clustering.methods.fused.learned.temporal import STEP, TemporalNetwork, to_steps
from clustering.methods.fused.segment.tracks import Tracks, log_odds
from clustering.networks.segmentation import GRID, WINDOW_FRAMES

COARSE_CEPSTRA = 10  # these follow the vowels; the rest, the harmonics
USUAL_FRAMES = GRID.frames_in(1)  # a few syllables, whose mean spectrum is the microphone's and the voice's

SCREEN_INPUTS = (
    *(f"{band} level {against}" for against in ("over the noise", "against speech") for band in BANDS),
    *("low directness", "high directness", "voicing", "sustain", "pitch", "pitch movement"),
    *(f"cepstrum {number + 1}" for number in range(COARSE_CEPSTRA)),
    *("coarse movement", "fine movement"),
)


def screen(network: TemporalNetwork, tracks: Tracks, survey: Survey) -> np.ndarray:
    """[frame]: the probability that it lies in or beside real speech."""
    heard = 1 - tracks.counts[:, 0]
    inputs = screen_inputs(heard, survey)
    odds = network.odds(inputs[None], inputs[:, :0])[:, 0].repeat(STEP)[: tracks.frames]
    # Amid talk, a sound that is unlike any in training is kept if the segmentation network is sure of it.
    amid_talk = expit(ndimage.uniform_filter1d(odds, WINDOW_FRAMES))
    return expit(odds + amid_talk * np.maximum(log_odds(heard), 0))


def screen_inputs(heard: np.ndarray, survey: Survey) -> np.ndarray:
    """[step, input]. `heard` serves only to find the level of speech."""
    named = {name: to_steps(values).astype(np.float16) for name, values in _measures(heard, survey)}
    return np.stack([named[name] for name in SCREEN_INPUTS], axis=1)


def _measures(heard: np.ndarray, survey: Survey) -> Iterator[tuple[str, np.ndarray]]:
    sure = np.exp(log_odds(heard))
    for band, level in zip(BANDS, survey.levels.T, strict=True):
        yield f"{band} level over the noise", np.log1p(level)
        yield f"{band} level against speech", level - np.average(level, weights=sure)
    yield from zip(("low directness", "high directness"), survey.directness.T, strict=True)
    yield "voicing", survey.voicing
    yield "sustain", survey.sustain
    yield "pitch", survey.pitch * survey.voicing
    yield "pitch movement", np.log1p(_movement(survey.pitch.astype(np.float32)))
    movement = np.zeros((2, len(heard)), dtype=np.float32)
    for number, column in enumerate(survey.cepstra.T):
        cepstrum = column.astype(np.float32)
        movement[int(number >= COARSE_CEPSTRA)] += _movement(cepstrum)
        if number < COARSE_CEPSTRA:
            yield f"cepstrum {number + 1}", cepstrum - ndimage.uniform_filter1d(cepstrum, USUAL_FRAMES)
    yield from zip(("coarse movement", "fine movement"), np.log1p(movement), strict=True)


def _movement(values: np.ndarray) -> np.ndarray:
    return np.abs(np.diff(values, prepend=values[0]))
