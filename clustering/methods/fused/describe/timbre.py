"""What a voice sounds like without the voice network: how its cepstra and pitch stand out in this recording."""

import numpy as np

from clustering.methods.fused.describe.survey import CEPSTRA, PITCHES, Survey

BLOCK_FRAMES = 8192
PRIOR_FRAMES = 200  # a speaker's covariance leans on everyone's by this many frames' weight
PITCH_BLUR = np.exp(-0.5 * ((np.arange(len(PITCHES))[:, None] - np.arange(len(PITCHES))) / 1.5) ** 2).astype(np.float32)


class Timbre:
    """Each piece's cepstral mean and covariance, and its pitches.

    Cepstra are whitened by how they vary inside pieces, which is what is said rather than who says it.
    """

    def __init__(self, survey: Survey, pieces: np.ndarray) -> None:
        self._survey = survey
        spans = [slice(*piece) for piece in pieces]
        loudness = survey.levels[:, :2].mean(axis=1)
        usual = np.median(np.concatenate([loudness[span] for span in spans]))
        self._audible = audible = np.clip(loudness / (0.6 * usual + 1e-6) - 0.5, 0.02, 1)
        self._counts = np.array([audible[span].sum() for span in spans])
        means = np.stack([audible[span] @ survey.cepstra[span] for span in spans]) / self._counts[:, None]
        scatters = np.stack(
            [
                ((centred := survey.cepstra[span] - mean).T * audible[span]) @ centred
                for span, mean in zip(spans, means, strict=True)
            ]
        )
        variances, axes = np.linalg.eigh(scatters.sum(axis=0) / self._counts.sum())
        whitening = axes / np.sqrt(np.maximum(variances, 0) + 0.01)
        centre = np.average(means, axis=0, weights=self._counts)
        self._centre, self._whitening = centre, whitening
        self.means = (means - centre) @ whitening
        self._covariances = whitening.T @ scatters @ whitening / self._counts[:, None, None]
        voiced = survey.voicing**2 * audible
        pitches = np.stack([np.bincount(survey.pitch[span], voiced[span], len(PITCHES)) for span in spans])
        self._pitches = pitches.astype(np.float32) @ PITCH_BLUR

    def spreads(self) -> np.ndarray:
        """[piece, pair of coefficients]: how each piece's covariance differs from the usual one."""
        scaled = self._covariances / (np.trace(self._covariances, axis1=1, axis2=2)[:, None, None] + 1e-6)
        rows, columns = np.triu_indices(CEPSTRA)
        return (scaled - np.average(scaled, axis=0, weights=self._counts))[:, rows, columns]

    def pitch_profiles(self) -> np.ndarray:
        """[piece, pitch]"""
        return np.sqrt(self._pitches)

    def frame_scores(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How much better a speaker explains each frame than everyone does, by cepstra and by pitch.

        `members` says which pieces are this speaker's.
        """
        counts = self._counts[members]
        mean = counts @ self.means[members] / (counts.sum() + 20)
        scatter = np.tensordot(counts, self._covariances[members], 1) + PRIOR_FRAMES * np.eye(CEPSTRA)
        root = np.linalg.cholesky(np.linalg.inv(scatter / (counts.sum() + PRIOR_FRAMES))).astype(np.float32)
        cepstra = np.array_split(self._survey.cepstra, len(self._audible) // BLOCK_FRAMES + 1)
        blocks = ((block - self._centre) @ self._whitening for block in cepstra)
        distances = np.concatenate([_squares((block - mean) @ root) - _squares(block) for block in blocks])
        by_cepstra = np.log(np.diag(root)).sum() - distances / 2
        everyone = self._pitches.sum(axis=0) + 1
        everyone /= everyone.sum()
        own = self._pitches[members].sum(axis=0) + 10 * everyone
        by_pitch = np.log(0.1 + 0.9 * own / own.sum() / everyone)[self._survey.pitch]
        return by_cepstra * self._audible, by_pitch * self._survey.voicing * self._audible


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.einsum("fc,fc->f", rows, rows)
