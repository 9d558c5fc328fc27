"""What recorders and calling programs do to sound: automatic gain, noise suppression, narrow bands and codecs."""

import io

import av
import numpy as np
from scipy import ndimage, signal

from benchmarks.simulate import RATE, Rng

CONTAINERS = {"aac": "adts", "libmp3lame": "mp3", "libopus": "ogg"}
BLOCK = 160


def with_automatic_gain(rng: Rng, mix: np.ndarray) -> np.ndarray:
    """Quiet stretches are turned up, and their noise with them."""
    memory = np.exp(-1 / rng.uniform(30, 300))
    power = signal.lfilter([1 - memory], [1, -memory], ndimage.maximum_filter1d(_power(mix), 20))
    return _scaled(mix, (power / power.mean() + 10 ** -rng.uniform(1, 2.5)) ** -rng.uniform(0.2, 0.5))


def with_noise_gate(rng: Rng, mix: np.ndarray, noise_power: float) -> np.ndarray:
    """Whatever is not well above the noise is turned far down."""
    loud = ndimage.uniform_filter1d(_power(mix), 3) > noise_power * rng.uniform(2.5, 6)
    opened = ndimage.uniform_filter1d(ndimage.maximum_filter1d(loud, rng.integers(4, 30)).astype(float), 3)
    return _scaled(mix, np.maximum(opened, 10 ** -rng.uniform(0.7, 3)))


def over_a_telephone(mix: np.ndarray) -> np.ndarray:
    band = signal.butter(8, [200, 3500], "bandpass", fs=RATE, output="sos")
    return signal.sosfilt(band, mix, axis=0).astype(np.float32)


def _power(mix: np.ndarray) -> np.ndarray:
    return (mix.reshape(len(mix) // BLOCK, -1) ** 2).mean(axis=1)


def _scaled(mix: np.ndarray, gains: np.ndarray) -> np.ndarray:
    return mix * np.interp(np.arange(len(mix)) / BLOCK - 0.5, np.arange(len(gains)), gains).astype(np.float32)[:, None]


def through_codec(mix: np.ndarray, codec: str, bit_rate: int) -> np.ndarray:
    """Through a lossy codec and back, lined up with the original."""
    layout = "stereo" if mix.shape[1] == 2 else "mono"
    file = io.BytesIO()
    with av.open(file, "w", CONTAINERS[codec]) as output:
        stream = output.add_stream(codec, rate=RATE, layout=layout)
        stream.codec_context.bit_rate = bit_rate
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(mix.T), format="fltp", layout=layout)
        frame.sample_rate = RATE
        output.mux(stream.encode(frame) + stream.encode(None))
    file.seek(0)
    resampler = av.AudioResampler("fltp", layout, RATE, frame_size=RATE)
    with av.open(file) as coded:
        frames = [part for frame in [*coded.decode(audio=0), None] for part in resampler.resample(frame)]
    heard = np.concatenate([frame.to_ndarray() for frame in frames], axis=1).T
    delay = int(signal.correlate(heard[: 20 * RATE + 4000, 0], mix[: 20 * RATE, 0], "valid").argmax())
    return np.ascontiguousarray(heard[delay : delay + len(mix)])
