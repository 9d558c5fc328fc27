"""Filling a new installation from a backup: all of it, or nothing."""

import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import transaction

from diarize_web.operations.backups.layout import FILES, MANIFEST, ROWS, applied_migrations, named_files
from diarize_web.operations.backups.mending import mend
from diarize_web.operations.backups.upgrading import upgrade_apart
from diarize_web.operations.locks import one_at_a_time
from diarize_web.refusals import Conflict, Invalid
from diarize_web.teams.models import User


def restore_backup(path: Path) -> set[str]:
    """Returns the files that the restored database names but the backup lacks, unless they can be made again."""
    with one_at_a_time("restore"):
        if User.objects.exists():
            raise Conflict(
                "This installation has accounts already. Restore into a new data folder or an empty database."
            )
        try:
            with ZipFile(path) as archive:
                return _restore(archive, _checked_migrations(archive))
        except (BadZipFile, zlib.error) as error:
            raise Invalid(f"{path} is damaged, or is not a backup of diarize-web. ({error})") from error


def _checked_migrations(archive: ZipFile) -> list[str]:
    if lacking := {MANIFEST, ROWS} - set(archive.namelist()):
        raise BadZipFile(f"It holds no {min(lacking)}")
    if damaged := archive.testzip():
        raise BadZipFile(f"Wrong checksum for {damaged}")
    manifest = json.loads(archive.read(MANIFEST))
    if not set(manifest["migrations"]) <= set(applied_migrations()):
        raise Conflict(f"A newer diarize-web ({manifest['version']}) made this backup. Upgrade, then restore it.")
    return manifest["migrations"]


def _restore(archive: ZipFile, migrations: list[str]) -> set[str]:
    """The rows come last and in one transaction, so a worker that is running never finds one without its files."""
    with ExitStack() as undo, _scratch_folder() as folder:
        for entry in archive.infolist():
            name = entry.filename.removeprefix(FILES)
            if entry.is_dir() or not entry.filename.startswith(FILES) or _is_stored(name, entry.file_size):
                continue
            default_storage.delete(name)  # half of it may be there, from a restore that was killed
            undo.callback(default_storage.delete, name)
            with archive.open(entry) as content:
                default_storage.save(name, File(content))
        rows = Path(archive.extract(ROWS, folder))
        if migrations != applied_migrations():
            upgrade_apart(rows, migrations)
        with transaction.atomic():
            call_command("loaddata", rows, verbosity=0)
            missing = named_files() - {name.removeprefix(FILES) for name in archive.namelist()}
            missing -= mend(missing)
        undo.pop_all()
    return missing


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """Always the same one, so that what a killed restore left goes with the next."""
    folder = settings.DATA_DIR / "restoring"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _is_stored(name: str, size: int) -> bool:
    """As when only the database is new. A stored file never changes, so its size tells."""
    return default_storage.exists(name) and default_storage.size(name) == size
