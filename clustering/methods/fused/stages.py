"""The method's stages: how long each took, and how far the run has come."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from clustering.methods.registry import Progress

# Roughly each stage's share of a run. The voice network runs inside clustering, and is timed apart from it.
SHARES = {"channels": 0.04, "segmentation": 0.4, "spectra": 0.06, "clustering": 0.3, "place": 0.12, "decision": 0.08}


class Stages:
    def __init__(self, progress: Progress) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self._progress = progress
        self._done = 0.0

    @contextmanager
    def stage(self, name: str, part: float = 1.0) -> Iterator[Progress]:
        """Time this `part` of a stage, less any stage inside it. Yields a callback for progress within it."""
        share, before = SHARES.get(name, 0) * part, self._done
        started = time.perf_counter() - sum(self.seconds.values())
        yield lambda fraction: self._progress(before + share * fraction)
        self.seconds[name] += time.perf_counter() - sum(self.seconds.values()) - started
        if share:
            self._done = before + share
            self._progress(min(self._done, 1.0))
