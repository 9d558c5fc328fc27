"""Projects and their members."""

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from diarize_web.races import delete_whole
from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Membership, Project, Role, User
from diarize_web.teams.validation import required_name

reviewer_left = Signal()  # with `project` and `member`, who was removed, made a viewer, or had their account closed


def parse_role(role: str) -> Role:
    if role not in Role.values:
        raise Invalid(f"A role is one of {', '.join(Role.values)}.")
    return Role(role)


@transaction.atomic
def create_project(user: User, name: str) -> Project:
    project = Project.objects.create(name=required_name(name))
    Membership.objects.create(project=project, user=user, role=Role.OWNER)
    return project


def rename_project(user: User, project: Project, name: str) -> None:
    require_role(user, project, Role.OWNER)
    project.name = required_name(name)
    project.save(update_fields=["name", "folded_name"])


def set_transcribes(user: User, project: Project, transcribes: bool) -> None:
    require_role(user, project, Role.OWNER)
    project.transcribes = transcribes
    project.save(update_fields=["transcribes"])


def delete_project(user: User, project: Project) -> None:
    require_role(user, project, Role.OWNER)
    if project.personal_of_id is not None:
        raise Conflict("A personal project cannot be deleted. Delete its recordings instead.")
    delete_whole(project)


def members_of(project: Project) -> QuerySet[Membership]:
    return project.memberships.select_related("user").order_by("-user__is_active", "user__folded_name", "pk")


def active_owners(project: Project) -> QuerySet[Membership]:
    """Empty if the last one was closed while nobody could take over, or by version 0.1.0."""
    return project.memberships.filter(role=Role.OWNER, user__is_active=True)


def hold_members(project: Project) -> None:
    """Until this transaction ends, nobody leaves the project or changes role."""
    Project.objects.select_for_update(no_key=True).filter(id=project.id).first()


@transaction.atomic
def set_role(user: User, project: Project, member: User, role: str) -> None:
    hold_members(project)
    require_role(user, project, Role.OWNER)
    membership = _membership(project, member)
    if parse_role(role) != Role.OWNER:
        _give_up_ownership(project, member)
    membership.role = role
    membership.save()
    if role == Role.VIEWER:
        reviewer_left.send(Project, project=project, member=member)


@transaction.atomic
def remove_member(user: User, project: Project, member: User) -> None:
    """Owners remove anyone, and anyone may leave."""
    hold_members(project)
    require_role(user, project, Role.VIEWER if member == user else Role.OWNER)
    membership = _membership(project, member)
    _give_up_ownership(project, member)
    membership.delete()
    reviewer_left.send(Project, project=project, member=member)


def why_must_stay(project: Project, member: User) -> str:
    """Why this member has to remain an owner. Empty if they need not."""
    if project.personal_of_id == member.pk:
        return "Everyone stays the owner of their personal project."
    if [owner.user_id for owner in active_owners(project)] == [member.pk]:
        return "A project needs an owner whose account is open. Make someone else one first."
    return ""


def _membership(project: Project, member: User) -> Membership:
    membership = project.memberships.filter(user=member).first()
    if membership is None:
        raise NotFound("There is no such member.")
    return membership


def _give_up_ownership(project: Project, member: User) -> None:
    if reason := why_must_stay(project, member):
        raise Conflict(reason)
    # Or they could let themselves back in.
    project.invitations.filter(created_by=member).delete()
