"""A second reviewer's labels, made without sight of the first one's.

While a pass is open, `Recording.objects.visible_to` leaves its recording out for its reviewer. Until it is compared,
`Revision.objects.visible_to` leaves its revisions out for everyone else. Nothing else needs to know of it.
"""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.dispatch import receiver

from diarize_web.recordings.access import require_audio, require_reviewer
from diarize_web.recordings.deletion import audio_deleted
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.review.assignment import reviewers_of
from diarize_web.review.comparison import Compared, compare_sources
from diarize_web.review.labels import Labels, find_labels, open_pass
from diarize_web.review.models import BlindPass, PassState, Review, RevisionKind
from diarize_web.teams.access import require_role, role_to_remove
from diarize_web.teams.models import Project, Role, User
from diarize_web.teams.projects import hold_members, reviewer_left

ASKED_AGAIN = "Its reviewer could see the other labels after an earlier pass was cancelled."
MADE_BOTH = "Its reviewer had a hand in the other labels too."


def possible_reviewers(user: User, recording: Recording) -> QuerySet[User]:
    """Those who have had no part in its labels. Whoever asks is looking at them, so they are not one."""
    if not recording.has_audio:
        return User.objects.none()
    involved = {user.pk, Review.of(recording).assignee_id, *recording.hidden_from.values_list("pk", flat=True)}
    for work in (recording.revisions, recording.decisions, recording.comments):
        involved.update(work.order_by().values_list("author", flat=True).distinct())
    return reviewers_of(recording.project).exclude(pk__in=[pk for pk in involved if pk])


@transaction.atomic
def ask_blind_pass(user: User, recording: Recording, reviewer: User, start: str | UUID | None = None) -> BlindPass:
    """`start` is the run to correct. Without one, the reviewer gets an empty timeline."""
    require_reviewer(user, recording)
    require_audio(recording)
    hold_members(recording.project)
    Review.locked(recording)
    if reviewer not in possible_reviewers(user, recording):
        raise Conflict(
            f"{reviewer} cannot label this recording blind. It takes a reviewer other than you and its assignee, "
            "who has not labelled it, judged it or commented on it."
        )
    run = find_labels(user, recording, start).run if start else None
    if start and (run is None or run.on_reference_segments):
        raise Invalid("A blind pass starts from nothing, or from a run that was not given the reference's segments.")
    recording.hidden_from.add(reviewer)
    caveat = ASKED_AGAIN if recording.blind_passes.filter(reviewer=reviewer).exists() else ""
    return recording.blind_passes.create(reviewer=reviewer, asked_by=user, start=run, caveat=caveat)


@transaction.atomic
def finish_blind_pass(user: User, recording: Recording) -> BlindPass:
    require_role(user, recording.project, Role.REVIEWER)
    review = Review.locked(recording)
    blind_pass = open_pass(user, recording)
    if blind_pass is None:
        raise Conflict("You are not labelling this recording blind.")
    if blind_pass.head is None:
        raise Conflict("Your pass has no labels yet. Save some first, or give the pass up.")
    _close(blind_pass, PassState.FINISHED)
    if review.head:
        compare_waiting_passes(review)
        blind_pass.refresh_from_db()
    return blind_pass


def compare_waiting_passes(review: Review) -> None:
    """Fix for good what finished passes are compared with, and only then let others see them."""
    recording = review.recording
    for blind_pass in recording.blind_passes.filter(state=PassState.FINISHED, sealed=True):
        if review.head:
            blind_pass.first = review.head
            made_both = recording.revisions.filter(kind=RevisionKind.EDIT, author=blind_pass.reviewer).exists()
        elif reference := recording.reference:
            blind_pass.first_reference = reference
            made_both = recording.references.filter(added_by=blind_pass.reviewer).exists()
        else:
            raise Conflict("There is nothing to compare it with yet. Correct the labels, or add a reference.")
        blind_pass.caveat = blind_pass.caveat or (MADE_BOTH if made_both else "")
        blind_pass.sealed = False
        blind_pass.save()


@transaction.atomic
def compare_now(user: User, recording: Recording) -> None:
    """For passes that finished first: take the latest revision, or else the reference, before any decision."""
    require_reviewer(user, recording)
    compare_waiting_passes(Review.locked(recording))


def role_to_cancel(user: User, blind_pass: BlindPass) -> Role:
    """A pass is its reviewer's own, and that of whoever asked for it."""
    return role_to_remove(user, user.pk if user.pk == blind_pass.reviewer_id else blind_pass.asked_by_id)


@transaction.atomic
def cancel_blind_pass(user: User, blind_pass: BlindPass) -> None:
    """What was saved stays in the history."""
    require_role(user, blind_pass.recording.project, role_to_cancel(user, blind_pass))
    Review.locked(blind_pass.recording)
    blind_pass.refresh_from_db()
    if blind_pass.state != PassState.OPEN:
        raise Conflict(f"This pass is already {blind_pass.state}.")
    _close(blind_pass, PassState.CANCELLED)


def blind_passes(user: User, recording: Recording) -> QuerySet[BlindPass]:
    return _visible_to(user).filter(recording=recording)


def compared_passes(user: User, recording: Recording) -> QuerySet[BlindPass]:
    """The finished ones whose labels may be shown."""
    return blind_passes(user, recording).filter(state=PassState.FINISHED, sealed=False)


def get_blind_pass(user: User, pass_id: UUID) -> BlindPass:
    blind_pass = _visible_to(user).filter(id=pass_id).first()
    if blind_pass is None:
        raise NotFound("There is no such blind pass.")
    return blind_pass


def agreement_of(blind_pass: BlindPass) -> Compared | None:
    """Always the same, since neither side can change. None until it is compared, or if that reference was removed."""
    first = blind_pass.first or blind_pass.first_reference
    return compare_sources(Labels(first), Labels(blind_pass.head)) if first else None


def pass_json(blind_pass: BlindPass) -> dict[str, Any]:
    compared = agreement_of(blind_pass)
    return {
        "id": blind_pass.id,
        "reviewer": blind_pass.reviewer.username,
        "state": blind_pass.state,
        "started_from": blind_pass.start and blind_pass.start.title,
        "created_at": blind_pass.created_at,
        "revision": None if blind_pass.sealed else blind_pass.head_id,
        "compared_with": compared and compared.first.title,
        "agreement": compared and compared.agreement,
        "same_start": compared and compared.same_start,
        "caveat": blind_pass.caveat or None,
    }


@receiver(reviewer_left)
def _cancel_their_passes(project: Project, member: User, **_: Any) -> None:
    for blind_pass in BlindPass.objects.filter(recording__project=project, reviewer=member, state=PassState.OPEN):
        _close(blind_pass, PassState.CANCELLED)


@receiver(audio_deleted)
def _cancel_unhearable_passes(recording: Recording, **_: Any) -> None:
    for blind_pass in recording.blind_passes.filter(state=PassState.OPEN):
        _close(blind_pass, PassState.CANCELLED)


def _visible_to(user: User) -> QuerySet[BlindPass]:
    own = Q(reviewer=user, recording__in=Recording.objects.audible_to(user))
    return BlindPass.objects.filter(own | Q(recording__in=Recording.objects.visible_to(user)))


def _close(blind_pass: BlindPass, state: PassState) -> None:
    blind_pass.state, blind_pass.sealed = state, state == PassState.FINISHED
    blind_pass.save(update_fields=["state", "sealed"])
    blind_pass.recording.hidden_from.remove(blind_pass.reviewer)
