"""What a reader is given."""

from __future__ import annotations

import codecs
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from clustering.errors import LabelError, OptionError

MAX_BYTES = 100 * 2**20
MAX_PIECES = 4_000_000  # lines, tags or values: each costs a parser far more memory than it takes on disk
ENCODINGS = {  # those that the pages offer. The command and the API take any that Python knows.
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
    "mac-roman": "Western European (Mac)",
}
ASSUMED_ENCODING = "cp1252"
CHOOSE_ENCODING = "choose its encoding (in the command, --encoding), or save it as UTF-8."

XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,50}encoding=["'](?!utf)([\w-]+)""", re.IGNORECASE)
LINE = re.compile(r"([^\r\n]*)(?:\r?\r?\n|\r|\Z)")

Readable = str | Path | bytes


@dataclass(frozen=True)
class RawFile:
    """A label file, with what the caller knows that may settle how to read it."""

    data: bytes
    name: str
    duration_ms: int | None = None
    tiers: Collection[str] | None = None
    encoding: str | None = None  # for a file that is not UTF-8 or UTF-16

    def __post_init__(self) -> None:
        if self.encoding:
            _codec(self.encoding)

    @property
    def text(self) -> str:
        return self._decoded[0]

    @property
    def assumed_encoding(self) -> bool:
        """Whether its text was read, in a code page that nobody had stated."""
        return "_decoded" in vars(self) and self._decoded[1]

    @property
    def notes(self) -> list[str]:
        note = f"The file is not UTF-8, so it was read as {ENCODINGS[ASSUMED_ENCODING]}. If letters look wrong, "
        return [note + CHOOSE_ENCODING] if self.assumed_encoding else []

    @cached_property
    def _decoded(self) -> tuple[str, bool]:
        from charset_normalizer import from_bytes  # here, so that `diarize --help` doesn't wait for it

        self.check_pieces(b"\n", b"\r")
        declared = XML_ENCODING.match(self.data)
        stated = self.encoding or (declared[1].decode() if declared else "")
        try:
            tried = ["utf_8", "utf_16", _codec(stated or ASSUMED_ENCODING)]
        except OptionError:
            raise LabelError(f"it states an unknown encoding. To read it, {CHOOSE_ENCODING}") from None
        # With no sample of the text to judge, it takes the first encoding that is valid, and never guesses by style.
        match = from_bytes(self.data, steps=1, chunk_size=1, cp_isolation=tried, preemptive_behaviour=False).best()
        if match is None:
            raise LabelError(f"it is not text in UTF-8 or {stated or 'Windows-1252'}. If it is text, {CHOOSE_ENCODING}")
        return str(match), not (stated or match.encoding.startswith("utf"))

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number."""
        for number, line in enumerate(LINE.finditer(self.text), 1):
            if stripped := line[1].strip("\ufeff\x1a").strip():
                yield number, stripped

    def records(self) -> Iterator[tuple[int, str]]:
        """The lines of one of NIST's formats, without the comments."""
        return ((number, line) for number, line in self.lines() if line[0] not in ";#")

    def check_pieces(self, *marks: bytes) -> None:
        if any(self.data.count(mark) > MAX_PIECES for mark in marks):
            raise LabelError(f"it has more than {MAX_PIECES:,} lines, tags or values, the limit for a label file.")


def _codec(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise OptionError(f"There is no encoding {encoding!r:.40}. Some are {', '.join(ENCODINGS)}.") from None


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
