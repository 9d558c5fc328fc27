"""Step 3: every cue to who speaks in a piece, each as a unit vector, so that likeness is always a dot product."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage, sparse

from clustering.features.spatial import FREQUENCIES
from clustering.methods.fused.describe.survey import Survey
from clustering.methods.fused.describe.timbre import Timbre
from clustering.methods.fused.segment.tracks import HOP_FRAMES, Tracks
from clustering.networks.segmentation import GRID
from clustering.networks.voice import DIMENSIONS

CUES = ("voice", "cepstra", "spread", "pitch", "direction", "seat", "head", "turn", "period", "track", "window")
PLACE_CUES = ("direction", "seat", "head")
DIRECTION_BINS = 11
# Below this, a room's echoes stay alike as a head moves. Above it they mark one position of the head.
STEADY_ECHOES = FREQUENCIES < 1300


@dataclass(frozen=True)
class Cues:
    """A cue that a piece lacks is a row of zeros."""

    vectors: dict[str, np.ndarray | sparse.csr_array]  # [piece, dimension] for each of CUES
    seconds: np.ndarray  # [piece]
    speech: np.ndarray  # [piece]: the probability that it is speech at all
    traits: np.ndarray  # [piece, trait]: how clean, loud, voiced and sharply placed it is

    def __len__(self) -> int:
        return len(self.seconds)

    @property
    def voicing(self) -> np.ndarray:
        return self.traits[:, 2]

    def with_voices(self, voices: np.ndarray) -> "Cues":
        return replace(self, vectors=self.vectors | {"voice": voices})


def gather_cues(pieces: np.ndarray, tracks: Tracks, survey: Survey, timbre: Timbre) -> Cues:
    """Everything but the voices, which cost the most."""
    places, sharpness = _place_vectors(survey.places, len(pieces))
    track, window = _track_vectors(pieces, tracks)
    middles = pieces.mean(axis=1) / GRID.per_second
    vectors = {
        "voice": np.zeros((len(pieces), DIMENSIONS), dtype=np.float32),
        "cepstra": unit(timbre.means),
        "spread": unit(timbre.spreads()),
        "pitch": unit(timbre.pitch_profiles()),
        **places,
        "turn": _time_vectors(middles / 4),
        "period": _time_vectors(middles / 40),
        "track": track,
        "window": window,
    }
    by_frame = np.column_stack([tracks.counts()[:, :2], survey.levels.mean(axis=1), survey.voicing])
    nobody, alone, loudness, voicing = piece_means(by_frame, pieces).T
    strangeness = np.log(np.linalg.norm(timbre.means, axis=1) + 0.1)
    traits = np.stack([alone, loudness - np.median(loudness), voicing, sharpness, strangeness], axis=1)
    return Cues(
        vectors, (np.diff(pieces)[:, 0] / GRID.per_second).astype(np.float32), 1 - nobody, traits.astype(np.float32)
    )


def mean_places(places: np.ndarray) -> np.ndarray:
    """Summed points and weights to [piece, axis, bin] means, which shrink to nothing where little was heard."""
    return places[:, :3] / (places[:, 3:] + 1)


def unit(rows: np.ndarray) -> np.ndarray:
    rows = rows.reshape(len(rows), -1)
    return (rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)).astype(np.float32)


def piece_means(values: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """[frame, value] to [piece, value]."""
    sums = np.pad(values.cumsum(axis=0, dtype=np.float64), ((1, 0), (0, 0)))
    return (sums[pieces[:, 1]] - sums[pieces[:, 0]]) / np.diff(pieces)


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
