"""The `diarize-web` command, which `manage.py` also runs."""

import os
import sys

from django.core.management import execute_from_command_line
from django.db import OperationalError

from clustering import __version__

USAGE = """\
Usage: diarize-web COMMAND [OPTIONS]

  serve           Run the web server and a worker.
  web             Run only the web server.
  worker          Run only a worker.
  token           Print a new API token for an account.
  changepassword  Reset an account's password.
  import          Add a folder of recordings, with their labels, to a project.
  backup          Save everything in one zip file.
  restore         Fill a new installation from a backup.

`diarize-web COMMAND --help` lists a command's options, and `diarize-web help` adds Django's own commands."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    if sys.argv[1:] in (["--version"], ["version"]):  # Django would give its own
        print(__version__)
        return
    if sys.platform == "win32":
        raise SystemExit("The server needs Linux or macOS. On Windows, run it in WSL or with Docker Compose.")
    # Not a default: another Django project's setting may be in the environment.
    os.environ["DJANGO_SETTINGS_MODULE"] = "diarize_web.settings"
    os.umask(0o077)  # recordings and sessions are private, whoever made the data folder
    try:
        execute_from_command_line()
    except OperationalError as error:
        raise SystemExit(f"The database cannot be used. Is it running, and has its disk room? ({error})") from error
