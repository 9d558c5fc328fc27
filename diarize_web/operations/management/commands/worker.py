import signal
import threading
import time
import warnings
from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import setup_logging, worker_shutting_down
from django.db import DatabaseError

from diarize_web.celery import TAKE_JOBS, app
from diarize_web.jobs.models import TranscriptDuty
from diarize_web.jobs.processes import signal_self_when_stdin_closes
from diarize_web.jobs.worker.foreman import Foreman
from diarize_web.jobs.worker.housekeeper import keep_house_until_stopped
from diarize_web.jobs.worker.presence import Presence
from diarize_web.operations.management.base import Operation

LOOK_SECONDS = 1


class Command(Operation):
    help = "Start one worker, which does one job at a time. Start more for more."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--transcripts",
            choices=TranscriptDuty.values,
            default=TranscriptDuty.ALSO.value,
            help="whether it takes transcripts besides labels, only those, or none (default: %(default)s)",
        )
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *, transcripts: str, supervised: bool, **options: Any) -> None:
        if supervised:
            signal_self_when_stdin_closes(signal.SIGTERM)
        presence = Presence(transcripts)
        foreman = Foreman(presence.name, transcripts)
        housekeeper = threading.Thread(target=keep_house_until_stopped, args=[foreman, presence], daemon=True)
        housekeeper.start()
        try:
            (_look_for_jobs if transcripts == TranscriptDuty.ONLY else _wait_for_messages)(foreman)
        finally:
            foreman.stop()
            housekeeper.join()
            presence.forget(presence.name)


def _wait_for_messages(foreman: Foreman) -> None:
    @app.task(name=TAKE_JOBS)
    def take_jobs() -> None:
        foreman.take_jobs()

    warnings.simplefilter("ignore", SecurityWarning)  # it advises root to use a --uid option that we lack
    setup_logging.connect(lambda **_: None, weak=False)  # keeps Celery from replacing the settings' logging
    worker_shutting_down.connect(lambda **_: foreman.stopping.set(), weak=False)
    app.Worker(
        hostname=foreman.name,
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _look_for_jobs(foreman: Foreman) -> None:
    """A message wakes one worker, so one that takes no labels must not receive any."""
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, lambda *_: foreman.stopping.set())
    while not foreman.stopping.is_set():
        with suppress(DatabaseError):  # the housekeeper logs it
            foreman.take_jobs()
        time.sleep(LOOK_SECONDS)
