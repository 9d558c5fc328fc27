"""What a reader is given, and what a writer is told."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from clustering.errors import LabelError

MAX_BYTES = 100 * 2**20
MAX_PIECES = 4_000_000  # lines, tags or values: each costs a parser far more memory than it takes on disk
ENCODINGS = ["utf_8", "utf_16", "cp1252"]

LINE = re.compile(r"([^\r\n]*)(?:\r?\r?\n|\r|\Z)")

Readable = str | Path | bytes


@dataclass(frozen=True)
class Source:
    """A label file, with what the caller knows that may settle how to read it."""

    data: bytes
    name: str
    duration_ms: int | None = None
    tiers: Collection[str] | None = None

    @cached_property
    def text(self) -> str:
        from charset_normalizer import from_bytes  # here, so that `diarize --help` doesn't wait for it

        self.check_pieces(b"\n", b"\r")
        # With no sample of the text to judge, it takes the first encoding that is valid, and never guesses by style.
        match = from_bytes(self.data, steps=1, chunk_size=1, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
        if match is None:
            raise LabelError("it is not text in a known encoding. If it does hold labels, save it as UTF-8.")
        return str(match)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number."""
        for number, line in enumerate(LINE.finditer(self.text), 1):
            if stripped := line[1].strip("\ufeff\x1a").strip():
                yield number, stripped

    def check_pieces(self, *marks: bytes) -> None:
        if any(self.data.count(mark) > MAX_PIECES for mark in marks):
            raise LabelError(f"it has more than {MAX_PIECES:,} lines, tags or values, the limit for a label file.")


@dataclass(frozen=True)
class Target:
    """The file to write, and the recording that it describes."""

    extension: str
    file_id: str
    audio_name: str
    duration_ms: int
    about: Mapping[str, Any]


def load(file: Readable, name: str = "") -> tuple[bytes, str]:
    """A file's bytes and its name."""
    if not isinstance(file, bytes):
        name = name or Path(file).name
        try:
            with Path(file).open("rb") as stream:
                file = stream.read(MAX_BYTES + 1)
        except OSError as error:
            raise LabelError(f"Cannot read {error.filename}: {error.strerror}.") from error
    if len(file) > MAX_BYTES:
        raise LabelError(f"{name} is larger than {MAX_BYTES >> 20} MB, the limit for a label file.")
    return file, name


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put the file's name before whatever a reader finds wrong."""
    try:
        yield
    except LabelError as error:
        raise type(error)(f"{name or 'The labels'}: {error}") from error
