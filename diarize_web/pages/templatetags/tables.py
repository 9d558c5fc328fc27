"""The tables that describe sets of labels: `{% load tables %}`."""

from collections.abc import Sequence
from typing import Any

from django import template

from clustering.scoring import MEASURES, Scores
from diarize_web.pages.lanes import Lane

MOST_CELLS = 2500  # of a confusion matrix

register = template.Library()


def marked(values: Sequence[float | None], measure: str, *, comparable: bool = True) -> list[tuple[str, bool]]:
    """Each value as text, and whether it is the best of several that differ."""
    about = MEASURES[measure]
    known = {about.format(value): value for value in values if value is not None}
    pick = min if about.lower_is_better else max
    best = pick(known, key=known.__getitem__) if comparable and len(known) > 1 else None
    return [(text, text == best) for text in map(about.format, values)]


@register.filter
def score(scores: Scores | None, measure: str) -> str:
    return MEASURES[measure].format(getattr(scores, measure) if scores else None)


@register.inclusion_tag("diarize_web/parts/scores.html")
def scores_table(rows: Sequence[tuple[str, str, Scores]], comparable: bool = True) -> dict[str, Any]:
    """Every score side by side. A row is a title, a line under it, and its scores."""
    columns = [marked([getattr(row[2], name) for row in rows], name, comparable=comparable) for name in MEASURES]
    cells = zip(*columns, strict=True)
    return {"measures": MEASURES.values(), "rows": [(*row, line) for row, line in zip(rows, cells, strict=True)]}


@register.inclusion_tag("diarize_web/parts/talk_time.html")
def talk_time(lane: Lane, renames: bool = False) -> dict[str, Any]:
    times = lane.diarization.talk_time_ms()
    rows = [(name, lane.label(name), slot, times.get(name, 0)) for name, slot in lane.slots.items()]
    return {"rows": rows, "longest": max(times.values(), default=0), "total": sum(times.values()), "renames": renames}


@register.inclusion_tag("diarize_web/parts/confusion.html")
def confusion_matrix(lane: Lane, truth: Lane) -> dict[str, Any]:
    """Seconds, with a row for each true speaker. The last row and column are for nobody."""
    matrix = lane.verdict.confusion if lane.verdict else {}
    found = [*lane.slots, None]
    if len(found) * len(truth.slots) > MOST_CELLS:
        return {}
    rows = []
    for speaker in [*truth.slots, None]:
        times = [matrix.get((speaker, other), 0) for other in found]
        shade = max(sum(times), 1) if speaker else max([1, *matrix.values()])
        rows.append((speaker, truth.slots.get(speaker or ""), [(ms / 1000, round(ms / shade, 2)) for ms in times]))
    return {"columns": lane.slots.items(), "rows": rows, "title": lane.title, "truth": truth}
