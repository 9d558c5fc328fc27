"""Meetings as the two big networks hear them, kept on disk so that training need not run them again."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clustering.audio.channels import Channels, inspect_channels
from clustering.audio.sound import Audio
from clustering.audio.sources import Source, split_sources
from clustering.methods.fused.describe.screen import screen
from clustering.methods.fused.describe.stft import Stft
from clustering.methods.fused.describe.survey import Survey, survey_source
from clustering.methods.fused.hearing import Hearing
from clustering.methods.fused.learned.temporal import TemporalNetwork
from clustering.methods.fused.segment.pieces import cut_pieces, in_samples
from clustering.methods.fused.segment.tracks import Tracks, find_tracks
from clustering.networks.segmentation import GRID, SegmentationNetwork
from clustering.networks.voice import VoiceNetwork
from training.scenes import Meeting, training_meeting

VALIDATION_EVERY = 9


@dataclass
class Example:
    seed: int
    source: Source
    tracks: Tracks
    pieces: np.ndarray
    overlaps: np.ndarray
    voices: np.ndarray  # of the pieces, then of the overlaps
    truth: np.ndarray  # [frame, speaker]
    halting: bool
    gated: bool

    @property
    def validates(self) -> bool:
        return self.seed % VALIDATION_EVERY == 0

    def surveyed(self) -> tuple[Stft, Survey]:
        stft = Stft(self.source, self.tracks.frames)
        return stft, survey_source(stft, self.pieces, self.tracks.silent)

    def hearing(self, screening: TemporalNetwork) -> Hearing:
        """As the method has it after screening, with the embeddings looked up."""
        (stft, survey), starts = self.surveyed(), np.concatenate([self.pieces, self.overlaps])[:, 0]
        order = starts.argsort()

        def embed(spans: np.ndarray) -> np.ndarray:
            return self.voices[order[starts[order].searchsorted(spans[:, 0])]]

        screened = screen(screening, self.tracks, survey)
        return Hearing(stft, self.tracks, survey, screened, self.pieces, self.overlaps, embed).only_speech()


def build(folder: Path, meetings: int, segmentation: SegmentationNetwork, voice: VoiceNetwork) -> None:
    """Add the meetings that the folder lacks."""
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(meetings):
        if not list(folder.glob(f"{seed:04d}.*.npz")):
            for side, arrays in enumerate(_heard(training_meeting(seed), segmentation, voice)):
                np.savez(folder / f"{seed:04d}.{side}.npz", **arrays)


def examples(folder: Path) -> Iterator[Example]:
    return map(load_example, sorted(folder.glob("*.npz")))


def load_example(path: Path) -> Example:
    saved = dict(np.load(path))
    samples = saved.pop("samples") / np.float32(32768)
    channels = Channels("pair" if samples.shape[1] == 2 else "mono", tuple(saved.pop("weights")))
    tracks = Tracks(len(saved["truth"]), saved.pop("starts"), saved.pop("classes"))
    return Example(int(path.name[:4]), Source(Audio([samples], samples.shape[1]), channels), tracks, **saved)


def _heard(meeting: Meeting, segmentation: SegmentationNetwork, voice: VoiceNetwork) -> Iterator[dict]:
    """Each source, with the speakers who belong to it."""
    audio = Audio([meeting.mix], meeting.mix.shape[1])
    truth = np.zeros((GRID.count(audio.samples), 1 + max((t.speaker for t in meeting.speech), default=0)), dtype=bool)
    for turn in meeting.speech:
        first, end = (GRID.frame_at(max(round(1000 * moment), 0)) for moment in (turn.start, turn.end))
        truth[first:end, turn.speaker] = True
    sources = split_sources(audio, inspect_channels(audio))
    tracks = [find_tracks(source, segmentation, lambda fraction: None) for source in sources]
    homes = np.argmin([heard.counts[:, 0] @ truth for heard in tracks], axis=0)
    for index, (source, heard) in enumerate(zip(sources, tracks, strict=True)):
        pieces, overlaps = cut_pieces(heard)
        samples = source.audio.read(0, audio.samples) if source.stereo else source.mono(0, audio.samples)[:, None]
        yield {
            "samples": (samples * (32767 / np.abs(samples).max())).round().astype(np.int16),
            "weights": source.channels.weights if source.stereo else (1.0,),
            "starts": heard.starts,
            "classes": heard.classes,
            "pieces": pieces,
            "overlaps": overlaps,
            "voices": voice.embed_spans(source.mono, in_samples(np.concatenate([pieces, overlaps]))),
            "truth": truth[:, (homes == index) & truth.any(axis=0)],
            "halting": meeting.halting,
            "gated": meeting.gated,
        }
