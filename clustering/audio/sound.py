"""Decoded sound, kept in a temporary file so that memory does not grow with a meeting's length."""

import io
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from clustering.timeline import RATE

Measured = TypeVar("Measured")


class Audio:
    """Channels of float32 samples at `RATE`. Any thread may read any stretch.

    `notes` are sentences for the user about the file that the sound came from.
    """

    def __init__(self, blocks: Iterable[np.ndarray], channels: int) -> None:
        self.channels = channels
        self.samples = 0
        self.notes: list[str] = []
        self._remembered: dict[Hashable, Any] | None = None
        self._lock = threading.Lock()
        self._file: io.BufferedIOBase = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as this object)
        weakref.finalize(self, self._file.close)
        for block in blocks:
            self._file.write(np.ascontiguousarray(block, dtype=np.float32).data)
            self.samples += len(block)

    @classmethod
    def from_array(cls, samples: np.ndarray, rate: int) -> "Audio":
        """From [samples] or [samples, channels], of which there are `rate` a second."""
        if rate == RATE and samples.dtype.kind == "f":
            return cls([samples], 1 if samples.ndim == 1 else samples.shape[1])
        from clustering.audio.decode import load_any  # which makes one of these

        return load_any(samples, rate, fold=False)

    @classmethod
    def open(cls, path: Path) -> "Audio":
        """What `save` wrote, at once and without its notes."""
        audio = cls([], 0)
        audio._file = path.open("rb")
        weakref.finalize(audio, audio._file.close)
        audio._file.seek(-16, 2)
        audio.samples, audio.channels = np.frombuffer(audio._file.read(), np.int64).tolist()
        return audio

    def save(self, path: Path) -> None:
        """For another process to `open`. The file appears whole, or not at all."""
        with tempfile.TemporaryDirectory(dir=path.parent) as folder, self._lock:
            with (partial := Path(folder) / path.name).open("wb") as file:
                self._file.seek(0)
                shutil.copyfileobj(self._file, file)
                file.write(np.array([self.samples, self.channels], np.int64).tobytes())
            partial.replace(path)

    @property
    def duration_ms(self) -> int:
        return self.samples * 1000 // RATE

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """While this lasts, several runs share what they measure `once`. Otherwise it is freed as each goes on."""
        self._remembered = {}
        try:
            yield
        finally:
            self._remembered = None

    def once(self, key: Hashable, measure: Callable[[], Measured]) -> Measured:
        """`key` names the measurement, with every option that it depends on."""
        if self._remembered is None:
            return measure()
        if key not in self._remembered:
            self._remembered[key] = measure()
        return self._remembered[key]

    def read(self, start: int, stop: int) -> np.ndarray:
        """Samples `start` to `stop` as a new [samples, channels] array, with zeros outside the recording."""
        block = np.zeros((stop - start, self.channels), dtype=np.float32)
        first, last = max(start, 0), min(stop, self.samples)
        if first < last:
            with self._lock:
                self._file.seek(first * self.channels * block.itemsize)
                self._file.readinto(block[first - start : last - start].data)
        return block
