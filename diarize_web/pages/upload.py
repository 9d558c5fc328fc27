"""The upload page, whose script sends the files to the API, and the sample meeting."""

from importlib.resources import files
from uuid import UUID

from django.contrib import messages
from django.core.files.base import ContentFile
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from clustering.formats import LABEL_SUFFIXES
from diarize_web.operations.uploading import upload_recording
from diarize_web.pages.method_choices import method_choices
from diarize_web.pages.request import PageRequest
from diarize_web.runs.choices import default_methods_of
from diarize_web.teams.access import get_project, require_role
from diarize_web.teams.models import Role

SAMPLE = files("diarize_web.recordings") / "sample"


def upload(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    require_role(request.user, project, Role.REVIEWER)
    context = {"project": project, "suffixes": sorted(LABEL_SUFFIXES), **method_choices(default_methods_of(project))}
    return render(request, "diarize_web/project/upload.html", context)


@require_POST
def sample(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    names = (f"sample-meeting.{extension}" for extension in ("ogg", "rttm", "vtt"))
    sound, labels, captions = (ContentFile((SAMPLE / name).read_bytes(), name) for name in names)
    recording = upload_recording(
        request.user, project, [sound], reference=labels, transcript=captions, name="Synthetic sample meeting"
    )
    messages.info(
        request, "This sample is synthetic: three computer voices in a simulated room. Its words are their script."
    )
    return redirect("recording", recording.id)
