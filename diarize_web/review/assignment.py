"""Whose work a recording is, and everyone's queue.

It is its assignee's, who is always one of `reviewers_of` its project: whoever stops being one hands their work back.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.dispatch import receiver

from diarize_web.recordings.models import Recording
from diarize_web.recordings.touching import touch
from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.review.models import BlindPass, PassState, Review, ReviewState
from diarize_web.review.validation import clean_text
from diarize_web.teams.access import ROLES_AT_LEAST, require_role
from diarize_web.teams.models import Project, Role, User
from diarize_web.teams.projects import hold_members, reviewer_left


def reviewers_of(project: Project, least: Role = Role.REVIEWER) -> QuerySet[User]:
    members = User.objects.filter(memberships__project=project, memberships__role__in=ROLES_AT_LEAST[least])
    return members.filter(is_active=True).order_by("folded_name", "pk")


def reviewer_named(user: User, project: Project, username: str) -> User:
    require_role(user, project, Role.REVIEWER)
    reviewer = reviewers_of(project).filter(username=clean_text(username, required="Choose a reviewer.")).first()
    if reviewer is None:
        raise Invalid(f"This project has no reviewer or owner called {username!r}.")
    return reviewer


def assign_by_name(user: User, project: Project, recordings: Iterable[Recording], username: str | None) -> int:
    require_role(user, project, Role.REVIEWER)
    return assign(user, recordings, reviewer_named(user, project, username) if username else None)


@transaction.atomic
def assign(user: User, recordings: Iterable[Recording], assignee: User | None) -> int:
    """Put recordings in someone's queue or, with no assignee, take them out of it. No decision is undone.

    Returns how many are approved, and so reach the queue only if they are edited or sent back.
    """
    ids = {recording.id for recording in recordings}
    chosen = Recording.objects.visible_to(user).filter(id__in=ids)
    if chosen.count() < len(ids):
        raise NotFound("There is no such recording.")
    for project in Project.objects.filter(id__in=chosen.values("project")):
        hold_members(project)
        require_role(user, project, Role.REVIEWER)
        if assignee and assignee not in reviewers_of(project):
            raise Invalid(f"{assignee} is not a reviewer or an owner of {project}.")
    if assignee and (hidden := chosen.filter(hidden_from=assignee).first()):
        raise Conflict(f"{assignee} is labelling {hidden} blind, and cannot review it until that is finished.")

    Review.objects.bulk_create([Review(recording_id=one) for one in ids], ignore_conflicts=True)
    reviews = Review.objects.filter(recording__in=ids)
    touch(ids)
    if assignee:
        state = Case(When(state__in=["", ReviewState.IN_REVIEW], then=Value(ReviewState.TO_REVIEW)), default="state")
        reviews.exclude(assignee=assignee).update(assignee=assignee, approver=user, state=state)
    else:
        reviews.update(assignee=None)
        reviews.filter(state=ReviewState.TO_REVIEW).update(
            state=Case(
                When(head=None, then=Value("")),
                When(head=F("approved"), newer_words=False, then=Value(ReviewState.APPROVED)),
                default=Value(ReviewState.IN_REVIEW),
            )
        )
    return reviews.filter(state=ReviewState.APPROVED).count()


def returns_to(review: Review) -> User | None:
    """Who gets the labels if changes are requested: their assignee, or else their author, if still a reviewer."""
    if review.assignee or not review.head:
        return review.assignee
    return reviewers_of(review.recording.project).filter(pk=review.head.author_id).first()


@receiver(reviewer_left)
def _hand_back(project: Project, member: User, **_: Any) -> None:
    reviews = Review.objects.filter(recording__project=project)
    touch(reviews.filter(assignee=member).values_list("recording", flat=True))
    reviews.filter(assignee=member, state=ReviewState.IN_REVIEW).update(state=ReviewState.TO_REVIEW)
    reviews.filter(assignee=member).update(assignee=None)
    reviews.filter(approver=member).update(approver=reviewers_of(project, Role.OWNER).exclude(pk=member.pk).first())


@dataclass(frozen=True)
class Queue:
    assigned: QuerySet[Recording]
    blind_passes: QuerySet[BlindPass]
    to_assign: QuerySet[Recording]  # waiting with nobody, for whoever last assigned them and for the owners
    to_decide: QuerySet[Recording]  # in review with someone else, after this user assigned it or decided on it

    @property
    def length(self) -> int:
        """What cannot go on without this user."""
        return (self.assigned | self.to_assign).count() + self.blind_passes.count()


def queue_of(user: User) -> Queue:
    """Oldest first."""
    recordings = Recording.objects.visible_to(user).select_related("project").order_by("created_at", "id")
    passes = BlindPass.objects.filter(recording__in=Recording.objects.audible_to(user))
    waiting = Q(review__assignee=None, review__state__in=[ReviewState.TO_REVIEW, ReviewState.CHANGES_REQUESTED])
    owned = Q(project__in=user.memberships.filter(role=Role.OWNER).values("project"))
    return Queue(
        assigned=recordings.filter(review__assignee=user).exclude(review__state=ReviewState.APPROVED),
        blind_passes=passes.filter(reviewer=user, state=PassState.OPEN).select_related("recording__project"),
        to_assign=recordings.filter(waiting, owned | Q(review__approver=user)),
        to_decide=recordings.filter(review__approver=user, review__state=ReviewState.IN_REVIEW).exclude(
            review__assignee=user
        ),
    )
