"""Changing a password, and resetting one by an administrator's link, which works once, for three days."""

import re

from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction

from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.teams.access import require_administrator
from diarize_web.teams.models import User
from diarize_web.teams.validation import refusing_invalid
from diarize_web.teams.ways_in import change_locks


def change_password(user: User, current: str, password: str) -> None:
    if not user.check_password(current):
        raise Invalid("That is not your current password. If you have none, ask an administrator for a reset.")
    _set_password(user, password)


def start_password_reset(user: User, account: User) -> str:
    require_administrator(user)
    if not account.is_active:
        raise Conflict("This account is closed. Reopen it first.")
    return f"{account.pk}-{user.pk}-{_signer(account, user).make_token(account)}"


def find_password_reset(key: str) -> User:
    if parts := re.fullmatch("([0-9]{1,18})-([0-9]{1,18})-(.+)", key):
        active = User.objects.filter(is_active=True)
        account, issuer = active.filter(pk=parts[1]).first(), active.filter(pk=parts[2], is_superuser=True).first()
        if account and issuer and _signer(account, issuer).check_token(account, parts[3]):
            return account
    raise NotFound("This link has expired or has been used. Ask an administrator for a new one.")


def reset_password(key: str, password: str) -> User:
    account = find_password_reset(key)
    replace_password(account, password)
    return account


@transaction.atomic
def replace_password(account: User, password: str) -> None:
    """The new password becomes the only way in: whoever had the old one could have linked an identity of their own."""
    _set_password(account, password)
    change_locks(account)
    SocialAccount.objects.filter(user=account).delete()


def _signer(account: User, issuer: User) -> PasswordResetTokenGenerator:
    signer = PasswordResetTokenGenerator()
    signer.key_salt += f" {account.lock_changes} {issuer.pk} {issuer.lock_changes}"
    return signer


def _set_password(account: User, password: str) -> None:
    with refusing_invalid():
        validate_password(password, account)
    account.set_password(password)
    account.save(update_fields=["password"])
