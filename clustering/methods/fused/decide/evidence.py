"""All that bears on whether a speaker talks in a step, as inputs to the deciding network."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from clustering.methods.fused.describe.cues import piece_means, unit
from clustering.methods.fused.describe.survey import Survey
from clustering.methods.fused.describe.timbre import Timbre
from clustering.methods.fused.locate.seats import BACKGROUNDS
from clustering.methods.fused.locate.shares import BANDS, STEP
from clustering.methods.fused.segment.tracks import Tracks
from clustering.networks.segmentation import GRID

NEARBY_FRAMES = GRID.frames_in(2)
VOICE_INPUTS = 11
PLACE_INPUTS = 11


@dataclass(frozen=True)
class Labelled:
    """Pieces with their speakers. `voices` has a row for each piece, then for each overlap; zeros if not heard."""

    pieces: np.ndarray
    overlaps: np.ndarray
    labels: np.ndarray  # [piece]
    chances: np.ndarray  # [piece, speaker]
    voices: np.ndarray

    @property
    def speakers(self) -> int:
        return self.chances.shape[1]


@dataclass(frozen=True)
class Evidence:
    own: np.ndarray  # [speaker, step, input]
    shared: np.ndarray  # [step, input]


def gather_evidence(
    tracks: Tracks, survey: Survey, timbre: Timbre, labelled: Labelled, shares: np.ndarray | None
) -> Evidence:
    steps = -(-tracks.frames // STEP)
    spans = np.concatenate([labelled.pieces, labelled.overlaps])
    levels = against_speech(survey.levels, labelled.pieces)
    shared = [
        tracks.counts(),
        np.log(tracks.counts() + 1e-3) / 4,
        tracks.change()[:, None],
        np.minimum(survey.levels, 6) / 3,
        np.clip(levels, -6, 3) / 2,
        3 * survey.directness,
        3 * survey.voicing[:, None],
        _paint(spans, np.asarray(labelled.voices.any(axis=1, keepdims=True)), tracks.frames),
        np.broadcast_to(pausing(survey.levels, labelled.pieces), (tracks.frames, 2)),
    ]
    own = np.zeros((labelled.speakers, steps, VOICE_INPUTS + PLACE_INPUTS), dtype=np.float16)
    by_voice = map(to_steps, _by_voice(tracks, levels, timbre, labelled))
    for index, values in enumerate(
        itertools.chain(by_voice, _by_place(shares, labelled) if shares is not None else ())
    ):
        own[..., index] = values.T  # one at a time: over hours, they don't all fit in memory at full precision
    return Evidence(own, np.concatenate([*map(to_steps, shared), _background(shares, steps)], axis=1, dtype=np.float16))


def to_steps(values: np.ndarray) -> np.ndarray:
    """[frame, value] to [step, value]."""
    padded = np.pad(values, ((0, -len(values) % STEP), (0, 0)), mode="edge")
    return np.mean([padded[offset::STEP] for offset in range(STEP)], axis=0)


def against_speech(levels: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    return levels - np.median(piece_means(levels, pieces), axis=0).astype(np.float32)


def pausing(levels: np.ndarray, pieces: np.ndarray) -> np.ndarray:
    """How often, and how deeply, speech dips in this recording. Among people who hesitate, quiet ends no turn."""
    smooth = ndimage.uniform_filter1d(levels.mean(axis=1), GRID.frames_in(0.2))
    inside = np.concatenate([smooth[first:end] for first, end in pieces])
    low, usual = np.percentile(inside, [8, 60])
    return np.array([6 * np.mean(inside < usual / 2), (usual - low) / 2], dtype=np.float32)


def _by_voice(tracks: Tracks, levels: np.ndarray, timbre: Timbre, labelled: Labelled) -> Iterator[np.ndarray]:
    """[frame, speaker] arrays."""
    pieces, frames = labelled.pieces, tracks.frames
    members = np.eye(labelled.speakers, dtype=np.float32)[labelled.labels]
    seconds = members * (np.diff(pieces) / GRID.per_second).astype(np.float32)
    chances = _paint(pieces, labelled.chances, frames)
    yield chances
    yield from _spread(tracks, chances)
    likeness = _voice_likeness(labelled.voices, seconds)
    spans = np.concatenate([pieces, labelled.overlaps])
    yield _paint(spans, 2 * likeness, frames)
    yield _paint(spans, 3 * _lead(likeness) * labelled.voices.any(axis=1, keepdims=True), frames)
    yield from _by_timbre(timbre, members)
    loudness = levels.mean(axis=1, keepdims=True)
    usual_loudness = piece_means(loudness, pieces).T @ seconds / seconds.sum(axis=0)
    yield np.clip(loudness - usual_loudness.astype(np.float32), -6, 3) / 2
    yield np.broadcast_to(np.log(np.minimum(seconds.sum(axis=0), 40) / 20), chances.shape)
    yield np.sqrt(np.abs(ndimage.uniform_filter1d(chances, GRID.frames_in(30), axis=0)))


def _by_timbre(timbre: Timbre, members: np.ndarray) -> Iterator[np.ndarray]:
    by_cepstra, by_pitch = np.stack([timbre.frame_scores(own > 0) for own in members.T], axis=2, dtype=np.float32)
    yield np.clip(by_cepstra / 4, -3, 3)
    yield np.clip(_lead(by_cepstra) / 4, -3, 3)
    yield 3 * by_pitch


def _spread(tracks: Tracks, chances: np.ndarray) -> list[np.ndarray]:
    """Carry the pieces' speakers along the network's local tracks, into overlaps and scraps.

    Once by who holds a track in its whole window, and once by who holds it nearby, as a track can change hands.
    """

    def carried() -> Iterator[np.ndarray]:
        for frames, activity in tracks.windows():
            votes = activity[:, :, None] * chances[frames, None]
            nearby = ndimage.uniform_filter1d(votes, NEARBY_FRAMES, axis=0, mode="constant") * NEARBY_FRAMES
            whole = votes.sum(axis=0)
            whole /= whole.sum(axis=1, keepdims=True) + 8
            nearby = (nearby + 4 * whole) / (nearby.sum(axis=2, keepdims=True) + 4)
            yield np.concatenate([activity @ whole, np.einsum("fl,fls->fs", activity, nearby)], axis=1)

    return np.split(tracks.average(carried(), 2 * chances.shape[1]), 2, axis=1)


def _voice_likeness(voices: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """[span, speaker]: the cosine with the speaker's other pieces."""
    centres = seconds.T @ voices[: len(seconds)]
    own = np.pad(seconds, ((0, len(voices) - len(seconds)), (0, 0))) * voices.any(axis=1, keepdims=True)
    products = voices @ centres.T
    squares = (centres**2).sum(axis=1) - 2 * own * products + own**2
    return np.where(squares > 0.01, (products - own) / np.sqrt(np.maximum(squares, 0.01)), voices @ unit(centres).T)


def _background(shares: np.ndarray | None, steps: int) -> np.ndarray:
    """[step, input]: whether there are places at all, and each background's share."""
    if shares is None:
        return np.zeros((steps, 1 + BACKGROUNDS), dtype=np.float32)
    mass = shares[..., :BANDS].sum(axis=2)
    share = mass[:, -BACKGROUNDS:] / (mass.sum(axis=1, keepdims=True) + 3)
    return np.pad(3 * share, ((0, 0), (1, 0)), constant_values=1)


def _by_place(shares: np.ndarray, labelled: Labelled) -> Iterator[np.ndarray]:
    """[step, speaker] arrays."""
    speakers = labelled.speakers
    mass, loudness = shares[..., :BANDS].sum(axis=2), shares[:, :speakers, BANDS]
    share = mass / (mass.sum(axis=1, keepdims=True) + 3)
    alone = np.eye(speakers)[labelled.labels].T * np.diff(labelled.pieces).T
    alone = (alone / alone.sum(axis=1, keepdims=True)).astype(np.float32)

    def usual(values: np.ndarray) -> np.ndarray:
        """[speaker talking alone, speaker]"""
        return (alone @ piece_means(values[:, :speakers], labelled.pieces // STEP)).astype(np.float32)

    usual_mass = usual(mass) + 1e-3
    usual_share = usual_mass / usual(mass).sum(axis=1, keepdims=True).clip(1e-2)
    # Undo the share that each speaker usually leaks to the others.
    unmixing = np.linalg.solve(usual_share.T @ usual_share + 0.02 * np.eye(speakers), usual_share.T)
    unmixed = mass[:, :speakers] @ unmixing.astype(np.float32)
    band_totals = shares[..., :BANDS].sum(axis=1) + 1
    leak = (usual_share - np.diag(usual_share.diagonal())).max(axis=0)
    yield from (3 * shares[:, :speakers, band] / band_totals[:, band, None] for band in range(BANDS))
    yield 3 * _lead(share[:, :speakers])
    yield np.log1p(mass[:, :speakers]) / 2
    yield np.arcsinh(4 * unmixed / usual_mass.sum(axis=1))
    yield 2 * unmixed / (mass[:, :speakers].sum(axis=1, keepdims=True) + 3)
    yield np.log(loudness / (usual(loudness).diagonal() + 1e-6) + 0.005) / 2 + 1
    yield np.broadcast_to(2 * usual_share.diagonal(), loudness.shape)
    yield np.broadcast_to(4 * leak, loudness.shape)


def _lead(values: np.ndarray) -> np.ndarray:
    """Each column less the largest of the others."""
    if values.shape[1] == 1:
        return np.abs(values)
    second, best = np.partition(values, -2, axis=1)[:, -2:].T
    return values - np.where(values == best[:, None], second[:, None], best[:, None])


def _paint(spans: np.ndarray, values: np.ndarray, frames: int) -> np.ndarray:
    painted = np.zeros((frames, values.shape[1]), dtype=np.float32)
    for (start, end), row in zip(spans, values, strict=True):
        painted[start:end] = row
    return painted
