"""Bringing an older backup's rows up to date, by the very migrations that its database would have gone through.

That happens in a scratch database, so the real one never has old tables, and a failure leaves it untouched.
"""

import os
import subprocess
from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from django.core.management import call_command
from django.core.serializers import jsonl
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from diarize_web.jobs.processes import start_command
from diarize_web.operations.backups.layout import our_apps
from diarize_web.operations.backups.writing import dump_rows
from diarize_web.refusals import Invalid


def upgrade_apart(rows: Path, migrations: Collection[str]) -> None:
    """In a process of its own, because migrations write to whichever database is the default one."""
    scratch = {"DATABASE_URL": f"sqlite:///{quote(str(rows.with_suffix('.sqlite3')))}", "DATABASE_PASSWORD_FILE": ""}
    process = start_command("upgrade_rows", str(rows), *migrations, env=os.environ | scratch, stderr=subprocess.PIPE)
    complaint = process.communicate()[1].decode(errors="replace").strip()
    if process.returncode:
        last_line = complaint.rpartition("\n")[2]
        raise Invalid(f"Its rows could not be brought up to date. {last_line}")


def upgrade(rows: Path, migrations: Collection[str]) -> None:
    """Rewrite `rows`, which were saved after `migrations`, for today's tables. The database must be empty."""
    executor, ours = MigrationExecutor(connection), our_apps()
    newest = executor.loader.graph.leaf_nodes()
    plan = [
        (migration, backwards)
        for migration, backwards in executor.migration_plan(newest, clean_start=True)
        if migration.app_label not in ours or f"{migration.app_label}.{migration.name}" in migrations
    ]
    old_models = executor.migrate(newest, plan).apps

    class OldRows(jsonl.Deserializer):  # type: ignore[misc, valid-type]
        _get_model_from_node = staticmethod(old_models.get_model)

    with rows.open(encoding="utf-8") as text, transaction.atomic():
        for row in OldRows(text):
            row.save()
    call_command("migrate", interactive=False, verbosity=0)
    with rows.open("w", encoding="utf-8") as text:
        dump_rows(text)
