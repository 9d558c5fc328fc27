"""What can be changed about a recording: its name, reference and channels, others' labels, and deleting it."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.recordings import deletion, references
from diarize_web.recordings.access import get_recording, require_reviewer
from diarize_web.recordings.changes import rename_recording
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Invalid
from diarize_web.runs.imports import import_run
from diarize_web.runs.lifecycle import choose_channels


def settings(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    if request.method == "POST":
        rename_recording(request.user, recording, request.POST.get("name", ""))
        return back(request, "The recording is renamed.")
    context = {
        "recording": recording,
        "reference": recording.reference,
        "earlier_references": references.earlier_references(recording),
        "may_delete": deletion.may_delete(request.user, recording),
    }
    return render(request, "diarize_web/recording/settings.html", context)


def _to_change(request: PageRequest, recording_id: UUID) -> Recording:
    recording = get_recording(request.user, recording_id)
    require_reviewer(request.user, recording)
    return recording


def _label_files(request: PageRequest) -> list[UploadedFile]:
    if not (files := request.FILES.getlist("file")):
        raise Invalid("Choose a label file.")
    return files


@require_POST
def add_reference(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = _to_change(request, recording_id)
    how: dict[str, Any] = {"uem": request.FILES.getlist("uem"), "encoding": request.POST.get("encoding")}
    reference = references.add_reference(request.user, recording, _label_files(request), **how)
    messages.success(request, " ".join(["The reference is saved, and the scores follow it.", *reference.notes]))
    return redirect("recording", recording.id)


@require_POST
def rescope(request: PageRequest, recording_id: UUID) -> HttpResponse:
    references.rescope_reference(request.user, _to_change(request, recording_id), request.POST.get("scope", ""))
    return back(request, "The scores now cover the part that you chose.")


@require_POST
def choose_tiers(request: PageRequest, recording_id: UUID) -> HttpResponse:
    references.choose_tiers(request.user, _to_change(request, recording_id), request.POST.getlist("tiers"))
    return back(request, "The reference now takes its speakers from those tiers.")


@require_POST
def choose_encoding(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = _to_change(request, recording_id)
    speakers = references.choose_encoding(
        request.user, recording, request.POST.get("encoding", "")
    ).diarization.speakers
    return back(request, f"The reference was read again. Its speakers are {', '.join(speakers[:10])}.")


@require_POST
def restore_reference(request: PageRequest, recording_id: UUID, reference_id: UUID) -> HttpResponse:
    restored = references.restore_reference(request.user, _to_change(request, recording_id), reference_id)
    return back(request, f"{restored.name} is the reference again, and the scores follow it.")


@require_POST
def remove_reference(request: PageRequest, recording_id: UUID) -> HttpResponse:
    references.remove_reference(request.user, _to_change(request, recording_id))
    return back(request, "The reference is removed.")


@require_POST
def channels(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = _to_change(request, recording_id)
    ticked = request.POST.getlist("channels")
    chosen = [number for number in range(1, len(recording.channel_names) + 1) if str(number) in ticked]
    if not chosen:
        raise Invalid("Tick at least one channel.")
    choose_channels(request.user, recording, chosen)
    return redirect("recording", recording.id)


@require_POST
def import_labels(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = _to_change(request, recording_id)
    name, encoding = request.POST.get("name", ""), request.POST.get("encoding")
    for note in import_run(request.user, recording, name, _label_files(request), encoding=encoding).notes:
        messages.warning(request, note)
    return redirect("recording", recording.id)


@require_POST
def delete_audio(request: PageRequest, recording_id: UUID) -> HttpResponse:
    keep = request.POST.get("transcript") == "keep"
    deletion.delete_audio(request.user, get_recording(request.user, recording_id), keep)
    return back(request, f"The audio is deleted. The labels{' and the transcript' * keep} are kept.")


@require_POST
def delete(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    deletion.delete_recording(request.user, recording)
    messages.success(request, f"{recording.name} is deleted.")
    return redirect("project", recording.project_id)
