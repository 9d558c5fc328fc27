"""The model that this installation transcribes with, and whether its workers have it."""

from contextlib import suppress

from django.conf import settings

from clustering.errors import ModelError
from clustering.transcription.checkpoints import DEFAULT_MODEL, Checkpoint
from diarize_web.jobs.leases import transcribing_workers


def name() -> str:
    return settings.SPEECH_MODEL or DEFAULT_MODEL


def if_present() -> list[str]:
    """Its name, if it is on this machine."""
    with suppress(ModelError):  # the transcript that needs it reports this
        return [name()] if Checkpoint(name()).find() else []
    return []


def bytes_to_come() -> int:
    """What the next transcript will download first, as far as that is known without asking the hub."""
    lacking = any(name() not in worker.networks for worker in transcribing_workers())
    return (Checkpoint(name()).known_download_bytes or 0) if lacking else 0
