"""Asking for a blind pass, and ending one."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.recordings.access import get_audible_recording, get_recording
from diarize_web.review import blind
from diarize_web.review.assignment import reviewer_named


@require_POST
def ask(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    reviewer = reviewer_named(request.user, recording.project, request.POST.get("reviewer", ""))
    blind.ask_blind_pass(request.user, recording, reviewer, request.POST.get("start"))
    return back(request, f"The blind pass is in {reviewer}'s queue.")


@require_POST
def finish(request: PageRequest, recording_id: UUID) -> HttpResponse:
    blind_pass = blind.finish_blind_pass(request.user, get_audible_recording(request.user, recording_id))
    if blind_pass.sealed:
        messages.success(request, "Your pass is finished. Only you can see it until the other reviewer is done.")
        return redirect("recording", recording_id)
    messages.success(request, "Your pass is finished. Here it is beside the first one.")
    sides = {"first": blind_pass.first_id, "second": blind_pass.head_id}
    return redirect(reverse("compare", args=[recording_id], query=sides))


@require_POST
def compare(request: PageRequest, recording_id: UUID) -> HttpResponse:
    blind.compare_now(request.user, get_recording(request.user, recording_id))
    return back(request, "The blind pass is compared, and everyone can now see it.")


@require_POST
def cancel(request: PageRequest, pass_id: UUID) -> HttpResponse:
    blind.cancel_blind_pass(request.user, blind.get_blind_pass(request.user, pass_id))
    return back(request, "The blind pass is cancelled.")
