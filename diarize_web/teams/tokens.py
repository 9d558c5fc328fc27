"""API tokens."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.db import OperationalError
from django.utils import timezone

from diarize_web.refusals import NotFound
from diarize_web.teams.keys import digest, new_key
from diarize_web.teams.models import ApiToken, User
from diarize_web.teams.validation import required_name

LAST_USE_PRECISION = timedelta(minutes=10)  # so that a script that polls does not write on every call


def create_token(user: User, name: str) -> tuple[ApiToken, str]:
    """The token and its secret, which cannot be shown again."""
    secret = f"dw_{new_key()}"
    return ApiToken.objects.create(user=user, name=required_name(name), digest=digest(secret)), secret


def revoke_token(user: User, token_id: UUID) -> None:
    deleted, _ = user.api_tokens.filter(id=token_id).delete()
    if not deleted:
        raise NotFound("There is no such token.")


def user_for_token(secret: str) -> User | None:
    token = ApiToken.objects.select_related("user").filter(digest=digest(secret), user__is_active=True).first()
    if token is None:
        return None
    now = timezone.now()
    if token.last_used_at is None or now - token.last_used_at > LAST_USE_PRECISION:
        with suppress(OperationalError):  # a full disk must not stop anyone from looking for what to delete
            ApiToken.objects.filter(id=token.id).update(last_used_at=now)
    return token.user
