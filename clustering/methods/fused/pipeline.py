"""The fused method from top to bottom: voice and place together. docs/fused.md explains it."""

from dataclasses import replace
from typing import Any

import numpy as np

from clustering.audio.channels import Channels, inspect_channels
from clustering.audio.sound import Audio
from clustering.audio.sources import Source, split_sources
from clustering.errors import ModelError
from clustering.methods.fused import report
from clustering.methods.fused.cluster.counting import choose_counts, other_count
from clustering.methods.fused.cluster.speakers import Hierarchy
from clustering.methods.fused.decide.headcount import with_tracks_heeded
from clustering.methods.fused.decide.turns import find_turns
from clustering.methods.fused.describe.screen import screen
from clustering.methods.fused.describe.stft import Stft
from clustering.methods.fused.describe.survey import survey_source
from clustering.methods.fused.hearing import Hearing
from clustering.methods.fused.networks import Networks
from clustering.methods.fused.options import FusedOptions
from clustering.methods.fused.segment.pieces import cut_pieces, in_samples
from clustering.methods.fused.segment.tracks import find_tracks
from clustering.methods.fused.stages import Stages
from clustering.methods.registry import Progress
from clustering.networks.segmentation import load_segmentation
from clustering.networks.voice import load_voice
from clustering.timeline import Diarization, Turn, speaker_name


def diarize(audio: Audio, options: FusedOptions, segments: Diarization | None, progress: Progress) -> Diarization:
    segmentation, voice, missing = load_segmentation(), None, None
    try:
        voice = None if options.without_voice_network else load_voice()
    except ModelError as error:
        missing = error
    found = diarize_with(Networks.load(segmentation, voice), audio, options, progress)
    if missing is None:
        return found
    *others, last = found.details["cues"]
    note = f"Speakers were told apart by {', '.join(others)} and {last}, which is less exact. {missing}"
    return replace(found, notes=(note, *found.notes))


def diarize_with(networks: Networks, audio: Audio, options: FusedOptions, progress: Progress) -> Diarization:
    stages = Stages(progress)

    def listen() -> tuple[Channels, dict[int, Hearing], list[Hierarchy]]:
        """All that the number of speakers has no bearing on."""
        with stages.stage("channels"):
            channels = inspect_channels(audio)
            sources = split_sources(audio, channels)
        heard = [_hear(source, networks, stages, 1 / len(sources)) for source in sources]
        kept = {side: speech for side, speech in enumerate(map(Hearing.only_speech, heard)) if len(speech.pieces)}
        with stages.stage("clustering", 1 / 2):
            return channels, kept, [hearing.cluster(networks.likeness) for hearing in kept.values()]

    channels, hearings, hierarchies = audio.once(("fused", *networks.hashes.values()), listen)
    fewest, most = options.fewest_speakers, options.speakers or options.max_speakers
    with stages.stage("clustering", 1 / 2):
        labellings = list(map(Hearing.label, hearings.values(), hierarchies, choose_counts(hierarchies, fewest, most)))

    turns: list[Turn] = []
    places: list[dict[str, Any]] = []
    for (side, hearing), labelled in zip(hearings.items(), labellings, strict=True):
        names = ["only" if most == 1 else f"{side}.{speaker}" for speaker in range(labelled.speakers)]
        with stages.stage("place", 1 / len(hearings)):
            shares = hearing.shares(labelled)
        with stages.stage("decision", 1 / len(hearings)):
            evidence = hearing.evidence(labelled, shares)
            odds = with_tracks_heeded(networks.decision.odds(evidence.own, evidence.shared), evidence)
            turns += find_turns(odds, labelled, audio.duration_ms, names, everyone=fewest is not None)
            places += report.places(hearing, labelled, names, 2 * side - 1 if channels.kind == "separate" else 0)

    found = Diarization(turns).merged()
    public = {name: speaker_name(index) for index, name in enumerate(found.speakers)}
    notes = report.faint_speech_notes(hearings.values(), found)
    if other := other_count(hierarchies, len(public), fewest, most) if public else None:
        notes.append(f"The number of speakers was a close call: it may be {other}, not {len(public)}.")
    details = {
        "channels": channels.description,
        "cues": report.cues_used(channels, networks.voice is not None),
        "models": networks.hashes,
        "other_count": other,
        "stages": {name: round(seconds, 3) for name, seconds in stages.seconds.items()},
        "explanation": {
            "axis": report.PLACE_AXES.get(channels.kind),
            "pieces": [place | {"speaker": public[place["speaker"]]} for place in places if place["speaker"] in public],
        },
    }
    return Diarization(found.renamed(public), notes, details)


def _hear(source: Source, networks: Networks, stages: Stages, part: float) -> Hearing:
    def embed(spans: np.ndarray) -> np.ndarray:
        assert networks.voice is not None
        with stages.stage("voices"):
            return networks.voice.embed_spans(source.mono, in_samples(spans))

    with stages.stage("segmentation", part) as progress:
        tracks = find_tracks(source, networks.segmentation, progress)
        pieces, overlaps = cut_pieces(tracks)
    with stages.stage("spectra", part):
        stft = Stft(source, tracks.frames)
        survey = survey_source(stft, pieces, tracks.silent)
        screened = screen(networks.screen, tracks, survey)
    return Hearing(stft, tracks, survey, screened, pieces, overlaps, embed if networks.voice else None)
