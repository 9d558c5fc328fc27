"""Excel workbooks."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils.datetime import to_excel

from clustering.errors import LabelError
from clustering.formats.label_file import LabelFile, NotLabels
from clustering.formats.source import MAX_BYTES, RawFile
from clustering.formats.tables.columns import MAX_COLUMNS
from clustering.formats.tables.dialects import read_rows
from clustering.formats.tables.rows import NO_HEADER, Row
from clustering.formats.times import as_clock, quoted

MAX_ROWS = 1_048_576  # as in Excel
STREAMED = ("xl/worksheets/", "xl/sharedStrings", "xl/calcChain")  # openpyxl holds the other parts in memory as trees
MAX_SMALL_PART_BYTES = 5 * 2**20
MAX_EXPANSION = 50  # real sheets shrink about tenfold in the zip


def read(file: RawFile) -> LabelFile:
    """Several sheets of labels are several recordings, named as the sheets are."""
    try:
        _check_expansion(file.data)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which don't matter here
            book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True, keep_links=False)
            visible = (sheet for sheet in book if sheet.sheet_state == "visible")
            sheets = {sheet.title: labels for sheet in visible if (labels := read_rows(_rows(sheet), file, "row"))}
    except LabelError:
        raise
    except Exception as error:  # a damaged workbook raises whatever its zip, XML or cell parser does
        raise LabelError(f"it is not an Excel workbook that can be read ({quoted(str(error))}).") from error
    if not sheets:
        raise NotLabels(NO_HEADER)
    filled = {title: sheet for title, sheet in sheets.items() if sheet.recordings}
    if len(filled) <= 1:
        return next(iter(filled.values()), LabelFile())
    return LabelFile(
        {title: sheet.pick(title) for title, sheet in filled.items()},
        without_speakers=max(sheet.without_speakers for sheet in filled.values()),
    )


def _check_expansion(data: bytes) -> None:
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [part for part in archive.infolist() if "/media/" not in part.filename]
    size = sum(part.file_size for part in parts)
    large = [part for part in parts if part.file_size > MAX_SMALL_PART_BYTES]
    if size > MAX_BYTES or any(
        part.file_size > MAX_EXPANSION * part.compress_size or not part.filename.startswith(STREAMED) for part in large
    ):
        raise LabelError(f"the workbook expands to {size >> 20:,} MB, past the limit for a label file of its size.")
    RawFile(b"".join(map(archive.read, parts)), "").check_pieces(b"<")


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs record them wrongly
    for number, row in enumerate(sheet.iter_rows(max_row=MAX_ROWS, max_col=MAX_COLUMNS), 1):
        if any(cell is not EMPTY_CELL for cell in row):
            yield number, ["" if cell is EMPTY_CELL else _text(cell) for cell in row]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, time | timedelta | datetime):
        clock = as_clock(round(to_excel(value) * 86_400_000))
        # Excel takes a typed 1:30 for hours and minutes, whatever was meant, so it stays as doubtful as it was typed.
        typed_short = "s" not in cell.number_format.lower() and clock.endswith(":00.000")
        return clock.removesuffix(":00.000") if typed_short else clock
    if isinstance(value, float):
        return f"{value:.9f}".rstrip("0").rstrip(".")
    return "" if value is None else str(value)
