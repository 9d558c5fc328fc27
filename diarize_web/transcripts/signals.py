"""One signal for whatever keeps a copy of who said what."""

from typing import Any

from django.db.models.signals import post_delete, post_save
from django.dispatch import Signal, receiver

from diarize_web.jobs.models import State
from diarize_web.jobs.signals import job_finished
from diarize_web.recordings.models import Recording
from diarize_web.review.signals import revision_saved
from diarize_web.runs.models import Run
from diarize_web.transcripts.models import Transcript

# With `recording`, inside the transaction that changes it or its labels.
# Copies go with the `Transcript` by a foreign key.
transcript_changed = Signal()


def _labels_changed(recording: Recording) -> None:
    if Transcript.objects.filter(recording=recording).exists():
        transcript_changed.send(Transcript, recording=recording)


@receiver(revision_saved)
def _after_revision(recording: Recording, **_: Any) -> None:
    _labels_changed(recording)


@receiver(job_finished, sender=Run)
def _after_run(job: Run, **_: Any) -> None:
    _labels_changed(job.recording)


@receiver(post_save, sender=Run)
def _after_import(instance: Run, created: bool, raw: bool, **_: Any) -> None:
    if created and not raw and instance.state == State.FINISHED:
        _labels_changed(instance.recording)


@receiver(post_delete, sender=Run)
def _after_deletion(instance: Run, origin: object, **_: Any) -> None:
    if origin is instance:  # and not with its recording
        _labels_changed(instance.recording)
