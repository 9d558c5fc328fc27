import numpy as np

from clustering.features.kaldi import kaldi_filterbank

# From kaldi-native-fbank 1.23.0 with 80 bins, no dither, and its other options as they come.
BANDS = [0, 1, 10, 25, 40, 60, 79]
EVERY_11TH_FRAME = [
    [-6.433, -7.454, -1.076, -8.08, -5.015, 0.491, 1.624],
    [-9.963, -9.13, -5.648, -3.364, -1.722, 0.872, 1.969],
    [-8.21, -7.146, -7.566, -2.439, -0.003, 0.337, 1.894],
]


def test_the_filterbank_is_kaldis():
    squares = np.arange(4000) ** 2
    sound = (0.1 * np.sin(squares / 3000) + 0.05 * np.sin(squares * 0.37) + 0.02).astype(np.float32)
    bank = kaldi_filterbank(sound, 80)
    assert bank.shape == (23, 80)
    np.testing.assert_allclose(bank[::11, BANDS], EVERY_11TH_FRAME, atol=0.01)
