"""Making, finding and closing accounts."""

from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.db.models import QuerySet

from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.teams.access import require_administrator
from diarize_web.teams.models import Membership, Project, Role, User
from diarize_web.teams.projects import reviewer_left
from diarize_web.teams.validation import refusing_invalid
from diarize_web.teams.ways_in import change_locks


def create_account(username: str, password: str | None, *, administrator: bool = False) -> User:
    """Without a password, the account works through tokens until an administrator starts a reset."""
    user = User(username=username.strip(), is_superuser=administrator)
    with refusing_invalid():
        user.full_clean(exclude=["password"])
        if password is not None:
            validate_password(password, user)
    if User.objects.filter(username__iexact=user.username).exists():  # signing in ignores letter case
        raise Invalid("A user with that username already exists.")
    user.set_password(password)
    user.save()
    return user


def all_accounts(user: User) -> QuerySet[User]:
    require_administrator(user)
    return User.objects.order_by("-is_active", "folded_name", "pk")


def account_named(user: User, username: str) -> User:
    account = all_accounts(user).filter(username=username).first()
    if account is None:
        raise NotFound("There is no such account.")
    return account


@transaction.atomic
def update_account(
    user: User, account: User, *, active: bool | None = None, administrator: bool | None = None, hand_over: bool = False
) -> None:
    """A closed account keeps its name on its work. Reopening it brings back its password, and nothing else.

    Closing the last owner of a project that others still use needs `hand_over`, which makes the `heirs_of` it owners.
    It also hands over what an account that is closed already still owns alone.
    """
    if account == user:
        require_administrator(user)
        raise Conflict("Ask another administrator to change your own account.")
    # Read afresh under a lock, or two administrators could shut each other out in the same moment.
    both = User.objects.select_for_update(no_key=True).filter(pk__in=[user.pk, account.pk]).order_by("pk")
    require_administrator(next((one for one in both if one == user and one.is_active), User()))
    account.refresh_from_db()
    was_active = account.is_active
    if active is not None:
        account.is_active = active
    if administrator is not None:
        account.is_superuser = administrator
    if not account.is_active and (was_active or hand_over):
        _leave_projects(account, hand_over)
    account.save(update_fields=["is_active", "is_superuser"])
    if account.is_active != was_active:
        change_locks(account)


def heirs_of(account: User) -> list[Membership]:
    """For each of its projects that has no other active owner, the earliest reviewer, or else its earliest viewer."""
    others = Membership.objects.filter(user__is_active=True).exclude(user=account)
    owned = account.memberships.filter(role=Role.OWNER).values("project")
    left = others.filter(project__in=owned).exclude(project__in=others.filter(role=Role.OWNER).values("project"))
    heirs: dict[Project, Membership] = {}
    for member in sorted(left.select_related("project", "user"), key=lambda one: (one.role == Role.VIEWER, one.pk)):
        heirs.setdefault(member.project, member)
    return list(heirs.values())


def describe_heirs(heirs: list[Membership]) -> str:
    return ", and ".join(f"{heir.user} becomes the owner of {heir.project}" for heir in heirs)


def _leave_projects(account: User, hand_over: bool) -> None:
    projects = list(Project.objects.select_for_update(no_key=True).filter(id__in=account.memberships.values("project")))
    heirs = heirs_of(account)
    if heirs and not hand_over:
        raise Conflict(
            f"{account} is the last owner of a project that others use, so the account was not closed. "
            f"If you close it and hand over, {describe_heirs(heirs)}."
        )
    Membership.objects.filter(pk__in=[heir.pk for heir in heirs]).update(role=Role.OWNER)
    for project in projects:
        reviewer_left.send(Project, project=project, member=account)
