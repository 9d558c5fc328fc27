"""From a table's rows to turns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from clustering.errors import LabelError
from clustering.formats.label_file import (
    MAX_TURNS,
    UNNAMED,
    Entry,
    LabelFile,
    clean_name,
    gather,
    named_turn,
    parse_each,
)
from clustering.formats.tables.columns import Columns, from_header, without_header
from clustering.formats.tables.units import Notation, has_padded_clocks, settle_unit, thousands_mark
from clustering.formats.times import span_ms
from clustering.timeline import Span

Row = tuple[int, Sequence[str]]  # with its number

ROWS_ABOVE_HEADER = 50
MAX_FILLED_ROWS = MAX_TURNS + 50_000  # leaves room for remarks, totals and repeated headers
NO_HEADER = (
    "no labels were found in it. A table needs a header row that names the columns 'start', "
    "'end' (or 'duration') and 'speaker'."
)
NO_SPEAKERS = "it has no 'speaker' column, so it doesn't say who spoke."
TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean)\b", re.IGNORECASE)


class Cells(NamedTuple):
    """What one row says. `until` is its end or its duration."""

    number: int
    start: str
    until: str
    cells: Sequence[str]


def find_table(top: list[Row], filled: Iterator[Row]) -> tuple[Columns, Iterator[Row]] | None:
    """The columns and the rows under their header, which is among the `top` rows, past any title."""
    for position, (_, header) in enumerate(top):
        if columns := from_header(header):
            body = top[position + 1 :]
            if body and (with_units := columns.with_units_from(body[0][1])):
                columns, body = with_units, body[1:]
            return columns, (row for row in chain(body, filled) if row[1] != header)
    if top and (columns := without_header(top[0][1])):
        return columns, chain(top, filled)
    return None


def filled_rows(rows: Iterable[Row]) -> Iterator[Row]:
    for count, row in enumerate((row for row in rows if "".join(row[1]).strip()), 1):
        if count > MAX_FILLED_ROWS:
            raise LabelError(f"it has more than {MAX_FILLED_ROWS:,} rows, the limit for a table.")
        yield row


def read_table(columns: Columns, rows: Iterable[Row], duration_ms: int | None, row_name: str = "row") -> LabelFile:
    def entry(timed: tuple[Span, Sequence[str]]) -> Entry:
        span, row = timed
        speaker = columns.cell(row, "speaker") if "speaker" in columns.index else UNNAMED
        turn = named_turn(span, speaker, required=not columns.may_lack_speaker)
        if re.fullmatch(r"0(\.\d+)?|1(\.0+)?", confidence := columns.cell(row, "confidence")):
            turn = replace(turn, confidence=float(confidence))
        return clean_name(columns.cell(row, "file")), turn

    timed, notes = timed_rows(columns, rows, duration_ms, row_name)
    recordings = gather(parse_each(timed, entry, row_name), notes)
    is_unnamed = recordings and "speaker" not in columns.index
    return LabelFile(recordings, without_speakers=NO_SPEAKERS if is_unnamed else "")


def timed_rows(
    columns: Columns, rows: Iterable[Row], duration_ms: int | None, row_name: str
) -> tuple[list[tuple[int, tuple[Span, Sequence[str]]]], list[str]]:
    """The rows that are turns, numbered and each with its span, and a note if the times' unit had to be settled."""
    until = "end" if "end" in columns.index else "duration"
    rows = iter(rows)
    if (first := next(rows, None)) is None:
        return [], []
    body = ((row[0], row) for row in chain([first], rows))
    table = list(parse_each(body, lambda row: _cells(columns, until, *row), row_name))
    if not table:
        raise LabelError(f"{row_name} {first[0]}: it has no start and {until}, and nor has any {row_name} after it.")
    start_unit, until_unit = columns.units.get("start", ""), columns.units.get(until, "")
    times = [cell for row in table for cell in (row.start, row.until)]
    mark = thousands_mark(times, "milliseconds" in (start_unit, until_unit))
    notation = Notation(mark, has_padded_clocks=has_padded_clocks(times))
    if until == "end":
        notation = replace(notation, unit=start_unit or until_unit)

    def seconds(row: Cells) -> tuple[float, float]:
        start = notation.seconds(row.start, start_unit)
        return start, notation.seconds(row.until, until_unit) + (start if until == "duration" else 0)

    notes = []
    numbered = [(row.number, row) for row in table]
    if not (start_unit or notation.unit):
        spans = list(parse_each(numbered, seconds, row_name))
        if unit := settle_unit([notation.bare(cell) for cell in times], spans, duration_ms):
            notation = replace(notation, unit=unit)
            notes.append(f"The times were read as {unit}, since nothing else fits the recording.")
    timed = parse_each(numbered, lambda row: (row.number, (span_ms(*seconds(row)), row.cells)), row_name)
    return list(timed), notes


def _cells(columns: Columns, until: str, number: int, row: Sequence[str]) -> Cells | None:
    cells = Cells(number, columns.cell(row, "start"), columns.cell(row, until), row)
    filled = list(filter(None, map(str.strip, row)))
    is_turn = cells.start[:1].isdigit() and cells.until[:1].isdigit()
    is_remark = len(filled) == 1 and not re.search(r"\d[\s,;|]+\d|^[\d.,:]+$", filled[0][:200])
    if not is_turn and (is_remark or TOTAL.match(filled[0]) or filled[0].startswith("# ")):
        return None
    if "speaker" in columns.index and not columns.cell(row, "speaker") and TOTAL.fullmatch(filled[0]):
        return None
    if "".join(row[columns.width :]).strip():
        raise LabelError("it has more cells than the header. Put quotes around a value that holds the separator.")
    if not (cells.start and cells.until):
        raise LabelError(f"the {until if cells.start else 'start'} is missing.")
    return cells
