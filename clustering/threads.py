"""How many cores a run may use, and the one way to spread work over them."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from clustering.errors import OptionError

MOST_BY_DEFAULT = 8  # each thread holds a batch of a network, so memory grows with their number

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def thread_count(jobs: int = 1) -> int:
    """For each of so many jobs side by side: `DIARIZE_THREADS`, or else its share of the cores, within bounds."""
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
