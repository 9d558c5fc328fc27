"""Commands that may be the first one run on a new data folder start here."""

import fcntl

from django.conf import settings
from django.core.management import call_command


def migrate() -> None:
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        call_command("migrate", interactive=False, verbosity=0)
