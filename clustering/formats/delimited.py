"""CSV and TSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from clustering.errors import LabelError
from clustering.formats.label_file import LabelFile, NotLabels
from clustering.formats.source import LINE, RawFile
from clustering.formats.tables.dialects import read_rows
from clustering.formats.tables.rows import NO_HEADER, Row
from clustering.formats.target import Target
from clustering.formats.times import as_seconds
from clustering.timeline import Diarization

# A spreadsheet runs a cell that begins with one of these. Where lists are separated by semicolons, one begins a cell.
FORMULA = r"""(?=['" ]*[=+\-@])"""


def read(file: RawFile) -> LabelFile:
    """The separator is whichever makes a header appear, whatever the extension says."""
    if not file.text.strip():
        return LabelFile()
    file.check_pieces(b",", b";", b"\t", b"|")
    for separator in "\t;,|":
        if separator in file.text and (labels := read_rows(_rows(file.text, separator), file, "line")):
            return labels
    raise NotLabels(NO_HEADER)


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader((line[1] + "\n" for line in LINE.finditer(text)), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if any(row):
                yield reader.line_num, [_from_text_cell(cell) for cell in row]
    except csv.Error as error:
        raise LabelError(f"line {reader.line_num}: {error}.") from error


def write(diarization: Diarization, target: Target) -> str:
    rows = ((as_seconds(turn.start_ms), as_seconds(turn.end_ms), turn.speaker) for turn in diarization)
    return write_rows([("start", "end", "speaker"), *rows], "\t" if target.extension == "tsv" else ",")


def write_rows(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(map(as_text_cell, row) for row in rows)
    # Excel reads anything but ASCII wrongly unless a byte order mark comes first.
    return ("" if text.getvalue().isascii() else "\ufeff") + text.getvalue()


def as_text_cell(text: str) -> str:
    return re.sub(f"(^|;){FORMULA}", r"\1'", text)


def _from_text_cell(cell: str) -> str:
    return re.sub(f"(^|;)'{FORMULA}", r"\1", cell) if "'" in cell else cell
