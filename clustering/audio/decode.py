"""From one or several media files to the one or two channels that the methods hear."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np

from clustering.audio.container import Media, Track, check_choice, opened, tracks_by_part
from clustering.audio.fold import distinct_channels, panning
from clustering.audio.samples import BLOCK_SECONDS, read_blocks
from clustering.audio.sound import Audio
from clustering.audio.track import MAX_HOURS, TrackReader, check_hours
from clustering.errors import AudioError
from clustering.progress import Progress
from clustering.timeline import RATE


def load_audio(
    *sources: Media,
    simultaneous: bool = False,
    channels: Sequence[int] = (),
    fold: bool = True,
    max_hours: float = MAX_HOURS,
    progress: Progress | None = None,
) -> Audio:
    """Decode paths or open files: consecutive parts of one recording, or its `simultaneous` tracks.

    `channels` chooses among all the tracks' channels, numbered from 1. By default all are used.
    More than two are folded to two, as the methods need, unless `fold` is false.
    """
    with ExitStack() as stack:
        files = [stack.enter_context(opened(source)) for source in sources]
        parts = [_Part(tracks, channels, max_hours) for tracks in tracks_by_part(files, simultaneous)]
        counts = {len(part.used) for part in parts}
        fold = fold or len(counts) > 1
        width = min(2, max(counts)) if fold else max(counts)

        def blocks() -> Iterator[np.ndarray]:
            samples = 0
            for done, part in enumerate(parts):
                for block in part.folded() if fold else part.chosen():
                    samples += len(block)
                    check_hours(samples / RATE, max_hours)
                    if progress:
                        progress((done + part.fraction_read) / len(parts))
                    yield np.broadcast_to(block, (len(block), width))

        audio = Audio(blocks(), width)
    audio.notes += dict.fromkeys(note for part in parts for note in part.notes(fold))
    return audio


def load_any(sound: Any, rate: int | None = None, channels: Sequence[int] = (), fold: bool = True) -> Audio:
    """Whatever the library is handed: a path, a file's bytes, a file object, `Audio`, or samples at `rate`."""
    if not (isinstance(sound, str | os.PathLike | bytes | Audio) or hasattr(sound, "read")):
        from clustering.audio.arrays import as_file  # here, so that files don't wait for soundfile

        with as_file(sound, rate) as file:
            return load_audio(file, channels=channels, fold=fold)
    if rate is not None:
        raise AudioError("Only an array takes a rate. A file states its own.")
    if isinstance(sound, Audio):
        if channels:
            raise AudioError("Channels are chosen as sound is loaded, and this is loaded already.")
        return folded(sound) if fold else sound
    if isinstance(sound, io.TextIOBase):
        raise AudioError('The file is open as text. Open it with mode "rb".')
    if isinstance(sound, bytes):
        sound = io.BytesIO(sound)
    if isinstance(sound, str | os.PathLike) or (hasattr(sound, "seekable") and sound.seekable()):
        return load_audio(sound, channels=channels, fold=fold)
    with tempfile.TemporaryFile() as copy:  # of a pipe or a download, since decoding goes back and forth
        shutil.copyfileobj(sound, copy)
        return load_audio(copy, channels=channels, fold=fold)


def folded(audio: Audio) -> Audio:
    """What `load_audio` would have given with `fold`, without decoding again."""
    if audio.channels <= 2:
        return audio
    matrix, size = panning(audio.channels), BLOCK_SECONDS * RATE
    starts = range(0, audio.samples, size)
    return Audio((audio.read(start, min(start + size, audio.samples)) @ matrix for start in starts), 2)


class _Part:
    """Tracks that sound together, and which of their channels are used."""

    def __init__(self, tracks: Sequence[Track], choice: Sequence[int], max_hours: float) -> None:
        self._tracks = tracks
        self._max_hours = max_hours
        self._readers: list[TrackReader] = []
        self._available = sum(track.channels for track in tracks)
        check_choice(choice, self._available)
        self.used = sorted({number - 1 for number in choice}) or list(range(self._available))
        if len(self.used) > 2:  # worth decoding twice: a microphone pair beside empty channels stays a pair
            self.used = [self.used[channel] for channel in distinct_channels(self.chosen())]

    @property
    def fraction_read(self) -> float:
        return min(reader.fraction_read for reader in self._readers)

    def notes(self, fold: bool) -> list[str]:
        notes = [note for reader in self._readers for note in reader.notes]
        if fold and len(self.used) > 2:
            notes.append(f"{len(self.used)} channels with sound were mixed to two, each at a place of its own.")
        return notes

    def folded(self) -> Iterator[np.ndarray]:
        if len(self.used) <= 2:
            return self.chosen()
        matrix = panning(len(self.used))
        return (block @ matrix for block in self.chosen())

    def chosen(self) -> Iterator[np.ndarray]:
        self._readers = [TrackReader(track, self._max_hours) for track in self._tracks]
        for block in read_together(self._readers):
            yield block if len(self.used) == self._available else block[:, self.used]


def read_together(readers: Sequence[TrackReader]) -> Iterator[np.ndarray]:
    """Blocks of all the tracks' channels. A track that ends early is silent from then on."""
    if len(readers) == 1:
        yield from read_blocks(readers[0])
        return
    size = BLOCK_SECONDS * readers[0].rate
    streams = [read_blocks(reader) for reader in readers]
    waiting = [np.zeros((0, reader.track.channels), np.float32) for reader in readers]
    while True:
        for index, stream in enumerate(streams):
            while len(waiting[index]) < size and (block := next(stream, None)) is not None:
                waiting[index] = np.concatenate([waiting[index], block])
        length = min(size, max(len(samples) for samples in waiting))
        if not length:
            return
        yield np.hstack([np.pad(samples[:length], ((0, max(0, length - len(samples))), (0, 0))) for samples in waiting])
        waiting = [samples[length:] for samples in waiting]
