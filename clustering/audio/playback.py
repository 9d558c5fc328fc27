"""What a player needs: a copy that browsers seek exactly, and the waveform's peaks.

Both are made from the decoded sound, so they keep the same time as the labels.
"""

from collections.abc import Iterator
from typing import IO

import av
import numpy as np

from clustering.audio.channels import Channels
from clustering.audio.sound import Audio
from clustering.progress import Progress
from clustering.timeline import RATE

PEAKS_PER_SECOND = 50
BLOCK = 16 * RATE
# A fixed quality spares the search for a bit rate. The tools that are off cost time, and blur left into right.
AAC_OPTIONS = {"aac_coder": "fast", "flags": "+qscale", "global_quality": "100"} | dict.fromkeys(
    ["aac_tns", "aac_pns", "aac_is", "aac_ms"], "0"
)
AAC_FRAME = 1024  # samples
INDEX_BYTES_A_FRAME = 5  # its size takes four
PLAYBACK_LEVEL = 0.7  # of full scale, for the loud moments
FAINTEST_LEVEL = 0.01  # a recording that is quieter still is not made as loud as the rest


def measure_peaks(audio: Audio) -> np.ndarray:
    """The greatest magnitude on any channel in each `1 / PEAKS_PER_SECOND` of a second."""
    hop = RATE // PEAKS_PER_SECOND
    peaks = [np.abs(block).reshape(-1, hop * audio.channels).max(axis=1) for _, block in _blocks(audio, hop)]
    return np.concatenate(peaks)


def loud_level(peaks: np.ndarray) -> float:
    """The level of the loud moments, which one slammed door does not decide."""
    return max(float(np.quantile(peaks, 0.999)), FAINTEST_LEVEL)


def waveform_bytes(peaks: np.ndarray) -> bytes:
    """A byte a peak. The square root keeps a distant speaker visible beside a near one."""
    return np.round(255 * np.sqrt(np.minimum(peaks / loud_level(peaks), 1))).astype(np.uint8).tobytes()


def write_playback(audio: Audio, channels: Channels, level: float, file: IO[bytes], progress: Progress) -> None:
    """AAC in MP4, at a comfortable volume. One signal becomes mono: an inverted pair would cancel on a phone."""
    layout = "stereo" if channels.two_signals else "mono"
    # Players want the index first. Room is left for it, since moving it there afterwards needs a file with a name.
    index_bytes = 4096 + INDEX_BYTES_A_FRAME * audio.samples // AAC_FRAME
    with av.open(file, "w", "ipod", options={"moov_size": str(index_bytes)}) as container:
        stream = container.add_stream("aac", RATE, AAC_OPTIONS, layout=layout)
        for start, block in _blocks(audio, 1):
            planes = block.T if channels.two_signals else channels.mix(block).reshape(1, -1)
            samples = np.clip(np.ascontiguousarray(planes, np.float32) * (PLAYBACK_LEVEL / level), -1, 1)
            frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
            frame.sample_rate, frame.pts = RATE, start
            container.mux(stream.encode(frame))
            progress(start / audio.samples)
        container.mux(stream.encode(None))


def _blocks(audio: Audio, multiple: int) -> Iterator[tuple[int, np.ndarray]]:
    """Each block and where it starts. The last is padded to a `multiple` of samples."""
    end = audio.samples + -audio.samples % multiple
    for start in range(0, end, BLOCK):
        yield start, audio.read(start, min(start + BLOCK, end))
