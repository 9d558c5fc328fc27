"""How many cores a run may use, and the one way to spread work over them."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any, TypeVar

from clustering.errors import OptionError

MOST_BY_DEFAULT = 8  # each thread holds a batch of a network, so memory grows with their number

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_this_thread = threading.local()


def thread_count(jobs: int = 1) -> int:
    """For each of so many jobs side by side: `DIARIZE_THREADS`, or else its share of the cores, within bounds."""
    if _has_one_core():
        return 1
    setting = os.environ.get("DIARIZE_THREADS", "").strip()
    if not setting:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return min(max(cores // jobs, 1), MOST_BY_DEFAULT)
    if not setting.isdecimal() or int(setting) < 1:
        raise OptionError(f"DIARIZE_THREADS must be a whole number of 1 or more, not {setting!r}.")
    return int(setting)


def one_blas_thread() -> AbstractContextManager[Any]:
    """For work that is spread over the cores here, which BLAS would fight. It reaches only loaded libraries."""
    return _libraries(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """Finding them takes milliseconds, and only an import brings a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _has_one_core() -> bool:
    return getattr(_this_thread, "has_one_core", False)


def parallel_map(work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
    """`map` on `thread_count()` threads, in order. It pays for work that releases the GIL."""
    if _has_one_core():
        yield from map(work, tasks)
        return
    with ThreadPoolExecutor(thread_count()) as pool:
        yield from pool.map(work, tasks)


def side_by_side(work: Callable[[Task], Outcome], jobs: Sequence[Task]) -> Iterator[Outcome]:
    """`map` for whole jobs that are too small to spread their own work: each gets one core.

    The first runs alone, and loads the libraries and networks that all of them need.
    """

    def on_one_core(job: Task) -> Outcome:
        _this_thread.has_one_core = True
        return work(job)

    yield work(jobs[0])
    with one_blas_thread():  # it holds for the process, so one job's end must not lift it for the others
        yield from parallel_map(on_one_core, jobs[1:])
