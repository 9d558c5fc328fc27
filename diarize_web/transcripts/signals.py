"""One signal for whatever keeps a copy of who said what."""

from typing import Any

from django.dispatch import Signal, receiver

from diarize_web.jobs.signals import job_finished
from diarize_web.recordings.models import Recording
from diarize_web.review.signals import revision_saved
from diarize_web.runs.lifecycle import run_deleted
from diarize_web.runs.models import Run
from diarize_web.transcripts.models import Transcript

# With `recording`, inside the transaction that changes it or its labels.
# Copies go with the `Transcript` by a foreign key.
transcript_changed = Signal()


@receiver([revision_saved, run_deleted])
def _labels_changed(recording: Recording, **_: Any) -> None:
    if Transcript.objects.filter(recording=recording).exists():
        transcript_changed.send(Transcript, recording=recording)


@receiver(job_finished, sender=Run)
def _after_run(job: Run, **_: Any) -> None:
    _labels_changed(job.recording)
