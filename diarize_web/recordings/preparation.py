"""Decoding a stored recording, and making what its page needs. This is a worker's job."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from clustering.audio.channels import inspect_channels
from clustering.audio.decode import load_audio
from clustering.audio.playback import loud_level, measure_peaks, waveform_bytes, write_playback
from clustering.audio.sound import Audio
from clustering.errors import AudioError
from clustering.progress import Progress, part_of
from diarize_web.recordings.models import Recording
from diarize_web.recordings.storage import store, stored_names

DECODING_SHARE = 0.3  # of the time that preparing takes


@contextmanager
def open_originals(recording: Recording) -> Iterator[list[Any]]:
    with ExitStack() as stack:
        try:
            files = [
                File(stack.enter_context(default_storage.open(str(original.file))), original.name)
                for original in recording.originals.all()
            ]
        except FileNotFoundError as error:
            raise AudioError(
                "The recording's file is missing from the worker's storage. Does it have the web server's settings?"
            ) from error
        if not files:
            raise AudioError("The recording's audio has been deleted.")
        yield files


def load(recording: Recording, progress: Progress | None = None, fold: bool = True) -> Audio:
    with open_originals(recording) as files:
        return load_audio(
            *files,
            simultaneous=recording.simultaneous,
            channels=recording.chosen_channels,
            max_hours=settings.MAX_RECORDING_HOURS,
            progress=progress,
            fold=fold,
        )


def prepare(recording: Recording, progress: Progress) -> Audio | None:
    """Make the playback copy and the waveform, unless they exist. Returns the sound, if it had to be decoded."""
    if recording.is_playable or not recording.has_audio:
        return None
    audio = load(recording, part_of(progress, 0, DECODING_SHARE))
    channels = inspect_channels(audio)
    peaks = measure_peaks(audio)
    left_by_killed_jobs = stored_names(recording.id, ("playback.m4a", "peaks"))
    with ExitStack() as undo, tempfile.TemporaryFile() as copy:  # nameless, so no sound outlives a killed job
        write_playback(audio, channels, loud_level(peaks), copy, part_of(progress, DECODING_SHARE, 1))
        playback = store(recording.id, "playback.m4a", File(copy, "playback.m4a"))
        undo.callback(default_storage.delete, playback)
        waveform = store(recording.id, "peaks", ContentFile(waveform_bytes(peaks)))
        undo.callback(default_storage.delete, waveform)
        # Meanwhile another worker may have finished, or the user deleted the audio or chose other channels.
        unchanged = Recording.objects.filter(
            id=recording.id, playback="", audio_deleted_at=None, chosen_channels=recording.chosen_channels
        )
        if unchanged.update(
            playback=playback,
            peaks=waveform,
            duration_ms=audio.duration_ms,
            notes=audio.notes,
            channels_kind=channels.kind,
            channels_description=channels.description,
        ):
            undo.pop_all()
            recording.refresh_from_db()
            for name in left_by_killed_jobs:
                default_storage.delete(name)
    return audio
