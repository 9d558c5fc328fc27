"""Projects and their members."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from clustering.methods.registry import METHODS
from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Membership, Project, Role, User
from diarize_web.teams.validation import clean_name

reviewer_left = Signal()  # with `project` and `member`, who was removed, made a viewer, or had their account closed


def parse_role(role: str) -> Role:
    if role not in Role.values:
        raise Invalid(f"A role is one of {', '.join(Role.values)}.")
    return Role(role)


def known_methods(names: Sequence[str]) -> list[str]:
    """Each of these methods once, best first."""
    if unknown := [name for name in names if name not in METHODS]:
        raise Invalid(f"There is no method called {unknown[0]!r}. The methods are {', '.join(METHODS)}.")
    return [name for name in METHODS if name in names]


def parse_methods(text: str) -> list[str] | None:
    """From names with commas between, or the word "none". No text at all leaves the choice to the project."""
    names = text.lower().replace(",", " ").split()
    return [] if names == ["none"] else known_methods(names) or None


def default_methods_of(project: Project) -> list[str]:
    return known_methods(project.default_methods) or list(METHODS)


@transaction.atomic
def create_project(user: User, name: str) -> Project:
    project = Project.objects.create(name=clean_name(name))
    Membership.objects.create(project=project, user=user, role=Role.OWNER)
    return project


def update_project(
    user: User, project: Project, name: str | None = None, default_methods: Sequence[str] | None = None
) -> None:
    require_role(user, project, Role.OWNER)
    if name is not None:
        project.name = clean_name(name)
    if default_methods is not None:
        project.default_methods = known_methods(default_methods)
    project.save(update_fields=["name", "folded_name", "default_methods"])


def delete_project(user: User, project: Project) -> None:
    require_role(user, project, Role.OWNER)
    if project.personal_of_id is not None:
        raise Conflict("A personal project cannot be deleted. Delete its recordings instead.")
    project.delete()


def members_of(project: Project) -> QuerySet[Membership]:
    return project.memberships.select_related("user").order_by("-user__is_active", "user__folded_name", "pk")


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
    owners = project.memberships.filter(role=Role.OWNER, user__is_active=True)
    if [owner.user_id for owner in owners] == [member.pk]:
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
