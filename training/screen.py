"""Teaching the screening network to tell speech from what only passes for it."""

from collections.abc import Iterable

import numpy as np
import torch
from scipy import ndimage, signal

from benchmarks.simulate import RATE, Rng
from clustering.audio.channels import Channels
from clustering.audio.sound import Audio
from clustering.audio.sources import Source
from clustering.methods.fused.describe.screen import screen_inputs
from clustering.methods.fused.describe.stft import Stft
from clustering.methods.fused.describe.survey import survey_source
from clustering.methods.fused.learned.temporal import TemporalNetwork, to_steps
from clustering.networks.segmentation import GRID
from training.corpus import Example
from training.lessons import Batch, Lesson, teach
from training.scenes import interlude
from training.twins import TemporalTwin

WIDTH = 32
UPDATES = 2500
# Where exactly speech ends, and what happens in its pauses, is not this network's business.
BESIDE_FRAMES, PAUSE_FRAMES = GRID.frames_in(0.4), GRID.frames_in(3.5)
DOUBT = 0.015  # is left in every answer, since real sounds are more varied than ours


def train(examples: Iterable[Example]) -> TemporalNetwork:
    return teach([_lesson(example) for example in examples], WIDTH, UPDATES, _disturb)


def bridged(talking: np.ndarray, frames: int) -> np.ndarray:
    """With the pauses that are shorter than this filled."""
    odd = frames | 1
    return ndimage.minimum_filter1d(ndimage.maximum_filter1d(talking, odd, axis=0), odd, axis=0)


def _lesson(example: Example) -> Lesson:
    """The meeting with many more interludes spliced in, which is cheap here, as no big network has to hear them."""
    rng = np.random.default_rng(example.seed)
    frames, spoken = example.tracks.frames, example.truth.any(axis=1)
    speech = ndimage.maximum_filter1d(spoken, 2 * BESIDE_FRAMES + 1) | bridged(spoken, PAUSE_FRAMES)
    sound = example.source.mono(0, frames * GRID.hop).reshape(frames, -1)
    noise, level = np.percentile(sound.std(axis=1), [5, 75])
    parts = []
    for some in np.array_split(np.arange(frames), frames // GRID.frames_in(15)):
        length = GRID.frames_in(rng.uniform(4, 12))
        other = _in_a_room(rng, interlude(rng, length * GRID.hop)) * level * 10 ** (rng.uniform(-20, 15) / 20)
        hiss = signal.lfilter([1], [1, -rng.uniform(0, 0.97)], rng.standard_normal(len(other)))
        other += hiss / hiss.std() * noise * 10 ** rng.uniform(-1, 0.3)
        parts.append((other.reshape(length, -1), np.zeros(length), np.full(length, rng.uniform(0, 0.7))))
        parts.append((sound[some], speech[some], 1 - example.tracks.counts[some, 0]))
    sound, speech, heard = map(np.concatenate, zip(*parts, strict=True))
    stft = Stft(Source(Audio([sound.ravel()], 1), Channels("mono", (1.0,))), len(heard))
    inputs = screen_inputs(heard, survey_source(stft, np.zeros((0, 2), dtype=int), heard < 0))
    truth = to_steps(speech[:, None].clip(DOUBT, 1 - DOUBT))
    return Lesson(inputs[None], inputs[:, :0], truth, np.ones(len(truth)), example.validates)


def _in_a_room(rng: Rng, sound: np.ndarray) -> np.ndarray:
    decay = np.linspace(0, 7, int(rng.uniform(0.1, 0.8) * RATE))
    response = rng.standard_normal(len(decay)) * np.exp(-decay)
    response *= rng.uniform(0, 1.5) / np.linalg.norm(response)
    response[0] = 1
    dull = rng.uniform(-0.3, 0.9)
    wet = signal.lfilter([1], [1, -dull], signal.oaconvolve(sound, response)[: len(sound)])
    return wet / (wet.std() + 1e-9)


def _disturb(batch: Batch, network: TemporalTwin) -> None:
    own = batch[0]
    own += network.scales["own"][1] * (0.3 * torch.randn(len(own), 1, 1, own.shape[3]) + 0.2 * torch.randn_like(own))
