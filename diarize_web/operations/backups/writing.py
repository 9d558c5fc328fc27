"""Making a backup while the server and its workers go on."""

import fcntl
import io
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any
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
DRAFT_SUFFIX = ".diarize-unfinished"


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
    with _appearing_whole(path) as file, ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with _one_moment():
            archive.writestr(MANIFEST, json.dumps({"version": __version__, "migrations": applied_migrations()}))
            with io.TextIOWrapper(archive.open(ROWS, "w", force_zip64=True), "utf-8") as text:
                dump_rows(text)
            names = named_files()
        missing = {name for name in sorted(names) if not _add_file(archive, name)}
    return missing & named_files()  # the others were deleted by their owners meanwhile


def dump_rows(text: IO[str]) -> None:
    rows = chain.from_iterable(model._base_manager.order_by("pk").iterator(ROWS_AT_ONCE) for model in kept_models())
    serializers.serialize("jsonl", rows, stream=text, cls=ExactTimes)


@contextmanager
def _appearing_whole(path: Path) -> Iterator[IO[bytes]]:
    """A draft is in plain sight, and locked while it is written. One whose backup was killed goes with the next."""
    for left in path.parent.glob(f"*{DRAFT_SUFFIX}"):
        with suppress(OSError), left.open("r+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            left.unlink()
    draft = path.with_name(path.name + DRAFT_SUFFIX)
    with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield file
            file.flush()
            os.fsync(file)
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)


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


def _add_file(archive: ZipFile, name: str) -> bool:
    try:
        source = open_stream(name)
    except FileNotFoundError:
        return False
    with source, archive.open(ZipInfo(FILES + name), "w", force_zip64=True) as copy:  # uncompressed: it is sound
        shutil.copyfileobj(source, copy)
    return True
