"""Running any method: what they all share before and after their own work."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from clustering.audio.sound import Audio
from clustering.errors import LabelError
from clustering.methods.registry import Progress, method_named
from clustering.threads import one_blas_thread
from clustering.timeline import Diarization

SILENCE_NOTE = "No speech was found: the recording is silence or steady noise."


def run_method(
    load: Callable[[], Audio],
    name: str,
    segments: Diarization | None,
    progress: Progress | None,
    values: dict[str, Any],
) -> Diarization:
    """The sound is loaded only once the method and its options have been checked."""
    method = method_named(name)
    options = method.options.parse(values)
    if segments is not None:
        method.check_takes_segments()
    audio = load()
    if segments is not None:
        _check_segments(segments, audio)
    progress = progress or (lambda fraction: None)
    function = method.function  # imported first: the limit reaches only libraries that are already loaded
    with one_blas_thread():
        found = function(audio, options, segments, progress)
    progress(1.0)
    notes = [*audio.notes, *(segments.notes if segments else ()), *found.notes]
    if not found.turns:
        notes.append(SILENCE_NOTE)
    elif len(found.speakers) < (options.fewest_speakers or 0):
        notes.append(f"Only {len(found.speakers)} of the {options.fewest_speakers} speakers could be told apart.")
    return replace(found, notes=tuple(notes))


def _check_segments(segments: Diarization, audio: Audio) -> None:
    if not any(turn.start_ms < min(turn.end_ms, audio.duration_ms) for turn in segments):
        raise LabelError("None of the given segments lies inside the recording.")
