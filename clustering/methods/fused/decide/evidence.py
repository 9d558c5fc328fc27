"""All that bears on whether a speaker talks in a step, as inputs to the deciding network."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from clustering.methods.fused.cluster.speakers import Labelled
from clustering.methods.fused.describe.cues import TINY, piece_means
from clustering.methods.fused.describe.survey import BANDS, Survey, unit
from clustering.methods.fused.describe.timbre import Timbre
from clustering.methods.fused.learned.temporal import STEP, to_steps
from clustering.methods.fused.locate.seats import BACKGROUNDS
from clustering.methods.fused.locate.shares import PLACE_BANDS
from clustering.methods.fused.segment.pieces import seconds_of
from clustering.methods.fused.segment.tracks import Tracks, log_odds
from clustering.networks.segmentation import GRID

SYLLABLE_FRAMES = GRID.frames_in(0.2)
NEARBY_FRAMES = GRID.frames_in(2)  # a track seldom changes hands twice in so long
LATELY_FRAMES = GRID.frames_in(30)
ENOUGH_SECONDS = 40  # more speech makes a speaker's models no better, so long meetings look like the training ones
# Shares are taken of a total with this much added, in frames or in bins, so that they fade where little was heard.
SCRAP = 4
UNMIXING_RIDGE = 0.02  # two speakers may sit in one place

OWN_INPUTS = (
    *("piece's chance", "track in its window", "track nearby", "voice likeness", "voice lead"),
    *("cepstra fit", "cepstra lead", "pitch fit", "level against their usual", "seconds spoken", "spoke lately"),
    *(f"share of band {band}" for band in range(PLACE_BANDS)),
    *("share lead", "mass", "unmixed mass", "unmixed share", "loudness of their share", "usual share", "usual leak"),
)
SHARED_INPUTS = (
    *(f"{count} heard{scale}" for scale in ("", ", log odds") for count in ("nobody", "one", "two")),
    *("screened", "track change", "low directness", "high directness", "voicing", "embedded"),
    *(f"{band} level {against}" for against in ("over the noise", "against speech") for band in BANDS),
    *("dips' share", "dips' depth", "loud sound unheard", "stereo"),
    *(f"share of {background}" for background in BACKGROUNDS),
)

Measures = Iterator[tuple[str, np.ndarray]]


@dataclass(frozen=True)
class Evidence:
    """Without a stereo pair, the inputs about place are zero."""

    own: np.ndarray  # [speaker, step, input]
    shared: np.ndarray  # [step, input]


def gather_evidence(
    tracks: Tracks, screened: np.ndarray, survey: Survey, timbre: Timbre, labelled: Labelled, shares: np.ndarray | None
) -> Evidence:
    steps = -(-tracks.frames // STEP)
    own = np.zeros((labelled.speakers, steps, len(OWN_INPUTS)), dtype=np.float16)
    shared = np.zeros((steps, len(SHARED_INPUTS)), dtype=np.float16)
    _fill(shared, SHARED_INPUTS, _in_steps(_by_sound(tracks, screened, survey, labelled)))
    _fill(own, OWN_INPUTS, _in_steps(_by_voice(tracks, survey, timbre, labelled)))
    if shares is not None:
        _fill(shared, SHARED_INPUTS, _by_background(shares))
        _fill(own, OWN_INPUTS, _by_place(shares, labelled))
    return Evidence(own, shared)


def _fill(inputs: np.ndarray, names: tuple[str, ...], measures: Iterable[tuple[str, np.ndarray]]) -> None:
    """One at a time: over hours, they don't all fit in memory at full precision."""
    for name, values in measures:
        inputs[..., names.index(name)] = values.T


def _in_steps(measures: Measures) -> Measures:
    return ((name, to_steps(values)) for name, values in measures)


def _by_sound(tracks: Tracks, screened: np.ndarray, survey: Survey, labelled: Labelled) -> Measures:
    """[frame] arrays; of one frame, where the whole recording has one value."""
    for count, chance in zip(("nobody", "one", "two"), tracks.counts.T, strict=True):
        yield f"{count} heard", chance
        yield f"{count} heard, log odds", log_odds(chance)
    yield "screened", log_odds(screened)
    yield "track change", tracks.change
    yield from zip(("low directness", "high directness"), survey.directness.T, strict=True)
    yield "voicing", survey.voicing
    yield "embedded", _paint(labelled.spans, labelled.embedded, tracks.frames)[:, 0]
    usual = np.median(piece_means(survey.levels, labelled.pieces), axis=0)
    for band, level, of_speech in zip(BANDS, survey.levels.T, usual, strict=True):
        yield f"{band} level over the noise", np.log1p(level)
        yield f"{band} level against speech", np.arcsinh(level - of_speech)

    # These say how far to trust the tracks. They are best on dry speech that dips between its words, and worst where
    # echo fills the dips, when they also leave loud stretches unheard.
    smooth = ndimage.uniform_filter1d(survey.levels.mean(axis=1), SYLLABLE_FRAMES)
    inside = np.concatenate([smooth[first:end] for first, end in labelled.pieces])
    dip, middle = np.percentile(inside, [10, 50])
    yield "dips' share", np.mean(inside < middle / 2)[None]
    yield "dips' depth", np.log1p(middle - dip)[None]
    yield "loud sound unheard", log_odds(np.average(tracks.counts[:, 0], weights=(smooth >= middle) * screened))[None]


def _by_voice(tracks: Tracks, survey: Survey, timbre: Timbre, labelled: Labelled) -> Measures:
    """[frame, speaker] arrays."""
    pieces, frames = labelled.pieces, tracks.frames
    members = np.eye(labelled.speakers, dtype=np.float32)[labelled.labels]
    seconds = members * seconds_of(pieces)[:, None]
    chances = _paint(pieces, labelled.chances, frames)
    yield "piece's chance", chances
    yield from zip(("track in its window", "track nearby"), _spread(tracks, chances), strict=True)
    likeness = _voice_likeness(labelled, seconds)
    yield "voice likeness", _paint(labelled.spans, likeness, frames)
    yield "voice lead", _paint(labelled.spans, _lead(likeness), frames)
    by_cepstra, by_pitch = np.stack([timbre.frame_scores(own > 0) for own in members.T], axis=2, dtype=np.float32)
    yield "cepstra fit", np.arcsinh(by_cepstra)
    yield "cepstra lead", np.arcsinh(_lead(by_cepstra))
    yield "pitch fit", by_pitch
    loudness = survey.levels.mean(axis=1, keepdims=True)
    usual_loudness = piece_means(loudness, pieces).T @ seconds / seconds.sum(axis=0)
    yield "level against their usual", np.arcsinh(loudness - usual_loudness.astype(np.float32))
    yield "seconds spoken", np.log(np.minimum(seconds.sum(axis=0, keepdims=True), ENOUGH_SECONDS))
    yield "spoke lately", np.sqrt(np.abs(ndimage.uniform_filter1d(chances, LATELY_FRAMES, axis=0)))


def _spread(tracks: Tracks, chances: np.ndarray) -> list[np.ndarray]:
    """Carry the pieces' speakers along the network's local tracks, into overlaps and scraps.

    Once by who holds a track in its whole window, and once by who holds it nearby, as a track can change hands.
    """

    def carried() -> Iterator[np.ndarray]:
        for frames, activity in tracks.windows():
            votes = activity[:, :, None] * chances[frames, None]
            nearby = ndimage.uniform_filter1d(votes, NEARBY_FRAMES, axis=0, mode="constant") * NEARBY_FRAMES
            whole = votes.sum(axis=0)
            whole /= whole.sum(axis=1, keepdims=True) + SCRAP
            nearby = (nearby + SCRAP * whole) / (nearby.sum(axis=2, keepdims=True) + SCRAP)
            yield np.concatenate([activity @ whole, np.einsum("fl,fls->fs", activity, nearby)], axis=1)

    return np.split(tracks.average(carried(), 2 * chances.shape[1]), 2, axis=1)


def _voice_likeness(labelled: Labelled, seconds: np.ndarray) -> np.ndarray:
    """[span, speaker]: the cosine with the speaker's other pieces, or with itself if there are none."""
    voices = labelled.voices
    centres = seconds.T @ voices[: len(seconds)]
    own = np.pad(seconds, ((0, len(voices) - len(seconds)), (0, 0))) * labelled.embedded
    products = voices @ centres.T
    squares = (centres**2).sum(axis=1) - 2 * own * products + own**2
    return np.where(squares > TINY, (products - own) / np.sqrt(np.maximum(squares, TINY)), voices @ unit(centres).T)


def _by_background(shares: np.ndarray) -> Measures:
    """[step] arrays."""
    yield "stereo", np.ones(1)
    mass = shares[..., :PLACE_BANDS].sum(axis=2)
    for background, own in zip(BACKGROUNDS, mass.T[-len(BACKGROUNDS) :], strict=True):
        yield f"share of {background}", own / (mass.sum(axis=1) + SCRAP)


def _by_place(shares: np.ndarray, labelled: Labelled) -> Measures:
    """[step, speaker] arrays."""
    speakers = labelled.speakers
    alone = np.eye(speakers)[labelled.labels].T * seconds_of(labelled.pieces)
    alone /= alone.sum(axis=1, keepdims=True)

    def usual(values: np.ndarray) -> np.ndarray:
        """[speaker talking alone, speaker]"""
        return (alone @ piece_means(values, labelled.pieces // STEP)).astype(np.float32) + TINY

    for band in range(PLACE_BANDS):
        yield f"share of band {band}", shares[:, :speakers, band] / (shares[..., band].sum(axis=1, keepdims=True) + 1)
    everything = shares[..., :PLACE_BANDS].sum(axis=2)
    mass, loudness = everything[:, :speakers], shares[:, :speakers, PLACE_BANDS]
    yield "share lead", _lead(mass / (everything.sum(axis=1, keepdims=True) + SCRAP))
    yield "mass", np.log1p(mass)
    usual_total = usual(mass).sum(axis=1)
    usual_share = usual(mass) / usual_total[:, None]
    # Undo the share that each speaker usually leaks to the others.
    unmixing = np.linalg.solve(usual_share.T @ usual_share + UNMIXING_RIDGE * np.eye(speakers), usual_share.T)
    unmixed = mass @ unmixing.astype(np.float32)
    yield "unmixed mass", np.arcsinh(SCRAP * unmixed / usual_total)
    yield "unmixed share", unmixed / (mass.sum(axis=1, keepdims=True) + SCRAP)
    yield "loudness of their share", np.log(loudness / usual(loudness).diagonal() + TINY)
    yield "usual share", usual_share.diagonal()[None]
    yield "usual leak", (usual_share - np.diag(usual_share.diagonal())).max(axis=0, keepdims=True)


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
