from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management.base import CommandError

from diarize_web.operations.management.base import Operation
from diarize_web.operations.migrating import migrate
from diarize_web.teams.models import User
from diarize_web.teams.passwords import replace_password


class Command(Operation):
    """In place of Django's own, which would leave the account's tokens working."""

    help = "Reset an account's password. Its sessions and API tokens stop working."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        migrate()
        account = User.objects.filter(username__iexact=username).first()
        if account is None:
            raise CommandError(f"There is no account called {username!r}.")
        password = getpass("New password: ")
        if password != getpass("The same again: "):
            raise CommandError("The two passwords differ, so nothing was changed.")
        replace_password(account, password)
        self.stdout.write(f"{account}'s password is reset.")
