"""The one access check."""

from uuid import UUID

from diarize_web.refusals import Forbidden, NotFound
from diarize_web.teams.models import Membership, Project, Role, User

ROLES_AT_LEAST = {
    Role.VIEWER: (Role.VIEWER, Role.REVIEWER, Role.OWNER),
    Role.REVIEWER: (Role.REVIEWER, Role.OWNER),
    Role.OWNER: (Role.OWNER,),
}


def role_in(user: User, project: Project) -> Role | None:
    role = Membership.objects.filter(user=user, project=project).values_list("role", flat=True).first()
    return Role(role) if role else None


def has_role(user: User, project: Project, least: Role) -> bool:
    return role_in(user, project) in ROLES_AT_LEAST[least]


def require_role(user: User, project: Project, least: Role) -> None:
    """A stranger is not told that the project exists."""
    role = role_in(user, project)
    if role is None:
        raise NotFound("There is no such project.")
    if role not in ROLES_AT_LEAST[least]:
        allowed = " and ".join(f"{role}s" for role in ROLES_AT_LEAST[least])
        raise Forbidden(f"Only the project's {allowed} can do this.")


def role_to_remove(user: User, maker_id: int | None) -> Role:
    """Reviewers delete or cancel what is their own, and owners anything."""
    return Role.REVIEWER if maker_id == user.pk else Role.OWNER


def require_administrator(user: User) -> None:
    if not user.is_superuser:
        raise Forbidden("Only an administrator can do this.")


def get_project(user: User, project_id: UUID) -> Project:
    project = Project.objects.visible_to(user).filter(id=project_id).first()
    if project is None:
        raise NotFound("There is no such project.")
    return project
