"""How a recording's state looks in a list."""

from collections.abc import Sequence
from dataclasses import dataclass

from diarize_web.jobs.models import Job
from diarize_web.runs.states import UNDER_WAY, RecordingState, fraction_done

LOOKS = {
    RecordingState.QUEUED: ("info", "clock"),
    RecordingState.RUNNING: ("info", "clock"),
    RecordingState.FINISHED: ("success", "check"),
    RecordingState.PARTLY_FAILED: ("warning", "alert"),
    RecordingState.PARTLY_CANCELLED: ("warning", "minus"),
    RecordingState.FAILED: ("error", "alert"),
    RecordingState.CANCELLED: ("", "minus"),
    RecordingState.NO_LABELS: ("", "minus"),
}


@dataclass(frozen=True)
class Standing:
    """`fraction` is None once nothing is left to wait for."""

    words: str
    tone: str
    icon: str
    fraction: float | None = None


def standing_of(state: RecordingState, jobs: Sequence[Job]) -> Standing:
    fraction = (fraction_done(jobs) or 0) if state in UNDER_WAY else None
    return Standing(state.label, *LOOKS[state], fraction)
