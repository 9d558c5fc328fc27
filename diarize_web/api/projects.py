"""Projects, their members, and invitations to them."""

from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Field, Query, Router, Schema, Status

from diarize_web.api.base import ApiRequest, Body, Page, Paging, page_of
from diarize_web.folding import fold
from diarize_web.refusals import Invalid, NotFound
from diarize_web.runs.choices import default_methods_of, set_default_methods
from diarize_web.teams import invitations, projects
from diarize_web.teams.access import get_project
from diarize_web.teams.models import Membership, Project, ProjectQuerySet, Role, User

router = Router(tags=["Projects"])


class ProjectOut(Schema):
    id: UUID
    name: str
    role: Role = Field(description="Yours.")
    personal: bool
    default_methods: list[str]
    transcribes: bool = Field(description="Its upload page asks for a transcript by default. Scripts always have to.")
    remembers_voices: bool
    created_at: datetime

    @staticmethod
    def resolve_personal(project: Project) -> bool:
        return project.personal_of_id is not None

    @staticmethod
    def resolve_default_methods(project: Project) -> list[str]:
        return default_methods_of(project)


class NewProject(Body):
    name: str


class ProjectChange(Body):
    name: str | None = None
    default_methods: list[str] | None = Field(None, description="Empty means every method.")
    transcribes: bool | None = None


class MemberOut(Schema):
    username: str
    role: Role
    active: bool = Field(validation_alias="user.is_active", description="False if the account is closed.")

    @staticmethod
    def resolve_username(membership: Membership) -> str:
        return membership.user.username


class RoleIn(Body):
    role: Role


class InvitationOut(Schema):
    id: UUID
    role: Role
    expires_at: datetime


class InvitationWithLink(InvitationOut):
    link: str = Field(description="It works once, and is not shown again.")


class Key(Body):
    key: str = Field(description="The last part of the invitation's link.")


def project_called(user: User, id_or_name: str) -> Project:
    found = [project for project in _projects_of(user) if id_or_name in (str(project.id), project.name)]
    if not found:
        raise NotFound("There is no such project.")
    if len(found) > 1:
        raise Invalid("You have several projects of that name. Give its id.")
    return found[0]


@router.get("/projects", response=Page[ProjectOut])
def list_projects(request: ApiRequest, paging: Query[Paging], search: str = "") -> dict:
    return page_of(_projects_of(request.user).filter(folded_name__contains=fold(search)), paging)


@router.post("/projects", response={201: ProjectOut})
def create_project(request: ApiRequest, body: NewProject) -> Status:
    return Status(201, show_project(request, projects.create_project(request.user, body.name).id))


@router.get("/projects/{uuid:project_id}", response=ProjectOut)
def show_project(request: ApiRequest, project_id: UUID) -> Project:
    return _projects_of(request.user).get(id=get_project(request.user, project_id).id)


@router.patch("/projects/{uuid:project_id}", response=ProjectOut)
def change_project(request: ApiRequest, project_id: UUID, body: ProjectChange) -> Project:
    project = get_project(request.user, project_id)
    with transaction.atomic():
        projects.rename_project(request.user, project, project.name if body.name is None else body.name)
        if body.default_methods is not None:
            set_default_methods(request.user, project, body.default_methods)
        if body.transcribes is not None:
            projects.set_transcribes(request.user, project, body.transcribes)
    return show_project(request, project_id)


@router.delete("/projects/{uuid:project_id}", response={204: None})
def delete_project(request: ApiRequest, project_id: UUID) -> Status:
    """With all its recordings."""
    projects.delete_project(request.user, get_project(request.user, project_id))
    return Status(204, None)


@router.get("/projects/{uuid:project_id}/members", response=Page[MemberOut])
def list_members(request: ApiRequest, project_id: UUID, paging: Query[Paging]) -> dict:
    return page_of(projects.members_of(get_project(request.user, project_id)), paging)


@router.patch("/projects/{uuid:project_id}/members/{username}", response=MemberOut)
def change_role(request: ApiRequest, project_id: UUID, username: str, body: RoleIn) -> Membership:
    project = get_project(request.user, project_id)
    member = _member(project, username)
    projects.set_role(request.user, project, member, body.role)
    return project.memberships.get(user=member)


@router.delete("/projects/{uuid:project_id}/members/{username}", response={204: None})
def remove_member(request: ApiRequest, project_id: UUID, username: str) -> Status:
    project = get_project(request.user, project_id)
    projects.remove_member(request.user, project, _member(project, username))
    return Status(204, None)


@router.get("/projects/{uuid:project_id}/invitations", response=list[InvitationOut])
def list_invitations(request: ApiRequest, project_id: UUID) -> list:
    return invitations.open_invitations(request.user, get_project(request.user, project_id))


@router.post("/projects/{uuid:project_id}/invitations", response={201: InvitationWithLink})
def invite(request: ApiRequest, project_id: UUID, body: RoleIn) -> Status:
    invitation, key = invitations.invite(request.user, get_project(request.user, project_id), body.role)
    return Status(201, {**vars(invitation), "link": request.build_absolute_uri(reverse("invitation", args=[key]))})


@router.delete("/projects/{uuid:project_id}/invitations/{uuid:invitation_id}", response={204: None})
def revoke_invitation(request: ApiRequest, project_id: UUID, invitation_id: UUID) -> Status:
    invitation = get_object_or_404(get_project(request.user, project_id).invitations, id=invitation_id)
    invitations.revoke_invitation(request.user, invitation)
    return Status(204, None)


@router.post("/invitations/accept", response=ProjectOut)
def accept_invitation(request: ApiRequest, body: Key) -> Project:
    return show_project(request, invitations.accept_invitation(request.user, body.key).id)


def _projects_of(user: User) -> ProjectQuerySet:
    return Project.objects.visible_to(user).annotate(role=F("memberships__role"))


def _member(project: Project, username: str) -> User:
    return get_object_or_404(User, username=username, memberships__project=project)
