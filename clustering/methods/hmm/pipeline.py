"""Unknown-multiple speaker clustering with an HMM (Ajmera, Bourlard, Lapidot and McCowan, 2002)."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import tee

import numpy as np

from clustering.audio.channels import Channels, inspect_channels
from clustering.audio.sound import Audio
from clustering.features.frames import GRID
from clustering.features.lpcc import measure_lpcc
from clustering.features.spectra import measure_spectra
from clustering.methods.hmm.agglomeration import Alignment, Step, agglomerate, frame_scores, merges
from clustering.methods.hmm.linking import link, spread_sample
from clustering.methods.hmm.mixture import Mixture, standardised, statistics
from clustering.methods.hmm.viterbi import best_path
from clustering.methods.published_options import HmmOptions
from clustering.methods.speech import LONGEST_PAUSE_SECONDS, detect_speech
from clustering.progress import Progress
from clustering.threads import parallel_map
from clustering.timeline import Diarization, Turn, speaker_name, true_spans

MOST_INITIAL_CLUSTERS = 30
SECONDS_A_CLUSTER = 22  # of clustered frames, at the start
SHORT_RECORDING_CLUSTERS, LEAST_SECONDS_A_CLUSTER = 8, 5
PART_SECONDS = MOST_INITIAL_CLUSTERS * SECONDS_A_CLUSTER  # more speech than this is clustered in parts
VOICE_FRAMES, VOICE_GAUSSIANS = 8000, 24  # for each voice's mixture, once the parts are linked


def diarize(audio: Audio, options: HmmOptions, given: None, progress: Progress) -> Diarization:
    channels, speech, bandwidth = audio.once("speech", lambda: _find_speech(audio, progress))
    if not speech.any():
        return Diarization()
    numbers, features = audio.once(
        ("lpcc", options.voiced_only),
        lambda: measure_lpcc(
            audio,
            channels,
            speech,
            bandwidth=bandwidth,
            voiced_only=options.voiced_only,
            progress=lambda fraction: progress(0.15 + 0.15 * fraction),
        ),
    )
    if not len(numbers):
        return Diarization(notes=["No frame has a pitch. If people whisper, run the HMM on all frames."])
    parts = -(-int(speech.sum()) // GRID.frames_in(PART_SECONDS))
    path, explanation = cluster_frames(audio, features, min(parts, len(features)), options, progress)
    # Every frame of speech takes the label of the nearest frame that was clustered.
    labels = path[np.searchsorted((numbers[1:] + numbers[:-1]) / 2, np.arange(len(speech)))]
    move_changes_to_pauses(labels, speech, GRID.frames_in(options.min_duration / 4))
    turns = [
        Turn(GRID.edge_ms(start), min(GRID.edge_ms(stop), audio.duration_ms), speaker_name(index))
        for index, label in enumerate(dict.fromkeys(labels[speech].tolist()))
        for start, stop in true_spans(speech & (labels == label))
    ]
    pause_seconds = min(LONGEST_PAUSE_SECONDS, options.min_duration / 2)  # too short to hold another's turn
    return Diarization(turns, details={"explanation": explanation}).merged(round(1000 * pause_seconds))


def _find_speech(audio: Audio, progress: Progress) -> tuple[Channels, np.ndarray, float]:
    """With the band that it fills. The spectra are not kept: they are much of a long meeting's memory."""
    channels = inspect_channels(audio)
    spectra = measure_spectra(audio, channels, lambda fraction: progress(0.15 * fraction))
    return channels, detect_speech(spectra), spectra.bandwidth()


def move_changes_to_pauses(labels: np.ndarray, speech: np.ndarray, reach: int) -> None:
    """The HMM sees speech with its pauses cut out, so it can miss by a few frames a change that happened in one."""
    for start, stop in true_spans(speech):
        stretch = labels[start:stop]
        edge = min(reach, len(stretch) // 2)
        stretch[:edge], stretch[len(stretch) - edge :] = stretch[edge], stretch[max(edge, len(stretch) - edge - 1)]


def cluster_frames(
    audio: Audio, features: np.ndarray, part_count: int, options: HmmOptions, progress: Progress
) -> tuple[np.ndarray, dict]:
    """Each frame's cluster, and how the likelihood went in the first part."""
    parts = np.array_split(statistics(standardised(features)), part_count)
    min_frames = GRID.frames_in(options.min_duration / (2 if options.voiced_only else 1))

    def cluster_part(index: int) -> tuple[Alignment, list[tuple[int, float]]]:
        frames = parts[index]
        initial = options.initial_clusters or _initial_clusters(len(frames), options.speakers)
        # The count of speakers only says where to stop, so a sweep of it shares the merges. Only the latest are kept.
        latest: dict[tuple, Iterator[Step]] = audio.once(("merges", index), dict)
        if (key := (options.voiced_only, initial, options.gaussians, min_frames)) not in latest:
            latest.clear()
            (latest[key],) = tee(merges(frames, initial, options.gaussians, min_frames), 1)
        most = options.speakers if part_count == 1 else None
        return agglomerate(frames, copy(latest[key]), min_frames, options.speakers or 1, most)

    clustered = []
    for outcome in parallel_map(cluster_part, range(part_count)):
        clustered.append(outcome)
        progress(0.3 + 0.55 * len(clustered) / part_count)
    first, steps = clustered[0]
    explanation = {
        "steps": [{"clusters": count, "log_likelihood": round(total / len(parts[0]), 4)} for count, total in steps],
        "chosen": len(first.clusters),
        "parts": part_count,
    }
    if part_count == 1:
        return first.path, explanation
    groups = [cluster.frames for alignment, _ in clustered for cluster in alignment.clusters.values()]
    return _across_parts(parts, groups, min_frames, options.speakers), explanation


def _initial_clusters(frames: int, speakers: int | None) -> int:
    """A cluster with little speech learns its words, not its voice, and would merge with no other."""
    seconds = frames / GRID.per_second
    count = max(seconds / SECONDS_A_CLUSTER, min(seconds / LEAST_SECONDS_A_CLUSTER, SHORT_RECORDING_CLUSTERS))
    return max(1, min(int(count), MOST_INITIAL_CLUSTERS), 2 * (speakers or 0))


def _across_parts(
    parts: Sequence[np.ndarray], groups: Sequence[np.ndarray], min_frames: int, speakers: int | None
) -> np.ndarray:
    """Link the parts' clusters into voices, and align the whole recording with those."""

    def voice(members: list[int]) -> Mixture:
        frames = spread_sample([groups[index] for index in members], VOICE_FRAMES)
        return Mixture.fit(frames, max(2, VOICE_GAUSSIANS * len(frames) // VOICE_FRAMES))

    voices = list(parallel_map(voice, link(groups, speakers or 1, speakers)))
    return np.concatenate(list(parallel_map(lambda part: best_path(frame_scores(part, voices), min_frames)[0], parts)))
