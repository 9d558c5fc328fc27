"""People, their projects, and the keys that let them in."""

from __future__ import annotations

import uuid
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models, transaction

from diarize_web.folding import FoldedField


class Role(models.TextChoices):
    """Each role may do all that the ones below it may."""

    OWNER = "owner"
    REVIEWER = "reviewer"
    VIEWER = "viewer"


class User(AbstractUser):
    """`is_superuser` marks an administrator, who manages accounts but sees only their own projects."""

    folded_name = FoldedField("username")
    lock_changes = models.PositiveIntegerField(default=0, help_text="Each one ends every session and reset link.")

    def save(self, *args: Any, **kwargs: Any) -> None:
        is_new = self._state.adding
        with transaction.atomic():
            super().save(*args, **kwargs)
            if is_new:
                project = Project.objects.create(name=f"{self.username}'s recordings", personal_of=self)
                Membership.objects.create(project=project, user=self, role=Role.OWNER)

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + str(self.lock_changes or "")


class ProjectQuerySet(models.QuerySet["Project"]):
    def visible_to(self, user: User) -> ProjectQuerySet:
        return self.filter(memberships__user=user)


class Project(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=200)
    folded_name = FoldedField("name")
    personal_of = models.OneToOneField(User, models.CASCADE, null=True, blank=True, related_name="personal_project")
    default_methods = models.JSONField(default=list, blank=True, help_text="Empty means every method.")
    transcribes = models.BooleanField(default=True, help_text="Its upload page asks for a transcript by default.")
    remembers_voices = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["folded_name", "id"]

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_in_a_project")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"


class Invitation(models.Model):
    """A link that works once. The one without a project makes the first administrator."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=16, choices=Role, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return f"Invitation to {self.project}" if self.project else "Invitation to make the first account"


class ApiToken(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=200)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name
