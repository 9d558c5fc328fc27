"""What a table's times mean. Nothing is guessed: a doubt is settled by the recording's length, or refused."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from clustering.errors import LabelError
from clustering.formats.coverage import fits
from clustering.formats.times import parse_seconds, quoted

SECONDS_IN = {"milliseconds": 0.001, "minutes": 60.0, "hours": 3600.0, "days": 86_400.0}
SPELLED = re.compile(  # "1500ms", or as Numbers writes a duration, "1m 5s 500ms"
    r"(?:(?P<hours>{0})h ?)?(?:(?P<minutes>{0})m(?:in)?(?!s) ?)?(?:(?P<seconds>{0})s(?:ecs?|econds?)? ?)?"
    r"(?:(?P<milliseconds>{0})ms)?".format(r"[\d.,]++"),
    re.IGNORECASE,
)
TWO_PART_CLOCK = re.compile(r"\d+:\d\d")
PAST_A_DAY = re.compile(r"(2[4-9]|[3-9]\d|\d{3}):\d\d:00(\.0+)?")  # what Excel makes of a typed 24:30
PART_OF_A_DAY = re.compile(r"0[.,]\d{4}0*[1-9]\d*|\d[.,]\d+e-\d+", re.IGNORECASE)
WHOLE = re.compile(r"\d+([.,]0)?")
SHORTEST_USUAL_TURN = 0.1  # seconds; a table whose median turn would be shorter is not in milliseconds
LONGEST_MEETING = 24 * 3600


@dataclass(frozen=True)
class Notation:
    """How one table writes its times."""

    thousands_mark: str = ""
    unit: str = ""
    has_padded_clocks: bool = False

    def bare(self, cell: str) -> str:
        if self.has_padded_clocks and PAST_A_DAY.fullmatch(cell):
            return cell.rpartition(":")[0]
        return re.sub(r"(?<=\d)[\s'’](?=\d{3}\b|[a-z])|^'", "", cell).replace(self.thousands_mark, "")

    def seconds(self, cell: str, heading_unit: str = "") -> float:
        if heading_unit == "samples or frames":
            raise LabelError("the times are in samples or frames. Give them in seconds.")
        text, unit = self.bare(cell), heading_unit or self.unit
        if text[-1:].isalpha() and (spelled := SPELLED.fullmatch(text)):
            parts = spelled.groupdict().items()
            return sum(parse_seconds(number) * SECONDS_IN.get(name, 1) for name, number in parts if number)
        if unit == "minutes.seconds" and ":" not in text:
            minutes, hundredths = divmod(parse_seconds(text), 1)
            return 60 * minutes + 100 * hundredths
        if ":" not in text:
            return parse_seconds(text) * SECONDS_IN.get(unit, 1)
        return parse_seconds(text) * (60 if unit == "hours:minutes" and TWO_PART_CLOCK.fullmatch(text) else 1)


def thousands_mark(cells: Sequence[str], in_milliseconds: bool) -> str:
    """The point or comma that groups digits here, if one does. Alone, as in 1,234, either is a decimal mark."""
    for mark, other in ",.", ".,":
        marked = [cell for cell in cells if mark in cell]
        grouped = re.compile(rf"[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d+)?")
        proven = in_milliseconds or any(other in cell or cell.count(mark) > 1 for cell in marked)
        if marked and proven and all(grouped.fullmatch(cell) for cell in marked):
            return mark
    return ""


def has_padded_clocks(cells: Sequence[str]) -> bool:
    """From 24:00 on, Excel adds ":00" to a typed time. Among times like 23:50, 24:30:00 therefore means 24:30."""
    longer = [cell for cell in cells if ":" in cell and not TWO_PART_CLOCK.fullmatch(cell)]
    return any(map(TWO_PART_CLOCK.fullmatch, cells)) and all(map(PAST_A_DAY.fullmatch, longer))


def settle_unit(cells: Sequence[str], spans: Sequence[tuple[float, float]], duration_ms: int | None) -> str:
    """The unit of times whose headings name none, given the spans that they make as seconds or minutes:seconds."""
    last = max(end for _, end in spans)
    clocks = [cell for cell in cells if ":" in cell]
    if clocks and all(TWO_PART_CLOCK.fullmatch(cell) for cell in clocks):
        as_hours_ms = last * 60_000
        if not fits(as_hours_ms, duration_ms or LONGEST_MEETING * 1000):
            return "minutes:seconds"
        if duration_ms and as_hours_ms > 0.9 * duration_ms:
            return "hours:minutes"
        raise LabelError(
            f"{quoted(clocks[-1])} could be minutes and seconds, or hours and minutes. "
            "Write the times as h:mm:ss, or say which in the headings, as in 'start (mm:ss)'."
        )
    usual_turn = median(end - start for start, end in spans)
    if 0 < usual_turn < SHORTEST_USUAL_TURN / 5 and any(map(PART_OF_A_DAY.fullmatch, cells)):
        return "days"  # a spreadsheet's times that have lost their format
    could_be_ms = last > 1000 and usual_turn >= 1000 * SHORTEST_USUAL_TURN
    if could_be_ms and all(WHOLE.fullmatch(cell) for cell in cells):
        if duration_ms is None:
            raise LabelError(
                f"times such as {quoted(cells[-1])} could be seconds or milliseconds. "
                "Say which in the headings, as in 'start (ms)' or 'start (s)', or in JSON's keys, as in 'start_ms'. "
                "Or convert it first, with `diarize convert --duration SECONDS`."
            )
        if not fits(last * 1000, duration_ms) and fits(last, duration_ms):
            return "milliseconds"
    return ""
