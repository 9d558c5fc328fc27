"""A project's results page."""

from collections.abc import Sequence
from html import escape
from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from clustering.scoring import MEASURES
from clustering.scoring.comparison import MAX_COLLAR_SECONDS
from diarize_web.pages.forms import cleaned
from diarize_web.pages.request import PageRequest
from diarize_web.pages.templatetags.tables import marked
from diarize_web.parameters import refuse_unknown
from diarize_web.recordings.models import Recording
from diarize_web.runs.results import Results, Total
from diarize_web.teams.access import get_project

PAGE_SIZE = 50
SCORING_SECONDS = 0.1  # a request's share of scoring at a new collar; the page asks again for the rest

DER_PARTS = {
    "missed": ("Missed", "missed", ""),
    "false_alarm": ("False alarm", "muted", "/"),
    "confusion": ("Wrong speaker", "bad", "."),
}


class ResultsForm(forms.Form):
    collar = forms.FloatField(min_value=0, max_value=MAX_COLLAR_SECONDS, required=False)
    measure = forms.ChoiceField(choices=[(name, name) for name in MEASURES], required=False)
    skip_overlap = forms.BooleanField(required=False)
    common = forms.BooleanField(required=False)
    download = forms.ChoiceField(choices=[("csv", "CSV")], required=False)


def results_page(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    refuse_unknown(request.GET, [*ResultsForm.base_fields, "page"])
    form = cleaned(ResultsForm, request.GET)
    collar_ms, measure = round((form["collar"] or 0) * 1000), form["measure"] or "der"
    if form["download"]:  # by the form itself, so that a collar which was only typed counts too
        query = {"collar": collar_ms / 1000, "skip_overlap": form["skip_overlap"], "common": form["common"]}
        return redirect(reverse("api:download_results", args=[project.id], query=query))
    results = Results(request.user, project, collar_ms, form["skip_overlap"], form["common"])
    unscored = results.score_missing(SCORING_SECONDS)
    page = Paginator(results.recordings.only("name", "project"), PAGE_SIZE).get_page(request.GET.get("page"))
    totals = [] if unscored else results.totals
    columns = results.columns(list(page)) if totals else {}

    def row(recording: Recording) -> list[tuple[str, bool]]:
        cells = [columns[total.configuration].get(recording.id) for total in totals]
        return marked([cell and getattr(cell.scores, measure) for cell in cells], measure)

    context = {
        "project": project,
        "collar": f"{collar_ms / 1000:g}",
        "most_collar": MAX_COLLAR_SECONDS,
        "measure_name": measure,
        "measure": MEASURES[measure],
        "measures": MEASURES.items(),
        "unscored": unscored,
        "totals": totals,
        "comparable": results.are_comparable(totals),
        "left_out": results.left_out,
        "asked": form,
        "total_rows": [(total.configuration.title, _count(total), total.scores) for total in totals],
        "page": page,
        "rows": [(one, row(one)) for one in page],
        "figure": _figure(totals, measure),
    }
    return render(request, "diarize_web/project/results.html", context)


def _count(total: Total) -> str:
    return f"{total.recordings:,} recording{'' if total.recordings == 1 else 's'}"


def _figure(totals: Sequence[Total], measure: str) -> dict[str, Any]:
    """A bar for each configuration. DER's is divided into its three parts."""
    about = MEASURES[measure]
    parts = DER_PARTS if measure == "der" else {measure: (about.title, "accent", "")}
    places = list(range(len(totals)))
    bars = [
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
    names = [escape(total.configuration.title, quote=False) + " " for total in totals]  # Plotly reads tags in its text
    layout = {
        "barmode": "stack",
        "bargap": 0.45,
        "legend": {"traceorder": "normal"},
        "xaxis": {"title": {"text": about.title + (" %" if about.percent else "")}, "rangemode": "tozero"},
        "yaxis": {"tickvals": places, "ticktext": names, "autorange": "reversed", "showgrid": False},
    }
    return {"data": bars, "layout": layout}
