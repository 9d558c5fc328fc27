"""Slices, windows and leaks: nothing is lost or heard twice."""

from itertools import pairwise

import numpy as np
import pytest

from clustering import Diarization, Turn
from clustering.timeline import RATE
from clustering.transcription.leaks import without_leaks
from clustering.transcription.packing import pack
from clustering.transcription.slices import slices
from clustering.transcription.utterances import Utterance
from clustering.transcription.words import Word


@pytest.mark.parametrize("seed", range(20))
def test_slices_cover_all_speech_once(seed):
    rng = np.random.default_rng(seed)
    starts = rng.integers(0, 4_000_000, rng.integers(1, 300)).tolist()
    labels = Diarization(
        Turn(at, at + int(rng.choice([300, 5000, 700_000], p=[0.5, 0.49, 0.01])), "A") for at in starts
    )
    spans = slices(labels)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    assert all(0 < end - start <= 450_000 for start, end in spans)
    for turn in labels:
        assert sum(max(0, min(b, turn.end_ms) - max(a, turn.start_ms)) for a, b in spans) == turn.duration_ms


def test_a_slice_ends_in_the_longest_pause_nearby():
    turns = [Turn(0, 280_000, "A"), Turn(284_000, 299_000, "B"), Turn(299_500, 600_000, "A")]
    assert slices(Diarization(turns)) == [(0, 282_000), (282_000, 601_000)]
    assert slices(Diarization()) == []


@pytest.mark.parametrize("seed", range(10))
def test_windows_hold_every_sample_once_at_its_time(seed):
    rng = np.random.default_rng(seed)
    lengths = (rng.choice([0.01, 0.3, 4, 24.5, 29.6, 70], 6) * RATE).astype(int)
    utterances = [Utterance(100_000 * n, rng.random(size, np.float32), (str(n),)) for n, size in enumerate(lengths)]
    windows = list(pack(utterances))
    assert all(len(window.sound()) <= 30 * RATE for window in windows)
    for whole in utterances:
        parts = [part for window in windows for part in window.utterances if part.speakers == whole.speakers]
        assert np.array_equal(np.concatenate([part.sound for part in parts]), whole.sound)
        assert abs(parts[-1].end_ms - whole.end_ms) <= len(parts)


def test_a_long_utterance_is_cut_where_it_is_quiet():
    sound = np.random.default_rng(0).normal(size=40 * RATE).astype(np.float32)
    sound[27 * RATE : 27 * RATE + RATE // 4] = 0
    _, second = pack([Utterance(0, sound, ("A",))])
    assert 27_000 < second.utterances[0].start_ms < 27_250


@pytest.mark.parametrize(
    ("text", "level", "kept"),
    [("Yes.", 0.9, "Yes."), ("Yes.", 0.2, ""), ("yes we can go", 0.9, "go"), ("no thanks", 0.2, "no thanks")],
)
def test_words_that_leak_into_another_voice_are_kept_once(text, level, kept):
    def said(speaker, text, level):
        words = [Word(300 * n, 300 * n + 250, word) for n, word in enumerate(text.split())]
        return Utterance(0, level * np.sin(np.arange(2 * RATE)), (speaker,)), words

    heard = without_leaks([said("A", "Yes, we can", 1), said("B", text, level)])
    assert [" ".join(word.text for word in words) for _, words in heard] == ["Yes, we can", kept]
