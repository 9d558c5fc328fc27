"""What a run does, in a worker's child process."""

from typing import Any

import clustering
from clustering.progress import Progress
from diarize_web.jobs.sound import audio_of
from diarize_web.refusals import Conflict
from diarize_web.runs.models import Run, stored_labels


def diarize(run: Run, progress: Progress) -> dict[str, Any]:
    if run.on_reference_segments and run.segments is None:
        raise Conflict("The reference whose segments this run was to cluster has been removed.")
    run.recording.chosen_channels = run.configuration.channel_numbers or []  # others may have been chosen since
    audio = audio_of(run.recording, lambda fraction: progress(0))
    segments = run.segments.diarization if run.segments else None
    return stored_labels(clustering.diarize(audio, run.method, segments, progress, **run.options))
