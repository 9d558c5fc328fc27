import signal
import threading
import warnings
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import setup_logging, worker_shutting_down
from django.core.management.base import BaseCommand

from diarize_web.celery import TAKE_JOBS, app
from diarize_web.jobs.processes import signal_self_when_stdin_closes
from diarize_web.jobs.worker.foreman import Foreman
from diarize_web.jobs.worker.presence import Presence
from diarize_web.jobs.worker.sweeper import sweep_until_stopped


class Command(BaseCommand):
    help = "Start one worker, which does one job at a time. Start more for more."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *, supervised: bool, **options: Any) -> None:
        if supervised:
            signal_self_when_stdin_closes(signal.SIGTERM)
        presence = Presence()
        foreman = Foreman(presence.name)

        @app.task(name=TAKE_JOBS)
        def take_jobs() -> None:
            foreman.take_jobs()

        warnings.simplefilter("ignore", SecurityWarning)  # it advises root to use a --uid option that we lack
        setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery from replacing the settings' logging
        worker_shutting_down.connect(lambda **_: foreman.stopping.set(), weak=False)
        sweeper = threading.Thread(target=sweep_until_stopped, args=[foreman, presence], daemon=True)
        sweeper.start()
        try:
            app.Worker(
                hostname=presence.name,
                pool="solo",
                concurrency=1,
                quiet=True,
                redirect_stdouts=False,
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()
        finally:
            foreman.stop()
            sweeper.join()
            presence.forget(presence.name)
