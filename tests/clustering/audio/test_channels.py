import numpy as np
import pytest

from clustering.audio.channels import inspect_channels
from clustering.audio.sound import Audio
from clustering.timeline import RATE
from tests.fixtures.sample import sample_between

PAIR = sample_between(0, 30)
VOICE, OTHER_VOICE = PAIR[:, 0], sample_between(30, 60)[:, 1]
HISS = np.random.default_rng(0).normal(0, VOICE.std() / 300, len(VOICE))
FIRST_HALF = np.arange(len(VOICE)) < len(VOICE) / 2


def inspected(*channels):
    return inspect_channels(Audio.from_array(np.stack(channels, axis=1), RATE))


@pytest.mark.parametrize(
    ("kind", "channels"),
    [
        ("mono", [VOICE]),
        ("pair", PAIR.T),
        ("pair", (PAIR * [1, -0.3]).T),
        ("duplicate", [VOICE, VOICE]),
        ("duplicate", [VOICE, VOICE / 2 + HISS]),
        ("duplicate", [0 * VOICE, 0 * VOICE]),
        ("inverted", [VOICE, -VOICE]),
        ("dead", [VOICE, 0 * VOICE]),
        ("dead", [HISS, VOICE]),
        ("separate", [VOICE * FIRST_HALF + HISS, OTHER_VOICE * ~FIRST_HALF + HISS[::-1]]),
    ],
)
def test_the_kind_is_found_and_the_downmix_keeps_the_sound(kind, channels):
    found = inspected(*channels)
    assert found.kind == kind
    block = np.stack(channels, axis=1).astype(np.float32)
    assert found.mix(block).std() >= 0.45 * block.std(axis=0).max()


def test_a_dead_channel_is_named():
    assert "left channel is dead" in inspected(HISS, VOICE).description


def test_one_remark_keeps_a_channel_alive(monkeypatch):
    monkeypatch.setattr("clustering.audio.channels.MOST_EXCERPTS", 3)
    remark = np.zeros_like(VOICE)
    remark[4 * RATE : 6 * RATE] = VOICE[9 * RATE : 11 * RATE]
    assert inspected(VOICE, remark + HISS).kind == "separate"


def test_a_leak_is_measured():
    line = OTHER_VOICE * ~FIRST_HALF
    into_left, into_right = inspected(VOICE * FIRST_HALF + 0.1 * np.roll(line, 640) + HISS, line + HISS[::-1]).leaks
    assert into_left == pytest.approx(0.01, rel=0.3)
    assert into_right < 1e-4
