"""A recording's sound as its files hold it: at their own rate, and with nothing mixed or cleaned."""

from collections.abc import Iterator, Sequence
from typing import IO

import numpy as np

from clustering.audio.container import MediaFile, Track, check_choice, open_container, tracks_by_part
from clustering.audio.decode import read_together
from clustering.audio.track import MAX_HOURS, TrackReader


class OriginalSound:
    """Open files that are consecutive parts, or `simultaneous` tracks. Those that differ get the highest rate."""

    def __init__(self, files: Sequence[IO[bytes]], simultaneous: bool = False, channels: Sequence[int] = ()) -> None:
        self.files, self.simultaneous, self.chosen = files, simultaneous, sorted(set(channels))
        self._parts = tracks_by_part(files, simultaneous)
        counts = [sum(track.channels for track in tracks) for tracks in self._parts]
        check_choice(channels, min(counts))
        self.channels = len(self.chosen) or max(counts)
        rates, depths = zip(*(_rate_and_bits(track) for tracks in self._parts for track in tracks), strict=True)
        self.rate: int = max(rates)
        self.bits: int = max(depths)

    def blocks(self) -> Iterator[np.ndarray]:
        """Float32 [samples, channels]. A part with fewer channels than the others repeats its own."""
        for tracks in self._parts:
            for block in read_together([TrackReader(track, MAX_HOURS, self.rate) for track in tracks]):
                numbers = np.array(self.chosen) - 1 if self.chosen else np.arange(self.channels) % block.shape[1]
                yield block[:, numbers]


def _rate_and_bits(track: Track) -> tuple[int, int]:
    """From a decoded frame, since a header may state half the rate, as HE-AAC's does."""
    frame, _ = next(TrackReader(track, MAX_HOURS).frames())
    with open_container(MediaFile(track.file)) as container:
        decoder = container.streams[track.index].codec_context
        is_lossless = decoder is not None and decoder.codec.lossless
    return frame.sample_rate, 24 if is_lossless and frame.format.bits > 16 else 16
