"""Figures as SVG documents that need no script, font or stylesheet."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clustering.timeline import Diarization

WIDTH, ROW, LETTER, MARGIN = 640, 22, 7, 20  # pixels
LONGEST_NAME = 40
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")  # Okabe and Ito's
DASHES = ("none", "6 3", "2 3")

Scale = Callable[[float], float]


def lines_svg(series: Mapping[str, Sequence[tuple[float, float]]], x_title: str, y_title: str) -> str:
    """A line through each series' points, with a legend if there are several."""
    points = [point for line in series.values() for point in line]
    left, bottom = 64, 300
    x, marks = _axis([point[0] for point in points], left, bottom, x_title)
    y_ticks = _ticks([point[1] for point in points])
    y = _scale(y_ticks, bottom, MARGIN)
    for tick in y_ticks:
        marks += [_rule(left, y(tick), WIDTH - MARGIN, y(tick)), _text(left - 6, y(tick) + 4, f"{tick:g}", "end")]
    marks.append(f'<g transform="rotate(-90)">{_text(-(bottom + MARGIN) / 2, 16, y_title, "middle")}</g>')
    height = bottom + 44
    for number, (name, line) in enumerate(series.items()):
        colour, placed = _colour(number), [(x(a), y(b)) for a, b in sorted(line)]
        stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{DASHES[number % len(DASHES)]}"'
        marks.append(f'<polyline points="{" ".join(f"{a:.1f},{b:.1f}" for a, b in placed)}" {stroke}/>')
        marks += [f'<circle cx="{a:.1f}" cy="{b:.1f}" r="3" fill="{colour}"/>' for a, b in placed]
        if len(series) > 1:
            marks += [f'<path d="M{left} {height + 8}h24" {stroke}/>', _text(left + 32, height + 12, name)]
            height += ROW
    return _document(f"{y_title} against {x_title}", marks, height)


def bars_svg(values: Mapping[str, float], title: str) -> str:
    """A horizontal bar for each name."""
    left, marks = _row_names(values)
    x, axis = _axis([0, *values.values()], left, MARGIN + ROW * len(values), title)
    for number, value in enumerate(values.values()):
        marks.append(_bar(x(min(0, value)), x(max(0, value)), number, COLOURS[0]))
    return _document(title, axis + marks, MARGIN + ROW * len(values) + 44)


def timeline_svg(labels: Diarization) -> str:
    """A row for each speaker. Turns that are less than a pixel apart are drawn as one."""
    rows = {name: number for number, name in enumerate(labels.speakers)}
    left, marks = _row_names(rows)
    x, axis = _axis([0, labels.end_ms / 1000], left, MARGIN + ROW * len(rows), "Seconds")
    for turn in labels.merged(labels.end_ms // (2 * WIDTH)):
        row = rows[turn.speaker]
        marks.append(_bar(x(turn.start_ms / 1000), x(turn.end_ms / 1000), row, _colour(row)))
    return _document("Who spoke when", axis + marks, MARGIN + ROW * len(rows) + 44)


def _ticks(values: Sequence[float]) -> list[float]:
    """A handful of round numbers that enclose the values."""
    low, high = min(values, default=0), max(values, default=1)
    if high - low < 1e-6:
        high = low + 1
    power = 10 ** math.floor(math.log10((high - low) / 6))
    step = next(size * power for size in (1, 2, 5, 10) if (high - low) / (size * power) <= 8)
    return [round(n * step, 10) for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def _scale(ticks: Sequence[float], first: float, last: float) -> Scale:
    return lambda value: first + (last - first) * (value - ticks[0]) / (ticks[-1] - ticks[0])


def _axis(values: Sequence[float], left: int, bottom: int, title: str) -> tuple[Scale, list[str]]:
    ticks = _ticks(values)
    x = _scale(ticks, left, WIDTH - MARGIN)
    marks = [_text((left + WIDTH - MARGIN) / 2, bottom + 36, title, "middle")]
    for tick in ticks:
        marks += [_rule(x(tick), MARGIN, x(tick), bottom), _text(x(tick), bottom + 16, f"{tick:g}", "middle")]
    return x, marks


def _row_names(names: Iterable[str]) -> tuple[int, list[str]]:
    """Where the rows' bars can begin, and the names before them. A long name loses its middle."""
    half = LONGEST_NAME // 2
    shown = [name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}" for name in names]
    left = MARGIN + LETTER * max(map(len, shown), default=0)
    return left, [_text(left - 6, MARGIN + ROW * row + 15, name, "end") for row, name in enumerate(shown)]


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def _bar(start: float, end: float, row: int, colour: str) -> str:
    box = f'x="{start:.1f}" y="{MARGIN + ROW * row + 3}" width="{max(end - start, 0.5):.1f}" height="{ROW - 6}"'
    return f'<rect {box} fill="{colour}"/>'


def _rule(x1: float, y1: float, x2: float, y2: float) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="#ddd"/>'


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{_escaped(words)}</text>'


def _escaped(words: str) -> str:
    return escape("".join(letter if letter.isprintable() else " " for letter in words))


def _document(title: str, marks: Sequence[str], height: int) -> str:
    size = f'width="{WIDTH}" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {height}" role="img" '
        f'font-family="sans-serif" font-size="12"><title>{_escaped(title)}</title><rect {size} fill="white"/>'
        f"{''.join(marks)}</svg>\n"
    )
