import os
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connections

from clustering.threads import thread_count
from diarize_web.jobs.processes import Supervisor, start_command
from diarize_web.operations.management.base import Operation
from diarize_web.operations.migrating import migrate
from diarize_web.operations.web_server import add_address_arguments, greeting, listen


class Command(Operation):
    help = "Migrate the database, then run the web server and a worker until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--workers", type=int, default=1, help="how many jobs run at once (default: %(default)s)")

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        if workers < 0:
            raise CommandError("--workers cannot be negative.")
        if workers > 1:  # they share the cores
            os.environ.setdefault("DIARIZE_THREADS", str(thread_count(workers)))
        # The socket is ours, so requests wait while the web server starts, and are not refused.
        with listen(host, port) as listener:
            migrate()
            web = partial(start_command, "web", f"--supervised={listener.fileno()}", pass_fds=[listener.fileno()])
            with Supervisor([web, *[partial(start_command, "worker", "--supervised")] * workers]) as supervisor:
                print(
                    f"The data is in {settings.DATA_DIR}. Ctrl-C stops everything.",
                    greeting(listener),
                    sep="\n",
                    flush=True,
                )
                connections.close_all()
                supervisor.keep_running()
