"""Runs: the methods that make them, starting and stopping them, and their labels and scores."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import F, QuerySet
from django.http import HttpResponse
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import create_model

from clustering.methods.registry import METHODS
from clustering.scoring import Scores
from clustering.scoring.comparison import MAX_COLLAR_SECONDS
from diarize_web.api.base import ApiRequest, Body, Page, Paging, check_form, page_of
from diarize_web.api.downloads import ExportOptions, labels_download
from diarize_web.jobs.models import State
from diarize_web.recordings.access import get_recording, get_recordings
from diarize_web.refusals import Invalid
from diarize_web.runs import imports, lifecycle
from diarize_web.runs.access import get_run
from diarize_web.runs.models import Run
from diarize_web.runs.ranking import finished_run
from diarize_web.runs.scores import scores_of
from diarize_web.teams.access import get_project, require_role
from diarize_web.teams.models import Role

router = Router(tags=["Runs"])

ScoresOut: Any = create_model("Scores", **dict.fromkeys(Scores().as_dict(), (float | None, ...)))  # type: ignore[call-overload]


class Collar(Schema):
    collar: float = Field(0, ge=0, le=MAX_COLLAR_SECONDS, description="Seconds each side of a boundary that DER skips.")

    @property
    def ms(self) -> int:
        return round(self.collar * 1000)


class RunOut(Schema):
    id: UUID
    recording: UUID
    method: str
    title: str
    options: dict[str, Any]
    on_reference_segments: bool
    state: State
    progress: float
    error: str
    notes: list[str]
    speakers: int | None
    cues: list[str] | None = Field(description="What the fused method could go by.")
    models: dict[str, str] | None = Field(description="The SHA-256 of each network that was used.")
    version: str
    scores: ScoresOut | None = Field(description="Against the recording's reference.")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class RunInFull(RunOut):
    details: dict[str, Any] = Field(description="How the method came to its labels.")


class NewRun(Body):
    method: str = Field(json_schema_extra={"enum": list(METHODS)})
    options: dict[str, Any] | None = Field(None, description="`GET /methods` lists each method's.")
    on_reference_segments: bool = False


class NewRuns(NewRun):
    recordings: list[UUID] | None = Field(None, max_length=10_000, description="By default, all of the project's.")


class StartedRuns(Schema):
    runs: list[RunOut]


class ImportedRuns(StartedRuns):
    problems: list[str]


class OptionOut(Schema):
    name: str
    default: bool | int | float | None
    allowed: str
    help: str


class MethodOut(Schema):
    name: str
    title: str
    summary: str
    takes_segments: bool
    options: list[OptionOut]


def listed(runs: QuerySet[Run]) -> QuerySet[Run]:
    """What `describe_runs` needs, without the large columns."""
    return runs.defer("turns", "details").annotate(cues=F("details__cues"), models=F("details__models"))


def describe_runs(runs: Sequence[Any], collar_ms: int = 0) -> list[dict[str, Any]]:
    scores = scores_of(runs, collar_ms)
    return [
        {
            **{name: getattr(run, name, None) for name in RunOut.model_fields.keys() - {"recording", "scores"}},
            "recording": run.recording_id,
            "speakers": run.speaker_count,
            "scores": scores[run.id].as_dict() if run.id in scores else None,
        }
        for run in runs
    ]


def _afresh(runs: Sequence[Run], collar_ms: int = 0) -> list[dict[str, Any]]:
    return describe_runs(list(listed(Run.objects.filter(id__in=[run.id for run in runs]))), collar_ms)


@router.get("/methods", response=list[MethodOut])
def list_methods(request: ApiRequest) -> list[dict[str, Any]]:
    """Best first."""
    return [
        {**{name: getattr(method, name) for name in MethodOut.model_fields}, "options": method.options.describe()}
        for method in METHODS.values()
    ]


@router.get("/runs", response=Page[RunOut])
def list_runs(
    request: ApiRequest,
    paging: Query[Paging],
    project: UUID | None = None,
    recording: UUID | None = None,
    method: str | None = None,
    state: State | None = None,
) -> dict:
    """Newest first."""
    wanted = {"recording__project": project, "recording": recording, "method": method, "state": state}
    runs = Run.objects.visible_to(request.user).filter(**{name: value for name, value in wanted.items() if value})
    return page_of(listed(runs).order_by("-created_at", "id"), paging, describe_runs)


@router.post("/recordings/{uuid:recording_id}/runs", response={201: RunOut})
def start_run(request: ApiRequest, recording_id: UUID, body: NewRun) -> Status:
    recording = get_recording(request.user, recording_id)
    run = lifecycle.start_run(request.user, recording, body.method, body.options, body.on_reference_segments)
    return Status(201, _afresh([run])[0])


@router.post("/projects/{uuid:project_id}/runs", response={201: StartedRuns})
def start_runs(request: ApiRequest, project_id: UUID, body: NewRuns) -> Status:
    """One method on many recordings. Those without audio, or without the reference that it needs, are passed over."""
    project = get_project(request.user, project_id)
    require_role(request.user, project, Role.REVIEWER)
    recordings = get_recordings(request.user, project, body.recordings)
    runs = lifecycle.start_runs(request.user, recordings, body.method, body.options, body.on_reference_segments)
    return Status(201, {"runs": _afresh(runs)})


@router.post("/recordings/{uuid:recording_id}/imported-runs", response={201: RunOut})
def import_run(
    request: ApiRequest,
    recording_id: UUID,
    name: Form[str],
    file: File[UploadedFile],
    tiers: list[str] = Form([], description="Of an ELAN or Praat file. Repeat it for each."),  # noqa: B008
) -> Status:
    """Another system's labels, as a run under that system's name."""
    check_form(request, ["name", "tiers"])
    run = imports.import_run(request.user, get_recording(request.user, recording_id), name, file, tiers or None)
    return Status(201, _afresh([run])[0])


@router.post("/projects/{uuid:project_id}/imported-runs", response={201: ImportedRuns})
def import_runs(request: ApiRequest, project_id: UUID, name: Form[str], file: File[list[UploadedFile]]) -> Status:
    """Repeat `file`. Each goes to its recordings, by its name or by the file ids inside it."""
    check_form(request, ["name"])
    runs, problems = imports.import_runs(request.user, get_project(request.user, project_id), name, file)
    if not runs:
        raise Invalid(" ".join(problems))
    return Status(201, {"runs": _afresh(runs), "problems": problems})


@router.get("/runs/{uuid:run_id}", response=RunInFull)
def show_run(request: ApiRequest, run_id: UUID, collar: Query[Collar]) -> dict[str, Any]:
    run = get_run(request.user, run_id)
    return {**_afresh([run], collar.ms)[0], "details": run.details}


@router.get("/runs/{uuid:run_id}/labels.{extension}")
def download_run(request: ApiRequest, run_id: UUID, extension: str, options: Query[ExportOptions]) -> HttpResponse:
    """409 until it has finished."""
    run = finished_run(get_run(request.user, run_id))
    return labels_download(run.recording, run.diarization, extension, options)


@router.post("/runs/{uuid:run_id}/cancel", response=RunOut)
def cancel_run(request: ApiRequest, run_id: UUID) -> dict[str, Any]:
    return _afresh([lifecycle.cancel_run(request.user, get_run(request.user, run_id))])[0]


@router.post("/runs/{uuid:run_id}/retry", response=RunOut)
def retry_run(request: ApiRequest, run_id: UUID) -> dict[str, Any]:
    """Queue a run again that failed or was cancelled."""
    return _afresh([lifecycle.retry_run(request.user, get_run(request.user, run_id))])[0]


@router.delete("/runs/{uuid:run_id}", response={204: None})
def delete_run(request: ApiRequest, run_id: UUID) -> Status:
    lifecycle.delete_run(request.user, get_run(request.user, run_id))
    return Status(204, None)
