"""How long work tells how far it is."""

from collections.abc import Callable

Progress = Callable[[float], None]  # is told the fraction done, from 0 to 1


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """For a step that takes the whole from one fraction to another."""
    return lambda done: progress(start + (end - start) * done)
