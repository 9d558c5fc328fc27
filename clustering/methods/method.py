"""What a method is to the command, the pages and the API."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any

from clustering.errors import OptionError
from clustering.methods.options import Options
from clustering.progress import Progress
from clustering.timeline import Diarization

if TYPE_CHECKING:
    from clustering.audio.sound import Audio


@dataclass(frozen=True)
class Method:
    """`module` holds `diarize(audio, options, segments, progress)`, and is imported only to run it."""

    name: str
    title: str
    summary: str
    options: type[Options]
    module: str
    takes_segments: bool = False

    @property
    def function(self) -> Callable[[Audio, Any, Diarization | None, Progress], Diarization]:
        return import_module(self.module).diarize

    def check_takes_segments(self) -> None:
        from clustering.methods.registry import METHODS  # which imports the packages that import this

        if not self.takes_segments:
            able = " and ".join(method.name for method in METHODS.values() if method.takes_segments)
            raise OptionError(f"{self.title} finds its own segments. Only {able} cluster given ones.")
