"""Revisions, where each recording's review stands, comments, blind passes, and the people known by their voices."""

from __future__ import annotations

import uuid
from functools import cached_property

from django.db import models
from django.db.models import Q

from clustering.timeline import Diarization
from diarize_web.folding import FoldedField
from diarize_web.jobs.models import Job
from diarize_web.recordings.models import Recording, Reference
from diarize_web.review.changes import describe
from diarize_web.review.deltas import apply_delta
from diarize_web.runs.models import Run
from diarize_web.teams.models import Project, User

# Revisions and passes are only ever deleted with their recording, and this spares Django from loading them first.
WITH_RECORDING = models.DO_NOTHING


class PassState(models.TextChoices):
    OPEN = "open"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class BlindPass(models.Model):
    """While it is open, its reviewer is in the recording's `hidden_from`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="blind_passes")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    asked_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    start = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+", help_text="Null: an empty timeline.")
    state = models.CharField(max_length=16, choices=PassState, default=PassState.OPEN)
    head = models.ForeignKey("Revision", WITH_RECORDING, null=True, related_name="+")
    first = models.ForeignKey(
        "Revision", WITH_RECORDING, null=True, related_name="+", help_text="The revision that it is compared with."
    )
    first_reference = models.ForeignKey(Reference, models.SET_NULL, null=True, related_name="+")  # in place of `first`
    sealed = models.BooleanField(default=True, help_text="Only its reviewer sees it until it is compared or cancelled.")
    caveat = models.TextField(blank=True, help_text="Why the two were not made without sight of each other.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Blind pass by {self.reviewer}"


class RevisionKind(models.TextChoices):
    EDIT = "edit"
    KEPT = "kept"  # saved from a stale base
    BLIND = "blind"


class RevisionQuerySet(models.QuerySet["Revision"]):
    def visible_to(self, user: User) -> RevisionQuerySet:
        sealed = Q(blind_pass__sealed=True)
        return self.filter(
            (~sealed & Q(recording__in=Recording.objects.visible_to(user)))
            | (sealed & Q(blind_pass__reviewer=user, recording__in=Recording.objects.audible_to(user)))
        )

    def brief(self) -> RevisionQuerySet:
        """Without the turns, for lists."""
        return self.defer("added", "removed").select_related("author")


class Revision(models.Model):
    """One save. Never changed."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="revisions")
    kind = models.CharField(max_length=8, choices=RevisionKind)
    blind_pass = models.ForeignKey(BlindPass, WITH_RECORDING, null=True, related_name="revisions")
    parent = models.ForeignKey("self", WITH_RECORDING, null=True, related_name="+")
    number = models.PositiveIntegerField(help_text="One more than its parent's.")
    sitting = models.UUIDField(db_index=True, help_text="Shared by the saves that one person made in one go.")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    key = models.CharField(max_length=100, blank=True, help_text="The client's name for this save, for retries.")
    position_ms = models.PositiveIntegerField(null=True, help_text="Where the playhead was.")

    snapshot = models.ForeignKey(
        "self", WITH_RECORDING, null=True, related_name="+", help_text="Null if `added` holds every turn."
    )
    added = models.JSONField()
    removed = models.JSONField()
    speaker_count = models.PositiveIntegerField()

    origin = models.CharField(max_length=255, blank=True, help_text="The title of what the work started from.")
    origin_run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    note = models.CharField(max_length=300, blank=True)
    renamed = models.JSONField(help_text="Pairs of an old and a new name.")
    counts = models.JSONField(help_text="How many changes there were of each kind.")

    objects = RevisionQuerySet.as_manager()

    class Meta:
        ordering = ["-created_at", "-number"]
        indexes = [models.Index(fields=["recording", "key"])]
        constraints = [
            models.UniqueConstraint(fields=["recording", "number"], condition=Q(kind="edit"), name="edits_never_fork")
        ]

    def __str__(self) -> str:
        return self.title

    @cached_property
    def diarization(self) -> Diarization:
        return apply_delta(self.snapshot.added if self.snapshot else [], self.added, self.removed)

    @property
    def title(self) -> str:
        what = {"edit": f"Revision {self.number}", "kept": "Kept work", "blind": "Blind pass"}[self.kind]
        return f"{what} by {self.author}"

    @property
    def summary(self) -> str:
        return describe(dict(self.renamed), self.counts)


class ReviewState(models.TextChoices):
    TO_REVIEW = "to_review", "To review"
    IN_REVIEW = "in_review", "In review"
    APPROVED = "approved"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"


class Review(models.Model):
    """Where a recording's review stands. Every change to it, and every save, first locks this row."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="review")
    head = models.ForeignKey(Revision, WITH_RECORDING, null=True, related_name="+", help_text="The latest revision.")
    approved = models.ForeignKey(Revision, WITH_RECORDING, null=True, related_name="+")
    state = models.CharField(max_length=20, choices=ReviewState, blank=True)
    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    approver = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", help_text="Who last assigned it or decided on it."
    )
    approved_words = models.PositiveIntegerField(
        null=True, help_text="The transcript's version, if it was approved too."
    )
    newer_words = models.BooleanField(default=False, help_text="The transcript has changed since the approval.")

    def __str__(self) -> str:
        return f"Review of {self.recording}"

    @classmethod
    def of(cls, recording: Recording) -> Review:
        return cls.objects.filter(recording=recording).first() or cls(recording=recording)

    @classmethod
    def locked(cls, recording: Recording) -> Review:
        return cls.objects.select_for_update().get_or_create(recording=recording)[0]

    @property
    def has_newer_edits(self) -> bool:
        return self.approved_id is not None and (self.approved_id != self.head_id or self.newer_words)

    @property
    def approval_stands(self) -> bool:
        """It is approved, or would be again if the newer edits were undone."""
        return self.state == ReviewState.APPROVED or (self.state == ReviewState.IN_REVIEW and self.has_newer_edits)


class Decision(models.Model):
    """An approval, or a request for changes."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="decisions")
    revision = models.ForeignKey(Revision, WITH_RECORDING, null=True, related_name="decisions")
    words = models.PositiveIntegerField(null=True, help_text="The approved words' version, or 0 for newer words.")
    verdict = models.CharField(max_length=20, choices=ReviewState)
    note = models.TextField(blank=True)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"{self.get_verdict_display()} by {self.author}"


class Comment(models.Model):
    """Pinned to a moment or a span. A reply shares its thread's place."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="comments")
    reply_to = models.ForeignKey("self", models.CASCADE, null=True, related_name="replies")
    start_ms = models.PositiveIntegerField()
    end_ms = models.PositiveIntegerField(null=True)
    text = models.TextField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    resolved_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["start_ms", "created_at"]

    def __str__(self) -> str:
        return f"Comment by {self.author}"

    @property
    def sole_author_id(self) -> int | None:
        """None once someone else has replied, since deleting it would take their words too."""
        shared = self.reply_to_id is None and any(reply.author_id != self.author_id for reply in self.replies.all())
        return None if shared else self.author_id

    @property
    def anchor(self) -> str:
        """After a page's address, opens it at this comment."""
        return f"?t={self.start_ms / 1000}#comment-{self.id}"


class Person(models.Model):
    """A name that a reviewer gave to a speaker, in a project that remembers voices."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="people")
    name = models.TextField()
    folded_name = FoldedField("name")

    class Meta:
        ordering = ["folded_name", "id"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_person_a_name")]

    def __str__(self) -> str:
        return self.name


class VoicePrint(models.Model):
    """One speaker's voice in one recording. It has no person while the speaker has no name."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="voice_prints")
    speaker = models.TextField(help_text="Whose it is in the latest labels.")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="voice_prints")
    turns = models.JSONField(help_text="The speech that it was taken from.")
    vector = models.BinaryField(help_text="float32. Empty if that speech was not enough.")
    model = models.CharField(max_length=64, blank=True, help_text="The voice network's SHA-256, if it is known.")
    declined = models.ManyToManyField(Person, related_name="+", help_text="Whom a reviewer said that it is not.")

    def __str__(self) -> str:
        return f"Voice print of {self.speaker}"


class VoiceJob(Job):
    """Taking the voice prints of a recording's speakers."""

    work = "diarize_web.review.voices.take_prints"
