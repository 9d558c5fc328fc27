import signal
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.template.defaultfilters import filesizeformat

from diarize_web.operations.backups import FAILURES
from diarize_web.operations.backups.writing import write_backup
from diarize_web.operations.management.base import Operation


class Command(Operation):
    help = "Save the database and every recording's files in one zip file. The server may go on running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="where to write it; nothing is overwritten")

    def handle(self, *, file: Path, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the unfinished zip is removed
        try:
            missing = write_backup(file)
        except FAILURES as error:
            raise CommandError(f"No backup was made. {error}") from error
        self.stdout.write(f"Wrote {file} ({filesizeformat(file.stat().st_size)}).")
        if missing:
            raise CommandError("\n  ".join(["It lacks these files, which are not in the storage:", *sorted(missing)]))
