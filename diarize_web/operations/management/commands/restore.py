from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from diarize_web.operations.backups import FAILURES
from diarize_web.operations.backups.restoring import restore_backup
from diarize_web.operations.management.base import Operation
from diarize_web.operations.migrating import migrate
from diarize_web.recordings.models import Recording
from diarize_web.teams.models import User


class Command(Operation):
    help = "Fill an installation that has no accounts yet from a backup, made on any database and storage."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `diarize-web backup` wrote")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            migrate()
            missing = restore_backup(file)
        except FAILURES as error:
            raise CommandError(f"Nothing was restored. {error}") from error
        self.stdout.write(f"Restored. Accounts: {User.objects.count()}. Recordings: {Recording.objects.count()}.")
        if missing:
            raise CommandError("\n  ".join(["The backup lacks these files:", *sorted(missing)]))
