"""Meetings as the two big networks hear them, kept on disk so that training need not run them again.

python -m training.corpus FOLDER
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from clustering.audio.channels import Channels, inspect_channels
from clustering.audio.sound import Audio
from clustering.audio.sources import Source, split_sources
from clustering.methods.fused.segment.pieces import cut_pieces, in_samples
from clustering.methods.fused.segment.tracks import Tracks, find_tracks
from clustering.networks.segmentation import GRID, load_segmentation
from clustering.networks.voice import load_voice
from clustering.timeline import Diarization
from training.scenes import benchmark_meeting, training_meeting

READ_SEEDS = range(133)
SPONTANEOUS_SEEDS = range(1000, 1110)
BENCHMARK_SEEDS = {"pair": (*range(200, 209), 216, 231), "measured": range(200, 210)}  # none that is reported on


@dataclass
class Example:
    source: Source
    tracks: Tracks
    pieces: np.ndarray
    overlaps: np.ndarray
    voices: np.ndarray  # of the pieces, then of the overlaps
    truth: np.ndarray  # [frame, speaker]


def save_examples(audio: Audio, reference: Diarization, stem: Path) -> None:
    """One file for each source, with the speakers who belong to it."""
    truth = np.zeros((GRID.count(audio.samples), len(reference.speakers)), dtype=bool)
    for turn in reference:
        truth[GRID.frame_at(turn.start_ms) : GRID.frame_at(turn.end_ms), reference.speakers.index(turn.speaker)] = True
    sources = split_sources(audio, inspect_channels(audio))
    tracks = [find_tracks(source, load_segmentation(), lambda fraction: None) for source in sources]
    homes = np.argmin([heard.counts()[:, 0] @ truth for heard in tracks], axis=0)
    for index, (source, heard) in enumerate(zip(sources, tracks, strict=True)):
        pieces, overlaps = cut_pieces(heard)
        samples = source.audio.read(0, audio.samples) if source.stereo else source.mono(0, audio.samples)[:, None]
        np.savez(
            stem.with_name(f"{stem.name}.{index}.npz"),
            samples=(samples * (32767 / np.abs(samples).max())).astype(np.int16),
            weights=source.channels.weights if source.stereo else (1.0,),
            starts=heard.starts,
            classes=heard.classes,
            pieces=pieces,
            overlaps=overlaps,
            voices=load_voice().embed_spans(source.mono, in_samples(np.concatenate([pieces, overlaps]))),
            truth=truth[:, homes == index],
        )


def load_example(path: Path) -> Example:
    saved = dict(np.load(path))
    audio = Audio.from_array(saved["samples"] / np.float32(32768))
    source = Source(audio, Channels("pair" if audio.channels == 2 else "mono", tuple(saved["weights"])))
    tracks = Tracks(len(saved["truth"]), saved["starts"], saved["classes"])
    return Example(source, tracks, saved["pieces"], saved["overlaps"], saved["voices"], saved["truth"])


def recipes() -> dict[str, Callable[[], tuple[np.ndarray, Diarization]]]:
    """Each meeting's name, and how to render it."""
    seeds = (*SPONTANEOUS_SEEDS, *READ_SEEDS)
    varied = {f"{seed:04d}": partial(training_meeting, seed, seed in SPONTANEOUS_SEEDS) for seed in seeds}
    return varied | {
        f"{family}-{seed}": partial(benchmark_meeting, family, seed)
        for family, seeds in BENCHMARK_SEEDS.items()
        for seed in seeds
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, render in recipes().items():
        if not (folder / f"{name}.0.npz").exists():
            mix, labels = render()
            save_examples(Audio.from_array(mix), labels, folder / name)
            print(name, flush=True)
