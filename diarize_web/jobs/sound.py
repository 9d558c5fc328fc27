"""A recording's sound, for the jobs in a worker's child process."""

import shutil
from contextlib import suppress
from typing import Any

from clustering.audio.sound import Audio
from clustering.progress import Progress
from diarize_web.jobs.models import Job, Preparation, State
from diarize_web.jobs.slice_folders import folder_of
from diarize_web.recordings import preparation
from diarize_web.recordings.access import require_audio
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict

# The latest recording's sound, so that its jobs decode it once. The worker empties this when it falls idle.
decoded: dict[str, Audio] = {}


def audio_of(recording: Recording, progress: Progress | None = None) -> Audio:
    _require_decodable(recording)
    if _sound_key(recording) not in decoded:
        decoded.clear()
        decoded[_sound_key(recording)] = preparation.load(recording, progress)
    return decoded[_sound_key(recording)]


def every_channel_of(job: Job, progress: Progress, keep: bool) -> Audio:
    """`keep` it for the job's later slices, which other jobs and processes may come between."""
    _require_decodable(job.recording)
    path = folder_of(job) / "-".join(["channels", *map(str, job.recording.chosen_channels)])
    with suppress(FileNotFoundError):
        return Audio.open(path)
    decoded.clear()
    audio = preparation.load(job.recording, progress, fold=False)
    if keep:
        shutil.rmtree(path.parent, ignore_errors=True)  # what a killed worker left
        path.parent.mkdir(parents=True, exist_ok=True)
        audio.save(path)
    return audio


def prepare(job: Preparation, progress: Progress) -> dict[str, Any]:
    decoded.clear()
    if audio := preparation.prepare(job.recording, progress):
        decoded[_sound_key(job.recording)] = audio
    return {}


def _require_decodable(recording: Recording) -> None:
    require_audio(recording)
    if failed := Preparation.objects.filter(recording=recording, state=State.FAILED).first():
        raise Conflict(failed.error)  # what broke the decoder once is not fed to it again for each method


def _sound_key(recording: Recording) -> str:
    return f"{recording.id} {recording.chosen_channels}"
