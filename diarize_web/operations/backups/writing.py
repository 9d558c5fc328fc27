"""Making a backup while the server and its workers go on."""

import io
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core import serializers
from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from clustering.version import __version__
from diarize_web.operations.backups.layout import FILES, MANIFEST, ROWS, applied_migrations, kept_models, named_files
from diarize_web.recordings.storage import open_stream
from diarize_web.refusals import Conflict

ROWS_AT_ONCE = 100  # one can hold 200,000 turns


class ExactTimes(DjangoJSONEncoder):
    """Django's own drops microseconds, which decide the newest of two runs."""

    def default(self, value: Any) -> Any:
        return value.isoformat() if isinstance(value, datetime) else super().default(value)


def write_backup(path: Path) -> set[str]:
    """The file appears only once it is whole. Returns the files that the database names but the storage lacks."""
    if path.exists():
        raise Conflict(f"{path} exists already. Choose another name.")
    if not path.parent.is_dir():
        raise Conflict(f"There is no folder {path.parent}.")
    _require_migrated()
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                with _one_moment():
                    _add_rows(archive)
                    names = named_files()
                missing = {name for name in sorted(names) if not _add_file(archive, name)}
            file.flush()
            os.fsync(file)
        draft.chmod(0o600)
        draft.rename(path)
    return missing & named_files()  # the others were deleted by their owners meanwhile


def _require_migrated() -> None:
    """Migrating here would change what is about to be saved, or hide a mistyped setting behind an empty backup."""
    if not applied_migrations():
        raise Conflict(f"There is nothing to back up in {settings.DATA_DIR}. Check DIARIZE_DATA and DATABASE_URL.")
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise Conflict("The database is of an older version. Back it up with that one, or run `diarize-web migrate`.")


@contextmanager
def _one_moment() -> Iterator[None]:
    """Not `atomic`, which on SQLite would make every writer wait, and on PostgreSQL would see their commits."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _add_rows(archive: ZipFile) -> None:
    archive.writestr(MANIFEST, json.dumps({"version": __version__, "migrations": applied_migrations()}))
    rows = chain.from_iterable(model._base_manager.order_by("pk").iterator(ROWS_AT_ONCE) for model in kept_models())
    with io.TextIOWrapper(archive.open(ROWS, "w", force_zip64=True), "utf-8") as text:
        serializers.serialize("jsonl", rows, stream=text, cls=ExactTimes)


def _add_file(archive: ZipFile, name: str) -> bool:
    try:
        source = open_stream(name)
    except FileNotFoundError:
        return False
    with source, archive.open(ZipInfo(FILES + name), "w", force_zip64=True) as copy:  # uncompressed: it is sound
        shutil.copyfileobj(source, copy)
    return True
