"""Ending every old way into an account, as a password reset and a closure both do."""

from allauth.account.adapter import get_adapter
from django.db.models import F
from django.http import HttpRequest

from diarize_web.teams.models import Invitation, User


def change_locks(account: User) -> None:
    """Its sessions and tokens stop for good, with the reset links made for it or by it, and its open invitations.

    Earlier wrong passwords are forgotten too, so that its holder is not kept out.
    """
    User.objects.filter(pk=account.pk).update(lock_changes=F("lock_changes") + 1)
    account.refresh_from_db(fields=["lock_changes"])
    account.api_tokens.all().delete()
    Invitation.objects.filter(created_by=account).delete()
    get_adapter()._delete_login_attempts_cached_email(HttpRequest(), username=account.username)
