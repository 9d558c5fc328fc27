"""The fused method from top to bottom: voice and place together. docs/fused.md explains it."""

from typing import Any

import numpy as np

from clustering.audio.channels import Channels, inspect_channels
from clustering.audio.sound import Audio
from clustering.audio.sources import Source, split_sources
from clustering.errors import ModelError
from clustering.features.spatial import sideways
from clustering.methods.fused.cluster.speakers import choose_counts
from clustering.methods.fused.decide.evidence import Labelled
from clustering.methods.fused.decide.turns import find_turns
from clustering.methods.fused.describe.cues import mean_places
from clustering.methods.fused.describe.stft import Stft
from clustering.methods.fused.describe.survey import survey_source
from clustering.methods.fused.hearing import Hearing
from clustering.methods.fused.options import FusedOptions
from clustering.methods.fused.segment.pieces import cut_pieces, in_samples
from clustering.methods.fused.segment.tracks import find_tracks
from clustering.methods.fused.stages import Stages
from clustering.methods.registry import Progress
from clustering.networks.segmentation import GRID, SegmentationNetwork, load_segmentation
from clustering.networks.voice import VoiceNetwork, load_voice
from clustering.timeline import Diarization, Turn, speaker_name

PLACE_AXES = {"pair": "Place, from left to right", "separate": "Channel: left or right"}


def diarize(audio: Audio, options: FusedOptions, segments: Diarization | None, progress: Progress) -> Diarization:
    stages = Stages(progress)
    notes = []
    with stages.stage("loading"):
        segmentation = load_segmentation()
        channels = inspect_channels(audio)
        sources = split_sources(audio, channels)
        try:
            voice = None if options.without_voice_network else load_voice()
        except ModelError as error:
            voice = None
            notes.append(f"Speakers were told apart by {_listed(_cues(channels, None))}, which is less exact. {error}")

    heard = [_hear(source, segmentation, voice, stages, 1 / len(sources)) for source in sources]
    hearings = [hearing for hearing in heard if hearing is not None]
    most = options.speakers or options.max_speakers
    with stages.stage("clustering"):
        hierarchies = [hearing.cluster() for hearing in hearings]
        counts = choose_counts(hierarchies, options.fewest_speakers, most)
        labellings = list(map(Hearing.label, hearings, hierarchies, counts))

    turns: list[Turn] = []
    places: list[dict[str, Any]] = []
    for hearing, labelled in zip(hearings, labellings, strict=True):
        side = heard.index(hearing)
        names = ["only" if most == 1 else f"{side}.{speaker}" for speaker in range(labelled.speakers)]
        with stages.stage("place", 1 / len(hearings)):
            shares = hearing.shares(labelled)
        with stages.stage("decision", 1 / len(hearings)):
            turns += find_turns(*hearing.chances(labelled, shares), labelled, audio.duration_ms, names)
            places += _places(hearing, labelled, names, 2 * side - 1 if len(sources) > 1 else 0)

    found = Diarization(turns).merged()
    public = {name: speaker_name(index) for index, name in enumerate(found.speakers)}
    details = {
        "channels": channels.description,
        "cues": _cues(channels, voice),
        "models": {"segmentation": segmentation.sha256} | ({"voice": voice.sha256} if voice else {}),
        "stages": {name: round(seconds, 3) for name, seconds in stages.seconds.items()},
        "explanation": {
            "axis": PLACE_AXES.get(channels.kind),
            "pieces": [place | {"speaker": public[place["speaker"]]} for place in places],
        },
    }
    return Diarization(found.renamed(public), notes, details)


def _hear(
    source: Source, segmentation: SegmentationNetwork, voice: VoiceNetwork | None, stages: Stages, part: float
) -> Hearing | None:
    """None if nobody speaks in this source."""
    with stages.stage("segmentation", part) as progress:
        tracks = find_tracks(source, segmentation, progress)
        pieces, overlaps = cut_pieces(tracks)
    if not len(pieces):
        pieces, overlaps = overlaps, pieces
    if not len(pieces):
        return None

    def embed(chosen: np.ndarray) -> np.ndarray:
        assert voice is not None
        with stages.stage("voices"):
            return voice.embed_spans(source.mono, in_samples(np.concatenate([pieces, overlaps])[chosen]))

    with stages.stage("spectra", part):
        stft = Stft(source, tracks.frames)
        return Hearing(
            stft, tracks, survey_source(stft, pieces, tracks.silent()), pieces, overlaps, embed if voice else None
        )


def _cues(channels: Channels, voice: VoiceNetwork | None) -> list[str]:
    by_channels = {"pair": ["place"], "separate": ["channel"]}.get(channels.kind, [])
    return [*(["voice network"] if voice else []), "timbre", "pitch", *by_channels]


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}"


def _places(hearing: Hearing, labelled: Labelled, names: list[str], side: int) -> list[dict[str, Any]]:
    """Where each piece came from, for the picture of who sat where."""
    places = hearing.survey.places
    sides = np.full(len(labelled.pieces), side) if places is None else sideways(mean_places(places))
    return [
        {"start_ms": GRID.edge_ms(first), "end_ms": GRID.edge_ms(end), "speaker": names[label], "place": round(at, 2)}
        for (first, end), label, at in zip(labelled.pieces.tolist(), labelled.labels, sides.tolist(), strict=True)
    ]
