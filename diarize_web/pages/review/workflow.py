"""The queue, and the forms that assign and approve."""

from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from diarize_web.pages.forms import cleaned
from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.recordings.access import get_recording
from diarize_web.review import assignment, workflow

QUEUE_ROWS = 50


class HeadForm(forms.Form):
    """The revision that was the latest when the page was drawn."""

    head = forms.UUIDField(required=False)


class ApprovalForm(HeadForm):
    """With no revision, the run that the page offered for approval. `words` is the transcript's version."""

    run = forms.UUIDField(required=False)
    words = forms.IntegerField(required=False)


def seen_head(request: PageRequest) -> UUID | None:
    return cleaned(HeadForm, request.POST)["head"]


def queue(request: PageRequest) -> HttpResponse:
    found = assignment.queue_of(request.user)
    context = {
        "page": Paginator(workflow.with_review(found.assigned), QUEUE_ROWS).get_page(request.GET.get("page")),
        "blind_passes": found.blind_passes,
        "to_assign": Paginator(workflow.with_review(found.to_assign), QUEUE_ROWS).page(1),
        "to_decide": Paginator(workflow.with_review(found.to_decide), QUEUE_ROWS).page(1),
    }
    return render(request, "diarize_web/review/queue.html", context)


def comments(request: PageRequest, recording_id: UUID) -> HttpResponse:
    """The comments alone, fetched after each change so that playback goes on."""
    return render(request, "diarize_web/review/comments.html", {"recording": get_recording(request.user, recording_id)})


@require_POST
def assign(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    username = request.POST.get("assignee")
    if assignment.assign_by_name(request.user, recording.project, [recording], username) and username:
        return back(request, f"It is approved, and stays so. It goes to {username} if it needs more work.")
    return back(request, f"It is in {username}'s queue." if username else "It is in nobody's queue.")


@require_POST
def start(request: PageRequest, recording_id: UUID) -> HttpResponse:
    workflow.start_review(request.user, get_recording(request.user, recording_id))
    return redirect("correct", recording_id)


@require_POST
def approve(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    seen = cleaned(ApprovalForm, request.POST)
    workflow.approve(request.user, recording, seen["head"], seen_run=seen["run"], seen_words=seen["words"])
    return back(request, "Approved. Downloads give this version until a newer one is approved.")


@require_POST
def request_changes(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    workflow.request_changes(request.user, recording, request.POST.get("note", ""), seen_head(request))
    return back(request, "Sent back for changes.")
