"""The list of a person's projects, and each one's settings."""

from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Max
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from clustering.formats import WRITABLE
from clustering.methods.registry import METHODS
from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.refusals import Invalid
from diarize_web.runs.choices import default_methods_of, set_default_methods
from diarize_web.runs.imports import import_runs
from diarize_web.teams.access import get_project
from diarize_web.teams.models import Project
from diarize_web.teams.projects import create_project, delete_project, rename_project, set_transcribes


def home(request: PageRequest) -> HttpResponse:
    first, *others = Project.objects.visible_to(request.user)[:2]
    return redirect("projects") if others else redirect("project", first.id)


def projects(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        return redirect("project", create_project(request.user, request.POST.get("name", "")).id)
    memberships = (
        request.user.memberships.select_related("project")
        .annotate(recordings=Count("project__recordings"), latest=Max("project__recordings__created_at"))
        .order_by("project__folded_name")
    )
    return render(request, "diarize_web/teams/projects.html", {"memberships": memberships})


def settings(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    if request.method == "POST":
        rename_project(request.user, project, request.POST.get("name", ""))
        set_default_methods(request.user, project, request.POST.getlist("methods"))
        set_transcribes(request.user, project, "transcribes" in request.POST)
        return back(request, "The settings are saved.")
    context = {
        "project": project,
        "methods": METHODS.values(),
        "defaults": default_methods_of(project),
        "formats": WRITABLE.values(),
    }
    return render(request, "diarize_web/teams/project_settings.html", context)


@require_POST
def import_labels(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    name, files = request.POST.get("name", ""), request.FILES.getlist("files")
    runs, problems = import_runs(request.user, project, name, files, request.POST.get("encoding"))
    for problem in problems:
        messages.warning(request, problem)
    return back(request, f"Labels were imported for {len(runs)} recording{pluralize(runs)}." if runs else "")


@require_POST
def delete(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    if request.POST.get("name", "").strip() != project.name:
        raise Invalid("That is not the project's name, so nothing was deleted.")
    delete_project(request.user, project)
    messages.success(request, f"{project.name} is deleted.")
    return redirect("projects")
