import signal
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from diarize_web.jobs.processes import signal_self_when_stdin_closes
from diarize_web.operations.management.base import Operation
from diarize_web.operations.migrating import migrate
from diarize_web.operations.web_server import WebServer, add_address_arguments, greeting, listen


class Command(Operation):
    help = "Migrate the database and start the web server, without a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--supervised", type=int, dest="descriptor", help=SUPPRESS)

    def handle(self, *, host: str, port: int, descriptor: int | None, **options: Any) -> None:
        if descriptor is None:
            listener = listen(host, port)
            migrate()
            print(greeting(listener), flush=True)
            descriptor = listener.detach()
        else:
            signal_self_when_stdin_closes(signal.SIGQUIT)
        WebServer(descriptor).run()
