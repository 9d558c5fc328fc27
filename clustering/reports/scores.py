"""Scores laid out as rows of text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from clustering.scoring import MEASURES, Scores, intervals, total

if TYPE_CHECKING:
    from clustering.evaluation import Evaluation

DER_PARTS = {"missed": "missed", "false_alarm": "false", "confusion": "confused"}
ALL = ("der", *DER_PARTS, *list(MEASURES)[1:])

Table = list[list[str]]


def by_recording(files: Mapping[str, Scores], measures: Sequence[str] = ALL) -> Table:
    """One system: a row for each recording, and their total."""
    rows = [[name, *_cells(scores.as_dict(), measures)] for name, scores in files.items()]
    totals = [["TOTAL", *_cells(total(files.values()).as_dict(), measures)]] if len(files) > 1 else []
    return [["file", *_titles(measures)], *rows, *totals]


def by_system(
    systems: Mapping[str, Evaluation], measures: Sequence[str] = ALL, as_mean: bool = False, title: str = "system"
) -> Table:
    """A row for each system, with the number of recordings in which it found the true number of speakers."""
    rows = [[title, *_titles(measures), "right count"]]
    for name, one in systems.items():
        right = sum(one.found[file] == scores.speakers for file, scores in one.files.items())
        rows.append([name, *_cells(one.overall(as_mean), measures), f"{right} of {len(one.files)}"])
    return rows


def as_in_the_papers(systems: Mapping[str, Evaluation], measures: Sequence[str]) -> Table:
    """A row for each recording, with its true count of speakers and each system's own count and scores.

    The last two rows are the mean over recordings, and the pooled total.
    """
    titles = ["found", *_titles(measures)]
    header = [
        "file",
        "speakers",
        *(f"{name} {title}" if len(systems) > 1 else title for name in systems for title in titles),
    ]
    rows = [[file, str(scores.speakers)] for file, scores in next(iter(systems.values())).files.items()]
    means, totals = ["MEAN", ""], ["TOTAL", ""]
    for one in systems.values():
        for row in rows:
            row += [str(one.found[row[0]]), *_cells(one.files[row[0]].as_dict(), measures)]
        means += ["", *_cells(one.mean, measures)]
        totals += ["", *_cells(one.total.as_dict(), measures)]
    return [header, *rows, means, totals]


def differences(systems: Mapping[str, Evaluation], measures: Sequence[str]) -> list[str]:
    """Each system against the first, as a sentence for each measure that has an interval."""
    (first, baseline), *others = systems.items()
    lines = []
    for name, one in others:
        gaps = intervals(list(one.files.values()), list(baseline.files.values()))
        for measure in measures:
            if gap := gaps[measure]:
                value, low, high = ("+" * (end >= 0) + _format(measure, end) for end in gap)
                lines.append(f"{_titles([measure])[0]} of {name} less {first}: {value} (95% interval {low} to {high})")
    return lines


def _titles(measures: Sequence[str]) -> list[str]:
    return [DER_PARTS.get(name) or MEASURES[name].title for name in measures]


def _format(measure: str, value: float | None) -> str:
    return MEASURES.get(measure, MEASURES["der"]).format(value)


def _cells(values: Mapping[str, float | None], measures: Sequence[str]) -> list[str]:
    return [_format(name, values[name]) for name in measures]
