"""The child process: it reads a claim a line, carries each job out, and reports in lines of JSON."""

import json
import logging
import os
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import TextIO

from django.db import close_old_connections, transaction
from django.utils.module_loading import import_string

from clustering.errors import DiarizeError, NotApplicable
from clustering.methods.registry import METHODS
from clustering.progress import Progress
from diarize_web.jobs import sound
from diarize_web.jobs.models import State
from diarize_web.jobs.queue import MOST_CRASHES, Claim
from diarize_web.jobs.signals import job_finished
from diarize_web.recordings.storage import is_full_disk, is_outage
from diarize_web.refusals import Refusal

REPORT_SECONDS = 0.2
OUTAGE_SECONDS = 5  # between tries while the storage is away

logger = logging.getLogger(__name__)


def perform(claim: Claim, progress: Progress) -> None:
    """Carry a job out and store how it ended."""
    try:
        job = claim.rows().select_related("recording").first()
        if job is None:
            return
        fields = import_string(job.work)(job, progress)
        with transaction.atomic():
            if claim.finish(**fields):
                job_finished.send(type(job), job=claim.rows().get())
    except NotApplicable as error:
        claim.fail(str(error), State.NOT_APPLICABLE)
    except (DiarizeError, Refusal) as error:
        claim.fail(str(error))
    except MemoryError:
        claim.fail("The worker ran out of memory.")
    except Exception as error:
        if is_full_disk(error):
            claim.fail("The worker's disk is full. Free some space, then retry.")
        elif is_outage(error):
            logger.warning("%s waits for the storage: %s", claim, error)
            time.sleep(OUTAGE_SECONDS)
            claim.release()
        else:
            logger.exception("%s met an unexpected error", claim)
            reason = f"An unexpected error ({type(error).__name__}) stopped it. The worker's log has the details."
            claim.interrupt(reason, MOST_CRASHES)  # storage and the database often answer the next time


class Reporter:
    """Methods may report from any thread, and far more often than anyone looks."""

    def __init__(self, pipe: TextIO) -> None:
        self._pipe = pipe
        self._reported_at = 0.0

    def progress(self, fraction: float) -> None:
        if time.monotonic() - self._reported_at >= REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self._pipe.write(f"{json.dumps(float(fraction))}\n")

    def done(self) -> None:
        self._pipe.write("null\n")


def main() -> None:
    os.nice(10)  # on a shared machine, people who browse go first
    reporter = Reporter(os.fdopen(os.dup(sys.stdout.fileno()), "w", buffering=1))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # so that what a library prints is not taken for a report
    orders: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_read_orders, args=[orders], daemon=True).start()
    _warm_up(orders)
    while True:
        if order := json.loads(orders.get()):
            close_old_connections()
            perform(Claim(**order), reporter.progress)
            reporter.done()
        else:
            sound.decoded.clear()


def _read_orders(orders: SimpleQueue[str]) -> None:
    for line in sys.stdin:
        orders.put(line)
    os._exit(0)  # the worker has gone, however it died


def _warm_up(orders: SimpleQueue[str]) -> None:
    """Load the methods while there is nothing to do, so that a job does not wait for their imports."""
    for method in METHODS.values():
        if orders.empty():
            with suppress(ImportError):  # the run that needs it reports this
                _ = method.function
