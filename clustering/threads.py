"""How many cores a run may use, and the one way to spread work over them."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from clustering.errors import OptionError

MOST_BY_DEFAULT = 8  # each thread holds a batch of a network, so memory grows with their number

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_this_thread = threading.local()


def thread_count(jobs: int = 1) -> int:
    """For each of so many jobs side by side: `DIARIZE_THREADS`, or else its share of the cores, within bounds."""
    if getattr(_this_thread, "has_one_core", False):
        return 1
    setting = os.environ.get("DIARIZE_THREADS", "").strip()
    if not setting:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        return min(max(cores // jobs, 1), MOST_BY_DEFAULT)
    if not setting.isdecimal() or int(setting) < 1:
        raise OptionError(f"DIARIZE_THREADS must be a whole number of 1 or more, not {setting!r}.")
    return int(setting)


def parallel_map(work: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
    """`map` on `thread_count()` threads, in order. It pays for work that releases the GIL."""
    with ThreadPoolExecutor(thread_count()) as pool:
        yield from pool.map(work, tasks)


def side_by_side(work: Callable[[Task], Outcome], jobs: Sequence[Task]) -> Iterator[Outcome]:
    """`map` for whole jobs that are too small to spread their own work: each gets one core.

    The first runs alone, and loads the libraries and networks that all of them need.
    """
    from threadpoolctl import threadpool_limits

    def on_one_core(job: Task) -> Outcome:
        _this_thread.has_one_core = True
        return work(job)

    yield work(jobs[0])
    with threadpool_limits(1):  # it holds for the process, so one job's end must not lift it for the others
        yield from parallel_map(on_one_core, jobs[1:])
