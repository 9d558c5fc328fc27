"""A project's results page."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from clustering.scoring import MEASURES
from clustering.scoring.comparison import MAX_COLLAR_SECONDS
from diarize_web.pages import results_charts
from diarize_web.pages.forms import cleaned
from diarize_web.pages.request import PageRequest
from diarize_web.pages.templatetags.tables import marked
from diarize_web.parameters import refuse_unknown
from diarize_web.recordings.models import Recording
from diarize_web.refusals import NotFound
from diarize_web.runs.experiments import Contrast, contrast, counted, sweeps_of
from diarize_web.runs.results import Results
from diarize_web.runs.tables import heading_of, paper_table, totals_table
from diarize_web.teams.access import get_project

PAGE_SIZE = 50
SCORING_SECONDS = 0.1  # a request's share of scoring at a new collar; the page asks again for the rest
DOWNLOADS = {"csv": "api:download_results", "tex": "api:download_latex", "svg": "api:download_figure"}


class ResultsForm(forms.Form):
    collar = forms.FloatField(min_value=0, max_value=MAX_COLLAR_SECONDS, required=False)
    measure = forms.ChoiceField(choices=[(name, name) for name in MEASURES], required=False)
    layout = forms.ChoiceField(choices=[("papers", "As in the papers")], required=False)
    skip_overlap = forms.BooleanField(required=False)
    common = forms.BooleanField(required=False)
    first = forms.CharField(required=False)
    second = forms.CharField(required=False)
    # The download buttons send the form itself, so that a collar which was only typed counts too.
    download = forms.ChoiceField(choices=[(name, name) for name in DOWNLOADS], required=False)
    sweep = forms.CharField(required=False)


def results_page(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    refuse_unknown(request.GET, [*ResultsForm.base_fields, "page"])
    asked = cleaned(ResultsForm, request.GET)
    asked |= {"collar": asked["collar"] or 0, "measure": asked["measure"] or "der"}
    if asked["download"] or asked["sweep"]:
        return redirect(_download_address(project_id, asked))
    results = Results(request.user, project, round(asked["collar"] * 1000), asked["skip_overlap"], asked["common"])
    context = {
        "project": project,
        "asked": asked,
        "collar": f"{asked['collar']:g}",
        "most_collar": MAX_COLLAR_SECONDS,
        "measure": MEASURES[asked["measure"]],
        "measures": MEASURES.items(),
        "left_out": results.left_out,
        "unscored": results.score_missing(SCORING_SECONDS),
    }
    if not context["unscored"] and results.totals:
        page = Paginator(results.recordings.only("name", "project"), PAGE_SIZE).get_page(request.GET.get("page"))
        layout = _as_in_the_papers if asked["layout"] else _summary
        context |= {"page": page, **_experiments(results, asked), **layout(results, list(page), asked["measure"])}
    return render(request, "diarize_web/project/results.html", context)


def _download_address(project_id: UUID, asked: dict[str, Any]) -> str:
    kind = asked["download"] or "svg"
    query = {name: asked[name] for name in ("collar", "skip_overlap", "common")}
    query |= {"mean": bool(asked["layout"])} if kind == "csv" else {"measure": asked["measure"]}
    query |= {"sweep": asked["sweep"]} if kind == "svg" else {}
    return reverse(DOWNLOADS[kind], args=[project_id], query=query)


def _experiments(results: Results, asked: dict[str, Any]) -> dict[str, Any]:
    context: dict[str, Any] = {
        "totals": results.totals,
        "how_scored": results.how_scored,
        "comparable": results.are_comparable(),
        "sweeps": [(sweep, results_charts.lines(sweep, asked["measure"])) for sweep in sweeps_of(results)],
    }
    if asked["first"] and asked["second"]:
        try:
            found = contrast(results, asked["first"], asked["second"])
            context |= {"contrast": found, "differences": list(_differences(found))}
        except NotFound:
            context["contrast_is_gone"] = True
    return context


def _differences(found: Contrast) -> Iterator[tuple[list[str], bool]]:
    """A row for each score, and whether its interval leaves out zero."""
    for name, difference in found.differences.items():
        text = MEASURES[name].format
        scores = [text(getattr(side, name)) for side in (found.first_scores, found.second_scores)]
        if difference:
            row = [
                heading_of(name),
                *scores,
                text(difference.value),
                f"{text(difference.low)} to {text(difference.high)}",
            ]
            yield row, not difference.low <= 0 <= difference.high
        else:
            yield [heading_of(name), *scores, text(None), text(None)], False


def _summary(results: Results, recordings: Sequence[Recording], measure: str) -> dict[str, Any]:
    columns = results.columns(recordings)

    def row(recording: Recording) -> list[tuple[str, bool]]:
        cells = [columns[total.configuration].get(recording.id) for total in results.totals]
        return marked([cell and getattr(cell.scores, measure) for cell in cells], measure)

    return {
        "total_rows": [
            (total.configuration.title, counted(total.recordings), total.scores) for total in results.totals
        ],
        "rows": [(recording, row(recording)) for recording in recordings],
        "figure": results_charts.bars(results.totals, measure),
    }


def _as_in_the_papers(results: Results, recordings: Sequence[Recording], measure: str) -> dict[str, Any]:
    table = paper_table(results, recordings, measure)
    return {
        "totals_table": totals_table(results),
        "paper": table,
        "rows": list(zip(recordings, table.rows, strict=True)),
    }
