"""The buttons that start, stop and remove a recording's runs."""

from uuid import UUID

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from diarize_web.pages.method_choices import chosen_runs, started
from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.recordings.access import get_recording, require_reviewer
from diarize_web.runs.access import get_run
from diarize_web.runs.lifecycle import (
    cancel_all,
    cancel_run,
    delete_run,
    retry_all,
    retry_run,
    run_again,
    run_all_again,
    run_with_other_count,
    start_on_one,
)

ACTIONS = {
    "cancel": cancel_run,
    "retry": retry_run,
    "again": run_again,
    "recount": run_with_other_count,
    "delete": delete_run,
}
ACTIONS_ON_ALL = {"cancel": cancel_all, "retry": retry_all, "again": run_all_again}


@require_POST
def start(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    require_reviewer(request.user, recording)
    runs = start_on_one(request.user, recording, chosen_runs(request.POST))
    return back(request, started(runs) if any(run.in_sweep for run in runs) else "")


@require_POST
def act(request: PageRequest, run_id: UUID, action: str) -> HttpResponse:
    ACTIONS[action](request.user, get_run(request.user, run_id))
    return back(request)


@require_POST
def act_on_all(request: PageRequest, recording_id: UUID, action: str) -> HttpResponse:
    ACTIONS_ON_ALL[action](request.user, get_recording(request.user, recording_id))
    return back(request)
