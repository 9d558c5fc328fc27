"""A recording's words, the history of their changes, and the job that hears them."""

import uuid
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q

from clustering.methods.registry import DEFAULT_METHOD
from diarize_web.jobs.models import UNFINISHED, Job, State
from diarize_web.recordings.models import Recording
from diarize_web.runs.models import Run
from diarize_web.teams.models import User

MINUTE_MS = 60_000


class Transcript(models.Model):
    """It holds no speakers: those come from the labels whenever it is read. Every change first locks the `Review`."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="transcript")
    name = models.CharField(max_length=255, help_text="Of the file that it came from, or the model that heard it.")
    from_file = models.BooleanField(default=False)
    language = models.CharField(max_length=8, blank=True)
    notes = models.JSONField(default=list)
    details = models.JSONField(default=dict)
    heard = models.JSONField(default=list, help_text="The turns that it was heard with.")
    version = models.PositiveIntegerField(default=0, help_text="Raised by every change to its words.")
    word_count = models.PositiveIntegerField(default=0)
    is_complete = models.BooleanField(default=True, help_text="False until its first transcription has finished.")
    is_approved = models.BooleanField(default=False, help_text="The latest approval was of its words too.")

    def __str__(self) -> str:
        return self.name


class Minute(models.Model):
    """The words that start in one minute, so that a correction reads and writes little of a long transcript."""

    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="minutes")
    number = models.PositiveIntegerField()
    words = models.JSONField(default=list, help_text="Rows by their starts, as in rows.py.")
    approved = models.JSONField(null=True, help_text="The words that were approved, if they have changed since.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["transcript", "number"], name="one_row_a_minute")]

    def __str__(self) -> str:
        return f"Minute {self.number}"


class SearchIndex(models.Model):
    """A copy of the sentences under their speakers, which can be made again at any time."""

    transcript = models.OneToOneField(Transcript, models.CASCADE, primary_key=True, related_name="index")
    stamp = models.UUIDField(default=uuid.uuid4, help_text="New after every change to the words or their speakers.")
    is_filled = models.BooleanField(default=False)
    lines = models.TextField(blank=True, help_text="A speaker, a tab and a sentence on each, as they are searched.")
    sentences = models.TextField(blank=True, help_text="The same as they are shown, in lines of JSON.")

    def __str__(self) -> str:
        return f"Search index of {self.pk}"


class CorrectionKind(models.TextChoices):
    EDIT = "edit"
    KEPT = "kept"  # it clashed with another change, and was not made
    FILE = "file"  # a file took the place of the words
    TRANSCRIPTION = "transcription"  # so did a new transcription


class Correction(models.Model):
    """One change to the words. Never changed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="corrections")
    kind = models.CharField(max_length=16, choices=CorrectionKind, default=CorrectionKind.EDIT)
    version = models.PositiveIntegerField(help_text="The transcript's, after it.")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    key = models.CharField(max_length=100, blank=True, help_text="The client's name for this save, for retries.")
    changes = models.JSONField(help_text="Pairs of the rows before and the rows after.")
    summary = models.TextField()
    earlier = models.JSONField(null=True, help_text="Where all the words were replaced, the transcript's old fields.")

    class Meta:
        ordering = ["-version", "-created_at"]
        indexes = [models.Index(fields=["transcript", "key"]), models.Index(fields=["transcript", "-version"])]

    def __str__(self) -> str:
        return self.summary


class Transcription(Job):
    """Hearing a recording's words, a slice at a time."""

    work = "diarize_web.transcripts.work.transcribe"
    in_slices = True

    recording = models.OneToOneField(Recording, models.CASCADE, related_name="transcription")
    model = models.CharField(max_length=255)
    language = models.CharField(max_length=8, blank=True, help_text="Given, or found in the first slice with words.")
    terms = models.JSONField(default=list)
    replaces = models.BooleanField(default=False, help_text="There were words already. They stay until it is done.")
    download_bytes = models.PositiveBigIntegerField(default=0, help_text="Of the model, while it is being fetched.")
    turns = models.JSONField(null=True, help_text="The labels as they were when it began.")
    slices_done = models.PositiveIntegerField(default=0)
    words = models.JSONField(default=list, help_text="Those heard so far, where they are to replace others.")

    @classmethod
    def ready(cls, queued: models.QuerySet[Any]) -> models.QuerySet[Any]:
        """It begins once the labels are as good as they will be."""
        runs = Run.objects.filter(recording=OuterRef("recording"))
        under_way = runs.filter(state__in=UNFINISHED)
        best = {"method": DEFAULT_METHOD}
        has_best = Exists(runs.filter(state=State.FINISHED, **best)) & ~Exists(under_way.filter(**best))
        return super().ready(queued).filter(Q(turns__isnull=False) | ~Exists(under_way) | has_best)
