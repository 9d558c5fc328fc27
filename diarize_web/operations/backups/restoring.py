"""Filling a new installation from a backup: all of it, or nothing."""

import json
import tempfile
import zlib
from contextlib import ExitStack
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command

from diarize_web.operations.backups.layout import FILES, MANIFEST, ROWS, applied_migrations, named_files
from diarize_web.refusals import Conflict, Invalid
from diarize_web.teams.models import User


def restore_backup(path: Path) -> set[str]:
    """Returns the files that the restored database names but the backup lacks."""
    if User.objects.exists():
        raise Conflict("This installation has accounts already. Restore into a new data folder or an empty database.")
    try:
        with ZipFile(path) as archive:
            _check(archive)
            _restore(archive)
    except (BadZipFile, zlib.error) as error:
        raise Invalid(f"{path} is damaged, or is not a backup of diarize-web. ({error})") from error
    return named_files() - {name.removeprefix(FILES) for name in archive.namelist()}


def _check(archive: ZipFile) -> None:
    if MANIFEST not in archive.namelist():
        raise BadZipFile(f"It holds no {MANIFEST}")
    if damaged := archive.testzip():
        raise BadZipFile(f"Wrong checksum for {damaged}")
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["migrations"] != applied_migrations():
        raise Conflict(f"Version {manifest['version']} made this backup. Restore it with that version, then upgrade.")


def _restore(archive: ZipFile) -> None:
    """The rows come last and in one transaction, so a worker that is running never finds one without its files."""
    with ExitStack() as undo, tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        for entry in archive.infolist():
            name = entry.filename.removeprefix(FILES)
            if entry.is_dir() or not entry.filename.startswith(FILES) or _is_stored(name, entry.file_size):
                continue
            default_storage.delete(name)  # half of it may be there, from a restore that was killed
            undo.callback(default_storage.delete, name)
            with archive.open(entry) as content:
                default_storage.save(name, File(content))
        call_command("loaddata", archive.extract(ROWS, folder), verbosity=0)
        undo.pop_all()


def _is_stored(name: str, size: int) -> bool:
    """As when only the database is new. A stored file never changes, so its size tells."""
    return default_storage.exists(name) and default_storage.size(name) == size
