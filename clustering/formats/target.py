"""What a writer is told."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Target:
    """The file to write, and the recording that it describes."""

    extension: str
    file_id: str
    audio_name: str
    duration_ms: int
    about: Mapping[str, Any]
