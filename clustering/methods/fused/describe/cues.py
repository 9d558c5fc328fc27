"""Each piece's cues as vectors, so that likeness is always a dot product."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage, sparse

from clustering.features.spatial import FREQUENCIES
from clustering.methods.fused.describe.survey import Survey, unit
from clustering.methods.fused.describe.timbre import Timbre
from clustering.methods.fused.segment.pieces import seconds_of
from clustering.methods.fused.segment.tracks import HOP_FRAMES, Tracks
from clustering.networks.segmentation import GRID

PLACE_CUES = ("direction", "seat", "head")
SPEAKER_CUES = ("voice", "cepstra", "tone", "spread", "pitch", *PLACE_CUES)
TIME_CUES = ("turn", "period", "track", "window")
CUES = SPEAKER_CUES + TIME_CUES
TRAITS = ("heard alone", "screened", "loudness", "voicing", "sharpness of place", "strangeness")
TURN_SECONDS, PERIOD_SECONDS = 4, 40  # about how long someone keeps the floor, and keeps a posture
TINY = 0.005  # of anything that is usually near 1
DIRECTION_BINS = 11  # the direct sound's place is steady over so many, while an echo's turns
# Below this, a room's echoes stay alike as a head moves. Above it they mark one position of the head.
STEADY_ECHOES = FREQUENCIES < 1300


@dataclass(frozen=True)
class Cues:
    """A cue that a piece lacks is a row of zeros."""

    vectors: dict[str, np.ndarray | sparse.csr_array]  # [piece, dimension] for each of CUES
    pieces: np.ndarray
    traits: np.ndarray  # [piece, trait]
    speech: np.ndarray  # [piece]: the probability that it is speech at all

    def __len__(self) -> int:
        return len(self.pieces)

    @property
    def seconds(self) -> np.ndarray:
        return seconds_of(self.pieces)

    def with_voices(self, voices: np.ndarray) -> "Cues":
        return replace(self, vectors=self.vectors | {"voice": voices})


def gather_cues(pieces: np.ndarray, tracks: Tracks, screened: np.ndarray, survey: Survey, timbre: Timbre) -> Cues:
    """Everything but the voices, which cost the most."""
    places, sharpness = _place_vectors(survey.places, len(pieces))
    track, window = _track_vectors(pieces, tracks)
    middles = pieces.mean(axis=1) / GRID.per_second
    strangeness = np.linalg.norm(timbre.means, axis=1, keepdims=True).astype(np.float32)
    vectors = {
        "voice": np.zeros((len(pieces), 1), dtype=np.float32),
        "cepstra": unit(timbre.means),
        # Unlike a direction, this stays small when the pieces differ little, as when one person speaks throughout.
        "tone": unit(timbre.means) * np.log1p(strangeness),
        "spread": unit(timbre.spreads()),
        "pitch": unit(timbre.pitch_profiles()),
        **places,
        "turn": _time_vectors(middles / TURN_SECONDS),
        "period": _time_vectors(middles / PERIOD_SECONDS),
        "track": track,
        "window": window,
    }
    alone, loudness = tracks.counts[:, 1], survey.levels.mean(axis=1)
    speech = np.minimum(1 - tracks.counts[:, 0], screened)
    by_frame = np.column_stack([alone, screened, loudness, survey.voicing, speech])
    alone, screened, loudness, voicing, speech = piece_means(by_frame, pieces).T
    traits = [alone, screened, loudness - np.median(loudness), voicing, sharpness, np.log1p(strangeness[:, 0])]
    return Cues(vectors, pieces, np.stack(traits, axis=1, dtype=np.float32), speech)


def mean_places(places: np.ndarray) -> np.ndarray:
    """Summed points and weights to [piece, axis, bin] means, which shrink to nothing where little was heard."""
    return places[:, :3] / (places[:, 3:] + 1)


def piece_means(values: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """[frame, ...] to [piece, ...]."""
    sums = np.insert(values.cumsum(axis=0, dtype=np.float64), 0, 0, axis=0)
    return ((sums[pieces[:, 1]] - sums[pieces[:, 0]]).T / np.diff(pieces)[:, 0]).T


def _place_vectors(places: np.ndarray | None, count: int) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """The direct sound gives a place its smooth shape along frequency, and the room's echoes its ripple."""
    if places is None:
        return {name: np.zeros((count, 1), dtype=np.float32) for name in PLACE_CUES}, np.zeros(count)
    smooth = mean_places(ndimage.uniform_filter1d(places, DIRECTION_BINS) * DIRECTION_BINS)
    ripple = (places[:, :3] - smooth * places[:, 3:]) / (places[:, 3:] + 1)
    direction = smooth[..., DIRECTION_BINS // 2 :: DIRECTION_BINS // 2]
    parts = (direction, ripple[..., STEADY_ECHOES], ripple[..., ~STEADY_ECHOES])
    return dict(zip(PLACE_CUES, map(unit, parts), strict=True)), np.linalg.norm(direction, axis=1).mean(axis=1)


def _time_vectors(moments: np.ndarray) -> sparse.csr_array:
    """Alike for moments less than about 1 apart."""
    beyond, before = np.modf(moments)
    rows = np.arange(len(moments)).repeat(2)
    columns = np.stack([before, before + 1], axis=1).astype(int).ravel()
    return sparse.csr_array(
        (np.sqrt(np.stack([1 - beyond, beyond], axis=1), dtype=np.float32).ravel(), (rows, columns))
    )


def _track_vectors(pieces: np.ndarray, tracks: Tracks) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Which local speaker of which window holds each piece, and which windows do."""
    rows, columns, values = [], [], []
    for window, (frames, activity) in enumerate(tracks.windows()):
        inside = np.arange(
            np.searchsorted(pieces[:, 1], frames.start, side="right"), np.searchsorted(pieces[:, 0], frames.stop)
        )
        spans = np.clip(pieces[inside] - frames.start, 0, len(activity))
        rows.append(inside.repeat(3))
        columns.append(np.tile(3 * window + np.arange(3), len(inside)))
        values.append((piece_means(activity, spans) * np.diff(spans) / np.diff(pieces[inside])).ravel())
    row, column, value = np.concatenate(rows), np.concatenate(columns), np.concatenate(values).astype(np.float32)
    windows = len(tracks.starts)
    value *= np.float32(tracks.hop / HOP_FRAMES) ** 0.5  # the same weight, however densely the windows lie
    return (
        sparse.csr_array((value, (row, column)), shape=(len(pieces), 3 * windows)),
        sparse.csr_array((value, (row, column // 3)), shape=(len(pieces), windows)),
    )
