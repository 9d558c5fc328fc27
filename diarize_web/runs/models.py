"""Each method's labels for a recording, and their scores."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from django.db import models

from clustering.timeline import Diarization
from clustering.version import __version__
from diarize_web.jobs.models import Job, JobQuerySet
from diarize_web.recordings.models import Recording, Reference
from diarize_web.recordings.turns import decode_turns, encode_turns
from diarize_web.runs.configurations import Configuration
from diarize_web.teams.models import User


class RunQuerySet(JobQuerySet["Run"]):
    def visible_to(self, user: User) -> RunQuerySet:
        return self.filter(recording__in=Recording.objects.visible_to(user))

    def brief(self) -> RunQuerySet:
        """Without the large columns, for lists."""
        return self.defer("turns", "details")


class Run(Job):
    """One method's labels for one recording. They never change once it has finished."""

    work = "diarize_web.runs.work.diarize"

    method = models.CharField(max_length=32)
    name = models.CharField(max_length=200, blank=True, help_text="What an imported run is called.")
    options = models.JSONField(default=dict)
    segments = models.ForeignKey(
        Reference, models.SET_NULL, null=True, related_name="+", help_text="Whose segments it was given."
    )
    changed_options = models.CharField(max_length=1000, default="{}", help_text="Those unlike the defaults, as JSON.")
    channels = models.CharField(max_length=200, blank=True, help_text="Those it heard, such as 1,3. Empty means all.")
    on_reference_segments = models.BooleanField(default=False)
    with_reference_count = models.BooleanField(default=False, help_text="It was told how many the reference names.")
    reference_replaced = models.BooleanField(default=False, help_text="Today's would give it other segments or count.")
    in_sweep = models.BooleanField(default=False, help_text="One of several values that were tried.")
    turns = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    details = models.JSONField(default=dict)
    speaker_count = models.PositiveIntegerField(null=True)
    version = models.CharField(max_length=32, blank=True)

    objects = RunQuerySet.as_manager()  # type: ignore[misc]  # the plugin takes it for an instance's

    class Meta:
        ordering = ["created_at"]
        # A project's results are found from this alone, without reading rows that are large with turns.
        indexes = [models.Index(fields=["recording", "state", *Configuration._fields, "created_at", "id"])]

    @cached_property
    def diarization(self) -> Diarization:
        return replace(decode_turns(self.turns), notes=self.notes, details=self.details)

    @property
    def configuration(self) -> Configuration:
        return Configuration(*(getattr(self, name) for name in Configuration._fields))

    @property
    def title(self) -> str:
        return self.configuration.title


def stored_labels(labels: Diarization) -> dict[str, Any]:
    """The fields of a run that has finished with these labels."""
    return {
        "turns": encode_turns(labels),
        "notes": list(labels.notes),
        "details": dict(labels.details),
        "speaker_count": len(labels.speakers),
        "version": __version__,
    }


class Score(models.Model):
    """A run's scores against one reference, kept so that lists need not load any turns."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="scores")
    reference = models.ForeignKey(Reference, models.CASCADE, related_name="+")
    collar_ms = models.PositiveIntegerField()
    skip_overlap = models.BooleanField(default=False)
    found_speakers = models.PositiveIntegerField(default=0)

    # The fields of `Scores`, as columns so that the database can total them.
    speech_ms = models.BigIntegerField()
    missed_ms = models.BigIntegerField()
    false_alarm_ms = models.BigIntegerField()
    confusion_ms = models.BigIntegerField()
    speakers = models.IntegerField()
    jaccard_error_sum = models.FloatField()
    turns = models.IntegerField()
    agreeing_turns = models.IntegerField()
    clusters = models.IntegerField()
    homogeneity_sum = models.FloatField()
    alone_ms = models.BigIntegerField()
    cluster_purity_ms = models.FloatField()
    speaker_purity_ms = models.FloatField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "reference", "collar_ms", "skip_overlap"], name="scored_once")
        ]

    def __str__(self) -> str:
        return f"Scores of run {self.run_id}"
