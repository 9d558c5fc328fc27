"""The segments that EDSC and MGSC cluster: the user's own, or else the segmenter's."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.audio.channels import Channels, inspect_channels
from clustering.audio.sound import Audio
from clustering.features.frames import GRID
from clustering.features.spectra import Spectra, measure_spectra
from clustering.methods.segmenter import find_segments
from clustering.methods.speech import detect_speech
from clustering.progress import Progress
from clustering.timeline import Diarization, Turn, speaker_name


@dataclass(frozen=True)
class Segment:
    """A stretch that takes one label, and the numbers of the frames that describe it."""

    start_ms: int
    end_ms: int
    frames: np.ndarray


def measure_segments(
    audio: Audio, given: Diarization | None, progress: Progress
) -> tuple[Channels, Spectra, list[Segment]]:
    """All that does not depend on a method's options."""

    def measure() -> tuple[Channels, Spectra, list[Segment]]:
        channels = inspect_channels(audio)
        spectra = measure_spectra(audio, channels, lambda fraction: progress(0.8 * fraction))
        return channels, spectra, segments_to_cluster(spectra, given, audio.duration_ms)

    return audio.once(("segments", given), measure)


def segments_to_cluster(spectra: Spectra, given: Diarization | None, duration_ms: int) -> list[Segment]:
    """In time order. A recording without speech has none, even if some are given."""
    speech = detect_speech(spectra)
    if not speech.any():
        return []
    if given is not None:
        return _given(given, spectra.frames, duration_ms)
    return [
        Segment(GRID.edge_ms(start), min(GRID.edge_ms(stop), duration_ms), start + np.flatnonzero(speech[start:stop]))
        for start, stop in find_segments(spectra, speech)
    ]


def _given(given: Diarization, frames: int, duration_ms: int) -> list[Segment]:
    """A segment is described by the part that no other overlaps, if it has one: the methods assume one voice."""
    turns = [turn for turn in given if turn.start_ms < min(turn.end_ms, duration_ms)]
    spans, talking = [], np.zeros(frames, np.int32)
    for turn in turns:
        first = min(GRID.frame_at(turn.start_ms), frames - 1)
        spans.append(np.arange(first, np.clip(GRID.frame_at(turn.end_ms), first + 1, frames)))
        talking[spans[-1]] += 1
    return [
        Segment(turn.start_ms, turn.end_ms, alone if len(alone := span[talking[span] == 1]) else span)
        for turn, span in zip(turns, spans, strict=True)
    ]


def labelled(
    segments: Sequence[Segment],
    clusters: Sequence[Hashable],
    measures: Sequence[dict[str, Any]],
    notes: Sequence[str] = (),
    **explanation: Any,
) -> Diarization:
    """The turns of clustered segments, explained by what was measured of each."""
    names = {cluster: speaker_name(index) for index, cluster in enumerate(dict.fromkeys(clusters))}
    turns = [Turn(each.start_ms, each.end_ms, names[cluster]) for each, cluster in zip(segments, clusters, strict=True)]
    rows = [
        {"start_ms": turn.start_ms, "end_ms": turn.end_ms, "speaker": turn.speaker, **measured}
        for turn, measured in zip(turns, measures, strict=True)
    ]
    return Diarization(turns, notes, {"explanation": {"segments": rows, **explanation}}).merged()
