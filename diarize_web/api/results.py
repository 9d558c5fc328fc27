"""A project as a whole: its table of results, and everything in it as one zip."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, StreamingHttpResponse
from ninja import Field, Query, Router, Schema

from clustering.formats import WRITABLE
from clustering.timeline import Diarization
from diarize_web.api.archive import project_archive
from diarize_web.api.base import ApiRequest, Page, Paging, page_of
from diarize_web.api.downloads import ExportOptions, attachment, writable_format
from diarize_web.api.runs import ConfigurationOut, ScoresOut, Scoring, describe_configuration
from diarize_web.recordings.models import Recording
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.results import Cell, Results, Total
from diarize_web.runs.tables import results_csv
from diarize_web.teams.access import get_project
from diarize_web.teams.models import Project, User

router = Router(tags=["Results"])


class ResultsQuery(Scoring):
    common: bool = Field(False, description="Only the recordings that every configuration has run on.")

    def results(self, user: User, project: Project) -> Results:
        return Results(user, project, self.collar_ms, self.skip_overlap, self.common)


class CellOut(ConfigurationOut):
    scores: ScoresOut
    true_speakers: int
    found_speakers: int


class TotalOut(CellOut):
    recordings: int
    right_counts: int = Field(description="The recordings in which it found the true number of speakers.")


class RowOut(Schema):
    recording: UUID
    name: str
    results: list[CellOut]


class ResultsOut(Page[RowOut]):
    totals: list[TotalOut] = Field(description="Pooled over all pages.")
    comparable: bool = Field(description="Every total covers the same recordings.")
    left_out: int = Field(description="Recordings that you may not see until you finish your blind pass of them.")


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
        _describe(total.configuration, total) | {"recordings": total.recordings, "right_counts": total.right_counts}
        for total in results.totals
    ]
    about = {"totals": totals, "comparable": results.are_comparable(), "left_out": results.hidden.count()}
    return page_of(results.recordings, paging, rows) | about


@router.get("/projects/{uuid:project_id}/results.csv")
def download_results(request: ApiRequest, project_id: UUID, query: Query[ResultsQuery]) -> HttpResponse:
    project = get_project(request.user, project_id)
    table = results_csv(query.results(request.user, project))
    headers = {"Content-Disposition": attachment(f"{project.name} results.csv")}
    return HttpResponse(table, "text/csv; charset=utf-8", headers=headers)


@router.get("/projects/{uuid:project_id}/export.zip", url_name="export")
def export_project(request: ApiRequest, project_id: UUID, options: Query[ArchiveOptions]) -> StreamingHttpResponse:
    """Labels, references, transcripts, scores, comments, and how each run was made. It holds no audio."""
    project = get_project(request.user, project_id)
    options.shaped(Diarization())  # refuses bad options before the first byte has gone
    content = project_archive(request.user, project, writable_format(options.format), options)
    headers = {"Content-Disposition": attachment("labels.zip" if options.anonymous else f"{project.name}.zip")}
    return StreamingHttpResponse(content, "application/zip", headers=headers)


def _describe(configuration: Configuration, result: Cell | Total) -> dict[str, Any]:
    counts = {"true_speakers": result.scores.speakers, "found_speakers": result.found_speakers}
    return {**describe_configuration(configuration), "scores": result.scores.as_dict(), **counts}
