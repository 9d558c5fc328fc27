import numpy as np
import pytest

from clustering import Diarization, Turn
from clustering.audio.sound import Audio
from clustering.timeline import RATE
from clustering.transcription.separation.dereverberation import dereverberate
from clustering.transcription.separation.microphones import choose_microphones
from clustering.transcription.separation.voices import separate

LABELS = Diarization([Turn(500, 7000, "Ann"), Turn(4000, 11_000, "Bob")])
OVERLAP = slice(4 * RATE, 7 * RATE)


def voices():
    """Noise that comes and goes like syllables, during each one's turn."""
    rng = np.random.default_rng(0)
    sounds = np.zeros((2, 12 * RATE))
    for sound, turn in zip(sounds, LABELS, strict=True):
        length = turn.duration_ms * 16
        sound[turn.start_ms * 16 :][:length] = rng.normal(size=length) * rng.random(length // 1600).repeat(1600) ** 3
    return 0.1 * sounds


def recorded(gains, delays=None, level=1.0):
    """`gains` and `delays` are [microphone][speaker]."""
    delays = np.zeros_like(gains, int) if delays is None else delays
    sounds = voices()
    mix = np.array(
        [sum(map(lambda s, g, d: g * np.roll(s, d), sounds, *row)) for row in zip(gains, delays, strict=True)]
    )
    return Audio([level * (mix + np.random.default_rng(1).normal(0, 1e-4, mix.shape)).T], len(mix))


def likeness(heard, said):
    """The greatest correlation at any small delay."""
    return max(abs(np.corrcoef(heard, np.roll(said, delay))[0, 1]) for delay in range(8))


@pytest.mark.parametrize("level", [1, 1e-4])
@pytest.mark.parametrize("delays", [[[0, 3], [3, 0]], [[0, 5], [2, 4], [3, 1], [6, 0]]])
def test_each_turn_holds_its_own_voice_and_not_the_other(delays, level):
    audio = recorded(np.ones_like(delays), delays, level)
    sounds = separate(audio, LABELS, LABELS.turns, choose_microphones(audio, LABELS)["Ann"])
    for index, (turn, sound) in enumerate(zip(LABELS, sounds, strict=True)):
        assert len(sound) == turn.duration_ms * 16
        heard = np.pad(sound, (turn.start_ms * 16, 0))[OVERLAP]
        assert likeness(heard, voices()[index, OVERLAP]) > 0.8
        assert likeness(heard, voices()[1 - index, OVERLAP]) < 0.1


@pytest.mark.parametrize(
    ("gains", "ann", "bob"),
    [
        ([[1, 0.01], [0.01, 1]], (0,), (1,)),  # a call
        ([[0, 0], [0, 1], [1, 0]], (2,), (1,)),  # a track each, and an empty one
        ([[1, 0.4], [0.4, 1]], (0, 1), (0, 1)),  # one room
    ],
)
def test_a_speaker_is_heard_in_the_channels_that_carry_them(gains, ann, bob):
    chosen = choose_microphones(recorded(gains), LABELS)
    assert (chosen["Ann"].channels, chosen["Bob"].channels) == (ann, bob)


@pytest.mark.parametrize("gains", [[[1, 1]], [[1, 1], [1, 1]], [[1, 1], [-1, -1]], [[0, 0], [1, 1]], [[1, 1]] * 3])
def test_one_signal_is_one_microphone_however_it_was_saved(gains):
    audio = recorded(gains)
    microphones = choose_microphones(audio, LABELS)["Ann"]
    assert microphones.count == 1
    assert likeness(microphones.read(audio, 0, audio.samples)[0], voices().sum(axis=0)) > 0.99


def test_of_many_microphones_the_loudest_eight_are_used():
    gains = np.c_[np.linspace(1, 0.3, 12), np.linspace(0.3, 1, 12)]
    chosen = choose_microphones(recorded(gains, np.c_[np.arange(12), np.zeros(12, int)]), LABELS)
    assert (chosen["Ann"].channels, chosen["Bob"].channels) == (tuple(range(8)), tuple(range(4, 12)))


def test_digital_silence_stays_silent():
    audio = Audio([np.zeros((12 * RATE, 2))], 2)
    microphones = choose_microphones(recorded([[1, 0.4], [0.4, 1]]), LABELS)["Ann"]
    assert not any(sound.any() for sound in separate(audio, LABELS, LABELS.turns, microphones))


def test_an_echo_is_taken_away():
    rng = np.random.default_rng(0)
    dry = (rng.normal(size=(1, 2, 3000)) * rng.random(3000) ** 3).astype(np.complex64)
    wet = dry + 0.5 * np.roll(dry, 4, axis=2)
    assert np.std(dereverberate(wet) - dry) < 0.6 * np.std(wet - dry)
