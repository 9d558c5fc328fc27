"""The forms that get a recording its words, and the history of those words."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.pages.review.workflow import seen_head
from diarize_web.recordings.access import get_recording, require_reviewer
from diarize_web.refusals import Invalid
from diarize_web.review.models import Review
from diarize_web.transcripts import corrections, files, names, transcribing
from diarize_web.transcripts.models import Correction, CorrectionKind
from diarize_web.transcripts.reading import has_transcript
from diarize_web.transcripts.transcribing import Hints

HISTORY_ROWS = 100


def hints_in(request: PageRequest) -> Hints:
    return Hints.checked(request.POST.get("language"), request.POST.get("terms"))


@require_POST
def transcribe(request: PageRequest, recording_id: UUID) -> HttpResponse:
    transcribing.transcribe(request.user, get_recording(request.user, recording_id), hints_in(request))
    return back(request)


@require_POST
def cancel(request: PageRequest, recording_id: UUID) -> HttpResponse:
    transcribing.cancel_transcription(request.user, get_recording(request.user, recording_id))
    return back(request)


@require_POST
def retry(request: PageRequest, recording_id: UUID) -> HttpResponse:
    transcribing.retry_transcription(request.user, get_recording(request.user, recording_id))
    return back(request)


@require_POST
def add_file(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    require_reviewer(request.user, recording)
    if not (chosen := request.FILES.getlist("file")):
        raise Invalid("Choose a file.")
    encoding, anyway = request.POST.get("encoding") or None, "replace_corrections" in request.POST
    files.set_transcript(request.user, recording, chosen, encoding, anyway)
    return back(request, "The transcript is added.")


@require_POST
def remove(request: PageRequest, recording_id: UUID) -> HttpResponse:
    files.remove_transcript(request.user, get_recording(request.user, recording_id))
    messages.success(request, "The transcript is deleted.")
    return redirect("recording", recording_id)


@require_POST
def take_names(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    revision = names.take_names(request.user, recording, seen_head(request), request.POST.getlist("name"))
    return back(request, f"{revision.summary}.")


def history(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    found = (
        corrections.corrections_of(request.user, recording) if has_transcript(recording) else Correction.objects.none()
    )
    page = Paginator(found, HISTORY_ROWS).get_page(request.GET.get("page"))
    edits = Correction.objects.filter(
        id__in=[one.id for one in page], kind__in=[CorrectionKind.EDIT, CorrectionKind.KEPT]
    )
    passages = {one.id: corrections.passages_of(one) for one in edits}
    rows = [(one, passages.get(one.id, [])) for one in page]
    context = {"recording": recording, "review": Review.of(recording), "page": page, "rows": rows}
    return render(request, "diarize_web/recording/words_history.html", context)


@require_POST
def undo(request: PageRequest, correction_id: UUID) -> HttpResponse:
    corrections.undo_correction(request.user, corrections.get_correction(request.user, correction_id))
    return back(request, "The earlier words are back.")
