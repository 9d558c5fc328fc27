"""For scripts that follow the work: holding a request until its answer is ready, and asking what has changed."""

import select
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import wraps
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Schema
from ninja.utils import contribute_operation_args
from pydantic import field_validator

from diarize_web.operations.web_server import THREADS
from diarize_web.refusals import Conflict, TooOften

View = Callable[..., Any]

MOST_SECONDS = 600
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 1.0
RETRY_SECONDS = 2

# A waiting request holds one of its process's threads. The other half are always there for the pages.
places = threading.BoundedSemaphore(THREADS // 2)


class Wait(Schema):
    wait: float = Field(0, ge=0, le=MOST_SECONDS, description="Seconds to wait for work that is under way.")


class Changes(Schema):
    changed_since: datetime | None = Field(None, description="Such as `2030-01-31T12:00:00Z`. By default, in UTC.")

    @field_validator("changed_since")
    @classmethod
    def _to_its_last_microsecond(cls, time: datetime | None) -> datetime | None:
        """Answers give milliseconds, and an item has not changed since the time that it was given with."""
        if time is not None and not 1970 <= time.year < 9999:
            raise ValueError("the year must be from 1970 to 9998")
        return time and time.replace(microsecond=time.microsecond // 1000 * 1000 + 999, tzinfo=time.tzinfo or UTC)


def waitable(check: View | None = None) -> Callable[[View], View]:
    """Gives a view `?wait=`, for as long as it raises a pending `Conflict`.

    For a view that answers with whatever there is so far, `check` takes the same arguments and raises that instead.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def patient(request: HttpRequest, waiting: Wait | None = None, **arguments: Any) -> Any:
            def if_ready() -> Any:
                try:
                    answer = (check or view)(request, **arguments)
                except Conflict as conflict:
                    return None if conflict.extra.get("pending") else view(request, **arguments)
                return view(request, **arguments) if check else answer

            if waiting is None or not waiting.wait:
                return view(request, **arguments)
            if (answer := if_ready()) is not None:
                return answer
            if not places.acquire(blocking=False):
                raise TooOften("Too many requests are waiting. Ask again.", RETRY_SECONDS, pending=True)
            try:
                answer = _poll(request, if_ready, waiting.wait)
            finally:
                places.release()
            return view(request, **arguments) if answer is None else answer

        contribute_operation_args(patient, "waiting", Wait, Query(...))
        return patient

    return decorate


def _poll(request: HttpRequest, if_ready: Callable[[], Any], seconds: float) -> Any:
    deadline, pause = time.monotonic() + seconds, FIRST_PAUSE
    while (left := deadline - time.monotonic()) > 0 and not _has_hung_up(request):
        time.sleep(min(pause, left))
        pause = min(1.1 * pause, LONGEST_PAUSE)
        if (answer := if_ready()) is not None:
            return answer
    return None


def _has_hung_up(request: HttpRequest) -> bool:
    """A script that was stopped must not keep its place."""
    client = request.META.get("gunicorn.socket")
    if client is None:
        return False
    watcher = select.poll()
    watcher.register(client, select.POLLIN)
    with suppress(OSError):
        return bool(watcher.poll(0)) and not client.recv(1, socket.MSG_PEEK)
    return True
