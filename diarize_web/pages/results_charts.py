"""The Results page's Plotly figures, which chart.js colours."""

from collections.abc import Sequence
from html import escape
from typing import Any

from diarize_web.pages.explanations import SYMBOLS
from diarize_web.pages.templatetags.pages import slot_class
from diarize_web.runs.experiments import SweepCurves
from diarize_web.runs.results import Total
from diarize_web.runs.tables import heading_of

Figure = dict[str, Any]

LINE_PIXELS = 18
DER_PARTS = {
    "missed": ("Missed", "missed", ""),
    "false_alarm": ("False alarm", "muted", "/"),
    "confusion": ("Wrong speaker", "bad", "."),
}


def bars(totals: Sequence[Total], measure: str) -> Figure:
    """A bar for each configuration. DER's is divided into its three parts."""
    parts = DER_PARTS if measure == "der" else {measure: (heading_of(measure), "accent", "")}
    places = list(range(len(totals)))
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "meta": {"colour": colour},
            "marker": {"pattern": {"shape": pattern, "fillmode": "overlay", "size": 6, "solidity": 0.15}},
            "x": [getattr(total.scores, part) for total in totals],
            "y": places,
            "hovertemplate": "%{x:.2f}",
        }
        for part, (name, colour, pattern) in parts.items()
    ]
    names = [_plain(total.configuration.title).replace(", ", ",<br>") + " " for total in totals]
    layout = {
        "barmode": "stack",
        "bargap": 0.45,
        "legend": {"traceorder": "normal"},
        "xaxis": {"title": {"text": heading_of(measure)}, "rangemode": "tozero"},
        "yaxis": {"tickvals": places, "ticktext": names, "autorange": "reversed", "showgrid": False},
    }
    return {
        "data": traces,
        "layout": layout,
        "least_height": 120 + len(totals) * LINE_PIXELS * max(2, *(name.count("<br>") + 1 for name in names)),
    }


def lines(sweep: SweepCurves, measure: str) -> Figure:
    traces = [
        {
            "name": _plain(curve.title),
            "meta": {"colour": slot_class(number)},
            "mode": "lines+markers",
            "marker": {"symbol": SYMBOLS[number % len(SYMBOLS)], "size": 8},
            "x": [x for x, _ in curve.line(measure)],
            "y": [y for _, y in curve.line(measure)],
            "hovertemplate": "%{x}: %{y:.3f}",
        }
        for number, curve in enumerate(sweep.curves)
    ]
    values = sorted({value for curve in sweep.curves for value in curve.points})
    layout = {
        "showlegend": True,
        "xaxis": {"title": {"text": _plain(sweep.option.label)}, "tickvals": values},
        "yaxis": {"title": {"text": heading_of(measure)}},
    }
    return {"data": traces, "layout": layout, "least_height": 280 + LINE_PIXELS * len(traces)}


def _plain(text: str) -> str:
    """Plotly reads tags in its text."""
    return escape(text, quote=False)
