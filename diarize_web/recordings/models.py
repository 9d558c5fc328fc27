"""A recording, the files it came from, its reference labels, and uploads that are still arriving."""

from __future__ import annotations

import uuid
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.utils import timezone

from clustering.formats import stem_of
from clustering.timeline import Diarization, Span, without
from diarize_web.folding import FoldedField
from diarize_web.recordings.names import NAME_LENGTH
from diarize_web.recordings.turns import decode_turns
from diarize_web.teams.models import Project, User


class Part(NamedTuple):
    """One of the files that a recording was made of, and where it sounds. Early versions did not keep the times."""

    name: str
    start_ms: int | None
    end_ms: int | None


class RecordingQuerySet(models.QuerySet["Recording"]):
    def audible_to(self, user: User) -> RecordingQuerySet:
        """Those whose sound the user may hear."""
        return self.filter(project__memberships__user=user)

    def visible_to(self, user: User) -> RecordingQuerySet:
        """Those whose labels the user may see too."""
        return self.audible_to(user).exclude(hidden_from=user)


class Recording(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="recordings")
    name = models.CharField(max_length=NAME_LENGTH)
    folded_name = FoldedField("name")
    uploaded_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(default=timezone.now)
    hidden_from = models.ManyToManyField(User, related_name="+", blank=True, help_text="Those in a blind pass.")

    # Known from the upload.
    fingerprint = models.CharField(max_length=64, db_index=True, help_text="SHA-256 of the original files.")
    imported_from = models.TextField(blank=True, help_text="Its path on the server, if it was imported.")
    duration_ms = models.PositiveIntegerField()
    simultaneous = models.BooleanField(default=False, help_text="The files are tracks, not consecutive parts.")
    stored_parts = models.JSONField(default=list, help_text="A row for each file, if there are several.")
    channel_names = models.JSONField(default=list)
    chosen_channels = models.JSONField(default=list, help_text="Numbered from 1. Empty means all.")

    # Known once it has been prepared.
    playback = models.FileField(blank=True, max_length=255)
    peaks = models.FileField(blank=True, max_length=255)
    channels_kind = models.CharField(max_length=16, blank=True)
    channels_description = models.TextField(blank=True)
    notes = models.JSONField(default=list)

    audio_deleted_at = models.DateTimeField(null=True, blank=True)

    objects = RecordingQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "id"]
        indexes = [models.Index(fields=["project", "-created_at"])]

    def __str__(self) -> str:
        return self.name

    @property
    def has_audio(self) -> bool:
        return self.audio_deleted_at is None

    @property
    def is_playable(self) -> bool:
        return bool(self.playback)

    @property
    def parts(self) -> list[Part]:
        return [Part(*row) for row in self.stored_parts]

    @property
    def stem(self) -> str:
        """The name without its file extension, for naming label files."""
        return stem_of(self.name)

    @property
    def reference(self) -> Reference | None:
        """The newest one counts."""
        return self.references.first()


class Original(models.Model):
    """A file as it was uploaded."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="originals")
    position = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=NAME_LENGTH)
    file = models.FileField(max_length=255)
    size = models.PositiveBigIntegerField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name


class Reference(models.Model):
    """Labels that are taken as the truth. Never changed: a replacement is a newer row."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="references")
    name = models.CharField(max_length=NAME_LENGTH, help_text="Of the file or revision that it came from.")
    turns = models.JSONField()
    scope = models.CharField(max_length=16, default="auto", help_text="How the region was chosen.")
    uem = models.JSONField(null=True, blank=True, help_text="A UEM's spans, kept while another scope is chosen.")
    region = models.JSONField(null=True, blank=True, help_text="The spans that are scored. Null means everything.")
    unscored = models.JSONField(default=list, help_text="The spans that the labels themselves leave out.")
    encoding = models.CharField(max_length=32, blank=True, help_text="The file's code page, unless it is Unicode.")
    tiers = models.JSONField(default=list, help_text="The tiers of the file, and which were taken.")
    source = models.FileField(blank=True, max_length=255, help_text="The file itself, if it can be read another way.")
    notes = models.JSONField(default=list)
    added_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def diarization(self) -> Diarization:
        return replace(decode_turns(self.turns), unscored=tuple((start, end) for start, end in self.unscored))

    @property
    def scored_spans(self) -> list[Span] | None:
        return None if self.region is None else [(start, end) for start, end in self.region]

    @property
    def counted_spans(self) -> list[Span] | None:
        """What is left of the region without the unscored spans. None means everything."""
        if not self.unscored:
            return self.scored_spans
        return without(self.scored_spans or [(0, self.recording.duration_ms)], map(tuple, self.unscored))


class PendingDeletion(models.Model):
    """A recording whose files must go. The row outlives a killed server, or a storage that cannot be reached."""

    recording_id = models.UUIDField(primary_key=True)

    def __str__(self) -> str:
        return f"The files of recording {self.recording_id}"


class Upload(models.Model):
    """A file that arrives in pieces, until it becomes part of a recording or is abandoned."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=NAME_LENGTH)
    size = models.PositiveBigIntegerField()
    touched_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name
