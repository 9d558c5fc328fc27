from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from diarize_web.operations.management.base import Operation
from diarize_web.operations.migrating import migrate
from diarize_web.teams.accounts import create_account
from diarize_web.teams.models import User
from diarize_web.teams.tokens import create_token


class Command(Operation):
    help = "Print a new API token for an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--create", action="store_true", help="make the account if there is none")

    def handle(self, *, username: str, create: bool, **options: Any) -> None:
        migrate()
        user = User.objects.filter(username__iexact=username).first()
        if user is None and not create:
            raise CommandError(f"There is no account called {username!r}. Add --create to make it.")
        _, secret = create_token(user or create_account(username, None), "Made on the command line")
        self.stdout.write(secret)
