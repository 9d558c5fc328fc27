"""What a run tells its user beside the turns: the cues that it had, its doubts, and who sat where."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from clustering.audio.channels import Channels
from clustering.features.spatial import sideways
from clustering.methods.fused.cluster.speakers import Labelled
from clustering.methods.fused.describe.cues import mean_places, piece_means
from clustering.methods.fused.hearing import Hearing
from clustering.networks.segmentation import GRID
from clustering.timeline import Diarization, Span, true_spans

PLACE_AXES = {"pair": "Place, from left to right", "separate": "Channel: left or right"}
FAINT_DECIBELS = 20  # under the labelled speech
AUDIBLE = 1.5  # log power over the noise floor: about 5 dB
SURELY_SPEECH = 0.9  # by the screening network, since loud neighbours deafen the segmentation network
NOTEWORTHY_FRAMES = GRID.frames_in(2)  # longer than a breath or an echo


def cues_used(channels: Channels, has_voice_network: bool) -> list[str]:
    by_channels = {"pair": ["place"], "separate": ["channel"]}.get(channels.kind, [])
    return [*(["voice network"] if has_voice_network else []), "timbre", "pitch", *by_channels]


def places(hearing: Hearing, labelled: Labelled, names: list[str], side: int) -> list[dict[str, Any]]:
    """Where each piece came from, for the picture of who sat where."""
    sums = hearing.survey.places
    sides = np.full(len(labelled.pieces), side) if sums is None else sideways(mean_places(sums))
    return [
        {"start_ms": GRID.edge_ms(first), "end_ms": GRID.edge_ms(end), "speaker": names[label], "place": round(at, 2)}
        for (first, end), label, at in zip(labelled.pieces.tolist(), labelled.labels, sides.tolist(), strict=True)
    ]


def faint_speech_notes(hearings: Iterable[Hearing], found: Diarization) -> list[str]:
    """A note if stretches that sound like speech, but are far under the rest, were given to nobody."""
    left_out = sorted(span for hearing in hearings for span in _faint_and_unlabelled(hearing, found))
    if not left_out:
        return []
    seconds = sum(end - first for first, end in left_out) / GRID.per_second
    minutes, rest = divmod(GRID.edge_ms(left_out[0][0]) // 1000, 60)
    return [f"About {seconds:.0f} s of what may be speech is too faint to label, first at {minutes}:{rest:02d}."]


def _faint_and_unlabelled(hearing: Hearing, found: Diarization) -> list[Span]:
    named = np.zeros(hearing.tracks.frames, dtype=bool)
    for turn in found:
        named[GRID.frame_at(turn.start_ms) : GRID.frame_at(turn.end_ms)] = True
    level = hearing.survey.levels.mean(axis=1)
    usual = np.median(piece_means(level, hearing.pieces))
    faint = 10 * np.log10(np.e) * (usual - level) > FAINT_DECIBELS
    return [
        (first, end)
        for first, end in true_spans(~named & faint & (hearing.screened > SURELY_SPEECH))
        if end - first > NOTEWORTHY_FRAMES and np.median(level[first:end]) > AUDIBLE
    ]
