"""Which known person each unnamed voice is, if any."""

from collections.abc import Mapping, Sequence

import numpy as np

# benchmarks/people.py measures both. Strangers lie near 0.1, and only sound-alikes come close to this.
LEAST_SIMILARITY = 0.6
NOISY_SECONDS = 0.5  # a print of this much speech is half voice and half chance


def match_voices(
    voices: Mapping[str, np.ndarray], people: Mapping[str, Sequence[np.ndarray]], least: float = LEAST_SIMILARITY
) -> dict[str, tuple[str, float]]:
    """For each voice that is recognised, the person's name and the similarity to their prints, up to 1.

    A person goes to one voice only, the closest: a sound-alike at the same table is not taken for them.
    """
    if not voices or not people:
        return {}
    known = np.array([_pooled(prints) for prints in people.values()])
    similarity = np.array([_pooled([voice]) for voice in voices.values()]) @ known.T
    names = list(people)
    return {
        speaker: (names[person], min(1.0, float(similarity[voice, person])))
        for voice, (speaker, person) in enumerate(zip(voices, similarity.argmax(axis=1), strict=True))
        if similarity[voice, person] >= least and similarity[:, person].argmax() == voice
    }


def _pooled(prints: Sequence[np.ndarray]) -> np.ndarray:
    """Their mean direction, lengthened by as much as chance shortens the cosines of so little speech."""
    seconds = np.linalg.norm(prints, axis=1)
    mean = 1 / (seconds + NOISY_SECONDS) @ np.array(prints)
    return mean / np.linalg.norm(mean) * np.sqrt(1 + NOISY_SECONDS / seconds.sum())
