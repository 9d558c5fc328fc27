"""Deleting a recording, or only its sound."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import Signal, receiver
from django.utils import timezone

from diarize_web.races import delete_whole
from diarize_web.recordings.disk import erase_deleted_rows
from diarize_web.recordings.models import PendingDeletion, Recording
from diarize_web.recordings.storage import delete_files
from diarize_web.refusals import Forbidden
from diarize_web.teams.access import has_role, role_to_remove
from diarize_web.teams.models import User

audio_deleted = Signal()  # with `recording` and `keep_transcript`, for whatever else was taken from its sound


def may_delete(user: User, recording: Recording) -> bool:
    return has_role(user, recording.project, role_to_remove(user, recording.uploaded_by_id))


def delete_recording(user: User, recording: Recording) -> None:
    _require_may_delete(user, recording)
    delete_whole(recording)


@transaction.atomic
def delete_audio(user: User, recording: Recording, keep_transcript: bool = False) -> None:
    """Keep the labels, and nothing that can be listened to."""
    _require_may_delete(user, recording)
    # First, since everyone who locks both the review and the recording does so in that order.
    audio_deleted.send(Recording, recording=recording, keep_transcript=keep_transcript)
    recording.originals.all().delete()
    recording.references.update(source="")  # an ELAN or Praat file often holds the words
    recording.playback = recording.peaks = ""
    recording.audio_deleted_at = recording.audio_deleted_at or timezone.now()
    recording.save(update_fields=["playback", "peaks", "audio_deleted_at"])
    _delete_files_on_commit(recording)


def finish_deletions() -> None:
    for recording_id in PendingDeletion.objects.values_list("recording_id", flat=True):
        _finish_deletion(recording_id)


def _finish_deletion(recording_id: UUID) -> None:
    delete_files(recording_id)
    PendingDeletion.objects.filter(recording_id=recording_id).delete()
    erase_deleted_rows()


def _require_may_delete(user: User, recording: Recording) -> None:
    if not may_delete(user, recording):
        raise Forbidden("Only the project's owners, and the reviewer who uploaded a recording, can delete it.")


@receiver(post_delete, sender=Recording)
def _delete_files_on_commit(instance: Recording, **_: Any) -> None:
    """A signal, so that the files also go with their project."""
    recording_id = instance.id  # Django clears it once the row is gone
    PendingDeletion.objects.get_or_create(recording_id=recording_id)
    transaction.on_commit(lambda: _finish_deletion(recording_id), robust=True)
