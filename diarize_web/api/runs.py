"""Runs: the methods that make them, starting and stopping them, and their labels and scores."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.http import HttpResponse
from ninja import Field, File, Form, Query, Router, Schema, Status, UploadedFile
from pydantic import create_model

from clustering.methods.registry import METHODS
from clustering.scoring import Scores
from clustering.scoring.comparison import MAX_COLLAR_SECONDS
from diarize_web.api.base import ApiRequest, Body, Page, Paging, page_of
from diarize_web.api.downloads import ExportOptions, labels_download
from diarize_web.api.references import ENCODING_HELP
from diarize_web.api.waiting import Changes, waitable
from diarize_web.jobs.models import UNFINISHED, State
from diarize_web.recordings.access import get_recording, get_recordings
from diarize_web.refusals import Invalid
from diarize_web.runs import imports, lifecycle
from diarize_web.runs.access import get_run
from diarize_web.runs.choices import Choice
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.models import Run
from diarize_web.runs.ranking import finished_run
from diarize_web.runs.scores import scores_of
from diarize_web.teams.access import get_project, require_role
from diarize_web.teams.models import Role

router = Router(tags=["Runs"])

ScoresOut: Any = create_model("Scores", **dict.fromkeys(Scores().as_dict(), (float | None, ...)))  # type: ignore[call-overload]


class Scoring(Schema):
    collar: float = Field(0, ge=0, le=MAX_COLLAR_SECONDS, description="Seconds each side of a boundary that DER skips.")
    skip_overlap: bool = Field(False, description="DER skips the time in which the reference has several speakers.")

    @property
    def collar_ms(self) -> int:
        return round(self.collar * 1000)


USUAL = Scoring(collar=0, skip_overlap=False)


class ConfigurationOut(Schema):
    method: str
    title: str = Field(description="The method, and whatever differs from its defaults.")
    configuration: str = Field(description="The title, as the name of its folder in the project's zip.")
    changed_options: dict[str, Any]
    channels: list[int] | None = Field(description="Empty means all. Null if an early version did not keep them.")
    on_reference_segments: bool
    with_reference_count: bool
    reference_replaced: bool = Field(description="Its segments or its count came from a reference unlike today's.")


def describe_configuration(configuration: Configuration) -> dict[str, Any]:
    return {
        **configuration._asdict(),
        "title": configuration.title,
        "configuration": configuration.key,
        "changed_options": configuration.options,
        "channels": configuration.channel_numbers,
    }


class RunOut(ConfigurationOut):
    id: UUID
    recording: UUID
    options: dict[str, Any]
    in_sweep: bool = Field(description="It is the current labels only if there is no other run.")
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
    with_reference_count: bool = Field(False, description="Take the number of speakers from the reference.")

    def choice(self) -> Choice:
        return Choice(self.method, self.options or {}, self.on_reference_segments, self.with_reference_count)


class NewRuns(NewRun):
    vary: dict[str, list[Any]] = Field({}, description='Values to try in turn, such as `{"threshold": [1, 2, 3]}`.')
    recordings: list[UUID] | None = Field(None, max_length=10_000, description="By default, all of the project's.")


class StartedRuns(Schema):
    runs: list[RunOut]
    problems: list[str] = Field(description="What was passed over or left out, and why.")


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


def describe_runs(runs: Sequence[Any], scoring: Scoring = USUAL) -> list[dict[str, Any]]:
    scores = scores_of(runs, scoring.collar_ms, scoring.skip_overlap)
    own_fields = RunOut.model_fields.keys() - {"recording", "scores", *ConfigurationOut.model_fields}
    return [
        {
            **{name: getattr(run, name, None) for name in own_fields},
            **describe_configuration(run.configuration),
            "recording": run.recording_id,
            "speakers": run.speaker_count,
            "scores": scores[run.id].as_dict() if run.id in scores else None,
        }
        for run in runs
    ]


def _afresh(runs: Sequence[Run], scoring: Scoring = USUAL) -> list[dict[str, Any]]:
    found = list(listed(Run.objects.filter(id__in=[run.id for run in runs])))
    if len(found) < len(runs):
        raise Run.DoesNotExist
    return describe_runs(found, scoring)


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
    changes: Query[Changes],
    project: UUID | None = None,
    recording: UUID | None = None,
    method: str | None = None,
    state: State | None = None,
) -> dict:
    """Newest first."""
    wanted = {"recording__project": project, "recording": recording, "method": method, "state": state}
    runs = Run.objects.visible_to(request.user).filter(**{name: value for name, value in wanted.items() if value})
    if since := changes.changed_since:
        moved_on = Q(state__in=UNFINISHED, recording__changed_at__gt=since)
        runs = runs.filter(Q(created_at__gt=since) | Q(finished_at__gt=since) | moved_on)
    return page_of(listed(runs).order_by("-created_at", "id"), paging, describe_runs)


@router.post("/recordings/{uuid:recording_id}/runs", response={201: RunOut})
def start_run(request: ApiRequest, recording_id: UUID, body: NewRun) -> Status:
    recording = get_recording(request.user, recording_id)
    return Status(201, _afresh(lifecycle.start_on_one(request.user, recording, [body.choice()]))[0])


@router.post("/projects/{uuid:project_id}/runs", response={201: StartedRuns})
def start_runs(request: ApiRequest, project_id: UUID, body: NewRuns) -> Status:
    """One method on many recordings. Those without audio, or without the reference that it needs, are passed over."""
    project = get_project(request.user, project_id)
    require_role(request.user, project, Role.REVIEWER)
    recordings = get_recordings(request.user, project, body.recordings)
    runs, problems = lifecycle.start_runs(request.user, recordings, body.choice().varied(body.vary))
    return Status(201, {"runs": _afresh(runs), "problems": problems})


@router.post("/recordings/{uuid:recording_id}/imported-runs", response={201: RunOut})
def import_run(
    request: ApiRequest,
    recording_id: UUID,
    name: Form[str],
    file: File[list[UploadedFile]],
    tiers: list[str] = Form([], description="Of an ELAN or Praat file. Repeat it for each."),  # noqa: B008
    encoding: str = Form("", description=ENCODING_HELP),
) -> Status:
    """Another system's labels, as a run under that system's name. Repeat `file` for each track or part."""
    recording = get_recording(request.user, recording_id)
    run = imports.import_run(request.user, recording, name, file, tiers=tiers, encoding=encoding)
    return Status(201, _afresh([run])[0])


@router.post("/projects/{uuid:project_id}/imported-runs", response={201: StartedRuns})
def import_runs(
    request: ApiRequest,
    project_id: UUID,
    name: Form[str],
    file: File[list[UploadedFile]],
    encoding: str = Form("", description=ENCODING_HELP),
) -> Status:
    """Repeat `file`. Each goes to its recordings, by its name or by the file ids inside it."""
    runs, problems = imports.import_runs(request.user, get_project(request.user, project_id), name, file, encoding)
    if not runs:
        raise Invalid(" ".join(problems))
    return Status(201, {"runs": _afresh(runs), "problems": problems})


@router.get("/runs/{uuid:run_id}", response=RunInFull)
@waitable(lambda request, run_id, **_: finished_run(get_run(request.user, run_id)))
def show_run(request: ApiRequest, run_id: UUID, scoring: Query[Scoring]) -> dict[str, Any]:
    run = get_run(request.user, run_id)
    return {**_afresh([run], scoring)[0], "details": run.details}


@router.get("/runs/{uuid:run_id}/labels.{extension}")
@waitable()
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
