"""Room on the data folder's disk."""

import os
import shutil
from contextlib import suppress

from django.conf import settings
from django.db import connection

RESERVE_BYTES = 200 << 20  # left free for the database
BALLAST_MB = 64


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def disk_is_full() -> bool:
    return free_bytes() < 4 << 20


def trim_ballast() -> None:
    """Signing in and deleting both write. So a file holds room for them, and is dropped when the disk is full."""
    ballast = settings.DATA_DIR / "room-for-deleting"
    if disk_is_full():
        ballast.unlink(missing_ok=True)
    elif not ballast.exists() and free_bytes() > RESERVE_BYTES:
        with suppress(OSError), ballast.open("xb") as file:
            file.writelines([os.urandom(1 << 20)] * BALLAST_MB)  # zeros take no room on a disk that compresses


def erase_deleted_rows() -> None:
    """SQLite's log keeps old pages until it is emptied. That waits for no reader, so it may take a later try."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        patience_ms = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
        cursor.execute("PRAGMA busy_timeout = 100")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience_ms:d}")
