"""A project as a whole: its table of results, and everything in it as one zip."""

from typing import Any, Literal
from uuid import UUID

from django.http import HttpResponse, StreamingHttpResponse
from ninja import Field, Query, Router, Schema

from clustering.formats import WRITABLE
from clustering.scoring import MEASURES
from clustering.timeline import Diarization
from diarize_web.api.archive import project_archive
from diarize_web.api.base import ApiRequest, Page, Paging, page_of
from diarize_web.api.downloads import ExportOptions, attachment, writable_format
from diarize_web.api.runs import ConfigurationOut, ScoresOut, Scoring, describe_configuration
from diarize_web.recordings.models import Recording
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.experiments import contrast
from diarize_web.runs.figures import results_svg
from diarize_web.runs.results import Cell, Results, Total
from diarize_web.runs.tables import results_csv, results_latex
from diarize_web.teams.access import get_project
from diarize_web.teams.models import Project, User

router = Router(tags=["Results"])

Measure: Any = Literal[*MEASURES]


class ResultsQuery(Scoring):
    common: bool = Field(False, description="Only the recordings that every configuration has run on.")

    def results(self, user: User, project: Project) -> Results:
        return Results(user, project, self.collar_ms, self.skip_overlap, self.common)


class CellOut(ConfigurationOut):
    scores: ScoresOut
    true_speakers: int
    found_speakers: int


class TotalOut(CellOut):
    mean: ScoresOut = Field(description="Over its recordings, each weighing the same. `scores` are pooled.")
    recordings: int
    right_counts: int = Field(description="The recordings in which it found the true number of speakers.")


class RowOut(Schema):
    recording: UUID
    name: str
    results: list[CellOut]


class ResultsOut(Page[RowOut]):
    totals: list[TotalOut] = Field(description="Over all pages.")
    comparable: bool = Field(description="Every total covers the same recordings.")
    left_out: int = Field(description="Recordings that you may not see until you finish your blind pass of them.")


class DifferenceOut(Schema):
    value: float
    low: float
    high: float


class ContrastOut(Schema):
    recordings: int = Field(description="Those that both have run on.")
    first: ScoresOut
    second: ScoresOut
    differences: dict[str, DifferenceOut | None] = Field(description="Null with fewer than two recordings.")


class ArchiveOptions(ExportOptions):
    format: str = Field("rttm", description="Of the label files.", json_schema_extra={"enum": list(WRITABLE)})


@router.get("/projects/{uuid:project_id}/results", response=ResultsOut)
def show_results(request: ApiRequest, project_id: UUID, paging: Query[Paging], query: Query[ResultsQuery]) -> dict:
    """Each configuration's newest finished run on each recording that has a reference."""
    results = query.results(request.user, get_project(request.user, project_id))
    results.score_missing()

    def rows(recordings: list[Recording]) -> list[dict[str, Any]]:
        columns = sorted(results.columns(recordings).items(), key=lambda column: column[0].order)
        return [
            {
                "recording": one.id,
                "name": one.name,
                "results": [_describe(of, cells[one.id]) for of, cells in columns if one.id in cells],
            }
            for one in recordings
        ]

    totals = [
        _describe(total.configuration, total)
        | {
            "mean": results.mean(total.configuration),
            "recordings": total.recordings,
            "right_counts": total.right_counts,
        }
        for total in results.totals
    ]
    about = {"totals": totals, "comparable": results.are_comparable(), "left_out": results.hidden.count()}
    return page_of(results.recordings, paging, rows) | about


@router.get("/projects/{uuid:project_id}/results/difference", response=ContrastOut)
def show_difference(request: ApiRequest, project_id: UUID, first: str, second: str, query: Query[ResultsQuery]) -> dict:
    """Two totals' `configuration`s. The first less the second, with a 95% paired bootstrap interval over recordings."""
    results = query.results(request.user, get_project(request.user, project_id))
    results.score_missing()
    found = contrast(results, first, second)
    return {
        "recordings": found.recordings,
        "first": found.first_scores.as_dict(),
        "second": found.second_scores.as_dict(),
        "differences": {name: one and one._asdict() for name, one in found.differences.items()},
    }


@router.get("/projects/{uuid:project_id}/results.csv")
def download_results(
    request: ApiRequest, project_id: UUID, query: Query[ResultsQuery], mean: bool = False
) -> HttpResponse:
    """`mean` adds a MEAN row for each TOTAL row."""
    project = get_project(request.user, project_id)
    return _file(project, results_csv(query.results(request.user, project), with_means=mean), "csv", "text/csv")


@router.get("/projects/{uuid:project_id}/results.tex")
def download_latex(
    request: ApiRequest, project_id: UUID, query: Query[ResultsQuery], measure: Measure = "der"
) -> HttpResponse:
    """The totals, and then each recording's speaker counts, `measure` and the scores that go with it."""
    project = get_project(request.user, project_id)
    return _file(project, results_latex(query.results(request.user, project), measure), "tex", "application/x-tex")


@router.get("/projects/{uuid:project_id}/results.svg")
def download_figure(
    request: ApiRequest, project_id: UUID, query: Query[ResultsQuery], measure: Measure = "der", sweep: str = ""
) -> HttpResponse:
    """A bar for each configuration or, with a `sweep` such as `mgsc.threshold`, the score against that option."""
    project = get_project(request.user, project_id)
    return _file(project, results_svg(query.results(request.user, project), measure, sweep), "svg", "image/svg+xml")


@router.get("/projects/{uuid:project_id}/export.zip", url_name="export")
def export_project(request: ApiRequest, project_id: UUID, options: Query[ArchiveOptions]) -> StreamingHttpResponse:
    """Labels, references, transcripts, scores, comments, and how each run was made. It holds no audio."""
    project = get_project(request.user, project_id)
    options.shaped(Diarization())  # refuses bad options before the first byte has gone
    content = project_archive(request.user, project, writable_format(options.format), options)
    headers = {"Content-Disposition": attachment("labels.zip" if options.anonymous else f"{project.name}.zip")}
    return StreamingHttpResponse(content, "application/zip", headers=headers)


def _file(project: Project, content: str, extension: str, media_type: str) -> HttpResponse:
    headers = {"Content-Disposition": attachment(f"{project.name} results.{extension}")}
    return HttpResponse(content, f"{media_type}; charset=utf-8", headers=headers)


def _describe(configuration: Configuration, result: Cell | Total) -> dict[str, Any]:
    counts = {"true_speakers": result.scores.speakers, "found_speakers": result.found_speakers}
    return {**describe_configuration(configuration), "scores": result.scores.as_dict(), **counts}
