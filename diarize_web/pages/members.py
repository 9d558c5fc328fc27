"""A project's members, and the invitations that are still open."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.teams.access import get_project, has_role
from diarize_web.teams.invitations import invite, open_invitations, revoke_invitation
from diarize_web.teams.models import Role, User
from diarize_web.teams.projects import active_owners, members_of, remove_member, set_role, why_must_stay


@never_cache
def members(request: PageRequest, project_id: UUID) -> HttpResponse:
    """Sending a role makes an invitation, whose link is shown this once."""
    project = get_project(request.user, project_id)
    link = None
    if request.method == "POST":
        _, key = invite(request.user, project, request.POST.get("role", ""))
        link = request.build_absolute_uri(reverse("invitation", args=[key]))
    is_owner = has_role(request.user, project, Role.OWNER)
    context = {
        "project": project,
        "is_owner": is_owner,
        "has_owner": active_owners(project).exists(),
        "roles": Role,
        "memberships": [(one, why_must_stay(project, one.user)) for one in members_of(project)],
        "invitations": open_invitations(request.user, project) if is_owner else [],
        "secret": link,
    }
    return render(request, "diarize_web/teams/members.html", context)


@require_POST
def change_role(request: PageRequest, project_id: UUID, user_id: int) -> HttpResponse:
    project = get_project(request.user, project_id)
    member = get_object_or_404(User, pk=user_id, memberships__project=project)
    set_role(request.user, project, member, request.POST.get("role", ""))
    return back(request, f"{member.username}'s role is changed.")


@require_POST
def remove(request: PageRequest, project_id: UUID, user_id: int) -> HttpResponse:
    project = get_project(request.user, project_id)
    member = get_object_or_404(User, pk=user_id, memberships__project=project)
    remove_member(request.user, project, member)
    return (
        redirect("projects") if member == request.user else back(request, f"{member.username} is no longer a member.")
    )


@require_POST
def revoke(request: PageRequest, project_id: UUID, invitation_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    revoke_invitation(request.user, get_object_or_404(project.invitations, id=invitation_id))
    return back(request, "The link no longer works.")
