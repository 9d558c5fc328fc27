"""Making simulated speakers' cues as unsteady as those of people in conversation.

Each voice of the corpus keeps much one tone and has a microphone of their own. In a meeting people share a microphone,
and each of them explains, mumbles and laughs, leaning this way and that.
"""

from dataclasses import replace

import numpy as np

from benchmarks.simulate import Rng
from clustering.features.spatial import FREQUENCIES
from clustering.methods.fused.describe.cues import piece_means
from clustering.methods.fused.describe.survey import CEPSTRA, PITCHES, unit
from clustering.methods.fused.hearing import Hearing

MOODS = 4
VOICE_AXES = 30  # voices vary along far fewer axes than the network has outputs


def with_moods(rng: Rng, hearing: Hearing, who: np.ndarray) -> Hearing:
    """`who` is each piece's speaker."""
    survey, pieces = hearing.survey, hearing.pieces
    count, strength = len(pieces), rng.uniform(0.3, 1.3)
    stretch = np.cumsum((np.diff(who, prepend=-1) != 0) | (rng.random(count) < 0.15))
    mood = who * MOODS + rng.choice(MOODS, stretch.max() + 1, p=[0.5, 0.25, 0.15, 0.1])[stretch]
    # Mumbles and laughs are more like each other than like whoever made them.
    murky = rng.random(count) < rng.uniform(0, 0.12) * np.where(np.diff(pieces)[:, 0] < 60, 3, 1)
    murk = rng.integers(2, size=count)

    def shifts(axes: int, by_mood: float, by_piece: float, by_murk: float) -> np.ndarray:
        parts = (
            by_mood * rng.standard_normal((mood.max() + 1, axes))[mood],
            by_piece * rng.standard_normal((count, axes)) * (rng.exponential(size=count) + murky)[:, None],
            by_murk * rng.standard_normal((2, axes))[murk] * murky[:, None],
        )
        return strength * sum(parts) / np.sqrt(axes)

    means = piece_means(survey.cepstra, pieces)
    usual = np.stack([means[who == speaker].mean(axis=0) for speaker in who])
    inside = np.concatenate([survey.cepstra[a:b] - mean for (a, b), mean in zip(pieces, means, strict=True)])
    axes = rng.standard_normal((8, CEPSTRA)) / np.sqrt(CEPSTRA) * inside.std(axis=0)
    tones = shifts(8, 0.9, 0.3, 1.5) @ axes - rng.uniform(0, 0.65) * (usual - means.mean(axis=0))
    cepstra, pitch, levels = survey.cepstra.copy(), survey.pitch.copy(), survey.levels.copy()
    for (first, end), tone, step, gain in zip(pieces, tones, shifts(1, 1.8, 1, 5), shifts(1, 0.5, 0.2, 1), strict=True):
        cepstra[first:end] += tone
        pitch[first:end] = np.clip(pitch[first:end] + round(step[0]), 0, len(PITCHES) - 1)
        levels[first:end] = np.maximum(levels[first:end] + gain, 0.3)
    voice_axes = unit(rng.standard_normal((VOICE_AXES, hearing.embed(pieces[:1]).shape[1])))
    drift = dict(zip(pieces[:, 0], shifts(VOICE_AXES, 0.25, 0.25, 0.8) @ voice_axes, strict=True))

    def embed(spans: np.ndarray) -> np.ndarray:
        voices = hearing.embed(spans)
        for voice, first in zip(voices, spans[:, 0], strict=True):
            voice += drift.get(first, 0)
        return voices / np.linalg.norm(voices, axis=1, keepdims=True)

    places = survey.places
    if places is not None and rng.random() < 0.5:
        places = _leaning(places, shifts(1, 5e-5, 1e-5, 0))
    survey = replace(survey, cepstra=cepstra, pitch=pitch, levels=levels, places=places)
    return replace(hearing, survey=survey, embed=embed)


def _leaning(places: np.ndarray, delays: np.ndarray) -> np.ndarray:
    turned = (places[:, 0] + 1j * places[:, 1]) * np.exp(2j * np.pi * FREQUENCIES * delays)
    return np.stack([turned.real, turned.imag, places[:, 2], places[:, 3]], axis=1).astype(np.float32)
