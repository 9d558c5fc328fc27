from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import connection

from diarize_web.operations.backups.upgrading import upgrade
from diarize_web.operations.management.base import Operation


class Command(Operation):
    help = "Used by `restore`, to bring an older backup's rows up to date in a scratch database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("rows", type=Path)
        parser.add_argument("migrations", nargs="+")

    def handle(self, *, rows: Path, migrations: list[str], **options: Any) -> None:
        if connection.introspection.table_names():
            raise CommandError("This database is in use. Run `diarize-web restore`.")
        upgrade(rows, migrations)
