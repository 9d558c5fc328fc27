import numpy as np
from scipy.signal import butter, sosfilt

from clustering.audio.channels import inspect_channels
from clustering.audio.sound import Audio
from clustering.audio.sources import split_sources
from clustering.timeline import RATE
from tests.fixtures.sample import sample_between


def test_a_leak_that_is_weaker_than_the_rooms_rumble_is_taken_out_too():
    near, far = np.zeros((2, 20 * RATE))
    near[RATE : 8 * RATE] = sample_between(25.5, 32.5)[:, 0]
    far[10 * RATE : 17 * RATE] = sample_between(49.8, 56.8)[:, 0]
    rumble = sosfilt(butter(4, 100, fs=RATE, output="sos"), np.random.default_rng(0).normal(size=len(near)))
    leak = 0.02 * far
    audio = Audio.from_array(np.stack([near + leak + rumble * 10 * leak.std() / rumble.std(), far], axis=1), RATE)

    room = split_sources(audio, inspect_channels(audio))[0].mono(0, audio.samples)
    assert room @ leak < 0.2 * leak @ leak
    assert room @ near > 0.95 * near @ near
