"""From a track's frames to clean blocks at `RATE`, with every sample at the time that a player would play it."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import av
import numpy as np

from clustering.audio.track import TrackReader, check_hours
from clustering.errors import AudioError
from clustering.timeline import RATE

BLOCK_SECONDS = 4
TOLERANCE = 0.015  # seconds by which the count of samples may stray from the timestamps
PATIENCE = 8  # frames for which it must stray: Vorbis, WMA and browsers' timestamps jitter
RESTART = 0.5  # timestamps that fall back by more seconds than this have begun again, as in joined files
LOUDEST = 2.0**24  # float files may be scaled like integers, but a sample beyond this is rubbish
FAINTEST_OFFSET = 2.0**-15


def read_blocks(reader: TrackReader) -> Iterator[np.ndarray]:
    """Float32 [samples, channels] blocks, without a DC offset, NaNs or infinities."""
    samples = 0
    surplus = 0  # samples still to drop, because the sound ran ahead of its timestamps
    for item in _converted(reader):
        if isinstance(item, np.ndarray):
            block, surplus = item[surplus:], max(0, surplus - len(item))
            samples += len(block)
            check_hours(samples / reader.rate, reader.max_hours)
            yield block
        elif item < 0:
            surplus -= item
        else:
            samples += item
            check_hours(samples / reader.rate, reader.max_hours)
            for start in range(0, item, BLOCK_SECONDS * reader.rate):
                yield np.zeros((min(BLOCK_SECONDS * reader.rate, item - start), reader.track.channels), np.float32)


def _converted(reader: TrackReader) -> Iterator[np.ndarray | int]:
    """Blocks, and between them how many samples to insert or, if negative, to drop."""
    converter: _Converter | None = None
    for item in _keep_time(reader):
        if converter and (isinstance(item, float) or not converter.accepts(item)):
            yield from converter.finish()
            converter = None
        if isinstance(item, float):
            yield round(item * reader.rate)
        else:
            converter = converter or _Converter(item, reader)
            yield from converter.add(item)
    if converter:
        yield from converter.finish()


def _keep_time(reader: TrackReader) -> Iterator[av.AudioFrame | float]:
    """The frames, and between them the seconds to insert (or, if negative, to drop) to follow their timestamps."""
    followed = 0.0
    frames = _lags(reader)
    ahead = deque(islice(frames, PATIENCE))
    while ahead:
        frame, lag = ahead[0]
        if lag is not None and abs(lag - followed) > TOLERANCE:
            strays = [later - followed for _, later in ahead if later is not None]
            step = max(0.0, min(strays)) + min(0.0, max(strays))  # as far as all of them agree
            if abs(step) > TOLERANCE:
                followed += step
                if step > -RESTART:
                    yield step
        yield frame
        ahead.popleft()
        ahead.extend(islice(frames, 1))


def _lags(reader: TrackReader) -> Iterator[tuple[av.AudioFrame, float | None]]:
    """Each frame, and how far its timestamp is beyond the count of samples."""
    counted = 0.0
    for frame, time in reader.frames():
        yield frame, None if time is None else time - counted
        counted += frame.samples / frame.sample_rate


class _Converter:
    """Gathers frames of one rate and layout, and converts them seconds at a time: a call costs more than a frame."""

    def __init__(self, first: av.AudioFrame, reader: TrackReader) -> None:
        self._kind = self._kind_of(first)
        self._channels = channels = reader.track.channels
        self._cleans = reader.own_rate is None
        self._enough = BLOCK_SECONDS * first.sample_rate
        self._fifo = av.AudioFifo()
        layout = first.layout if first.layout.nb_channels == channels else f"{channels}c"
        self._resampler = av.AudioResampler("flt", layout, reader.rate, threads=1)
        self._offsets: list[float] | None = None

    @staticmethod
    def _kind_of(frame: av.AudioFrame) -> tuple[object, ...]:
        return frame.sample_rate, frame.format.name, frame.layout

    def accepts(self, frame: av.AudioFrame) -> bool:
        return self._kind_of(frame) == self._kind

    def add(self, frame: av.AudioFrame) -> list[np.ndarray]:
        frame.pts = None
        self._fifo.write(frame)
        return self._convert(self._fifo.read()) if self._fifo.samples >= self._enough else []

    def finish(self) -> list[np.ndarray]:
        return (self._convert(self._fifo.read()) if self._fifo.samples else []) + self._convert(None)

    def _convert(self, frame: av.AudioFrame | None) -> list[np.ndarray]:
        if frame:
            frame.pts = None
        try:
            converted = self._resampler.resample(frame)
        except av.FFmpegError as error:
            raise AudioError("The sound changes to a rate or a layout of channels that cannot be read.") from error
        blocks = [part.to_ndarray().reshape(-1, self._channels) for part in converted]
        return list(map(self._cleaned, blocks)) if self._cleans else blocks

    def _cleaned(self, block: np.ndarray) -> np.ndarray:
        invalid = None
        if not -LOUDEST < block.min() <= block.max() < LOUDEST:
            invalid = ~(np.abs(block) < LOUDEST)
            block[invalid] = 0
        if self._offsets is None or len(block) >= RATE:  # the mean of less than a second is the sound's own
            counts = len(block) if invalid is None else np.maximum(1, (~invalid).sum(axis=0))
            self._offsets = (np.array([channel.sum() for channel in block.T]) / counts).tolist()
        for channel, offset in zip(block.T, self._offsets, strict=True):
            if abs(offset) > FAINTEST_OFFSET:
                channel -= offset
        if invalid is not None:
            block[invalid] = 0
        return block
