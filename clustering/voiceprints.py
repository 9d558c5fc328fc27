"""A voice print for each labelled speaker, to recognise them in other recordings."""

from itertools import pairwise

import numpy as np

from clustering.audio.channels import inspect_channels
from clustering.audio.sound import Audio
from clustering.audio.sources import split_sources
from clustering.networks.voice import VoiceNetwork, load_voice
from clustering.timeline import RATE, Diarization, true_spans

MOST_EXCERPTS = 20
SHORTEST_EXCERPT_MS, LONGEST_EXCERPT_MS = 500, 2100
LEAST_MS = 1000


def voiceprints(audio: Audio, labels: Diarization, network: VoiceNetwork | None = None) -> dict[str, np.ndarray]:
    """A vector for each speaker who talks alone for a second. ModelError without the voice network.

    Its direction is the voice, and its length is the seconds of speech that it was taken from. Keep the network's
    `sha256` with it: prints of different networks can't be compared.
    """
    network = network or load_voice()
    sources = split_sources(audio, inspect_channels(audio))
    prints = {}
    for speaker, excerpts_ms in _excerpts_alone(labels, audio.duration_ms).items():
        excerpts = (
            np.array(sorted(excerpts_ms, key=lambda excerpt: excerpt[0] - excerpt[1])[:MOST_EXCERPTS]) * RATE // 1000
        )
        seconds = np.diff(excerpts)[:, 0] / RATE
        if 1000 * seconds.sum() >= LEAST_MS:
            loudest = max(sources, key=lambda source: sum(source.mono(*excerpt).var() for excerpt in excerpts))
            mean = seconds @ network.embed_spans(loudest.mono, excerpts)
            prints[speaker] = (mean * seconds.sum() / (np.linalg.norm(mean) + 1e-9)).astype(np.float32)
    return prints


def _excerpts_alone(labels: Diarization, duration_ms: int) -> dict[str, list[tuple[int, int]]]:
    turns = labels.merged()
    talking = np.zeros(duration_ms, dtype=np.int16)
    for turn in turns:
        talking[turn.start_ms : turn.end_ms] += 1
    excerpts: dict[str, list[tuple[int, int]]] = {}
    for turn in turns:
        for start, end in true_spans(talking[turn.start_ms : turn.end_ms] == 1):
            if end - start >= SHORTEST_EXCERPT_MS:
                edges = turn.start_ms + np.linspace(start, end, 1 - (start - end) // LONGEST_EXCERPT_MS, dtype=int)
                excerpts.setdefault(turn.speaker, []).extend(pairwise(edges.tolist()))
    return excerpts
