"""Keeping `Recording.changed_at` true, for scripts that ask what has changed since they last looked."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Model
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone

from diarize_web.recordings.models import PendingDeletion, Recording


def touch(recording_ids: Iterable[UUID]) -> None:
    """After the commit, so that it locks nothing and is never earlier than the change can be seen.

    Saving a row of a recording's does this by itself. Deleting one, or updating many, does not.
    """
    if ids := set(recording_ids):
        recordings = Recording.objects.filter(id__in=ids)
        transaction.on_commit(lambda: recordings.update(changed_at=timezone.now()), robust=True)


@receiver(post_save)
def _touch_saved(instance: Model, raw: bool, **_: Any) -> None:
    recording_id = instance.pk if isinstance(instance, Recording) else vars(instance).get("recording_id")
    if recording_id and not raw and not isinstance(instance, PendingDeletion):
        touch([recording_id])
