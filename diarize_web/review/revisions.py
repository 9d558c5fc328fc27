"""Saving corrections. A save never overwrites another, and is never lost."""

from __future__ import annotations

import uuid
from collections import Counter
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from clustering.timeline import Diarization
from diarize_web.jobs.models import State
from diarize_web.recordings.models import Recording
from diarize_web.recordings.turns import encode_turns
from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.review import voices
from diarize_web.review.changes import Change, difference
from diarize_web.review.deltas import delta
from diarize_web.review.labels import Labels, find_labels, open_pass
from diarize_web.review.merge import merge
from diarize_web.review.models import BlindPass, Review, ReviewState, Revision, RevisionKind
from diarize_web.review.signals import revision_saved
from diarize_web.review.validation import checked_turns
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Role, User

SITTING_GAP = timedelta(minutes=30)
BEFORE_THE_PASS = "Labels seen before the pass"


class Collision(Conflict):
    """The save's base was not the head. Its work is in the history as `kept`, and `settled` once it has been used."""

    code = "collision"

    def __init__(self, head: Revision | None, kept: Revision) -> None:
        cause = f"{head.author} has saved revision {head.number}" if head else "There is no revision yet"
        cause += ", so this save's base is not the latest"
        if kept.origin == BEFORE_THE_PASS:
            cause = "You have been asked to label this recording blind, so open it again to begin"
        super().__init__(
            f"{cause}. Nothing was overwritten, and your work is kept.",
            head=head and revision_json(head),
            kept=revision_json(kept),
            settled=is_settled(kept),
        )


def revision_json(revision: Revision) -> dict[str, Any]:
    return {
        "id": revision.id,
        "number": revision.number,
        "kind": revision.kind,
        "parent": revision.parent_id,
        "author": revision.author.username,
        "created_at": revision.created_at,
        "started_from": revision.origin or None,
        "note": revision.note,
        "summary": revision.summary,
    }


def save_revision(
    user: User,
    recording: Recording,
    diarization: Diarization,
    base: UUID | None,
    key: str = "",
    started_from: str | UUID | None = None,
    position_ms: int | None = None,
    note: str = "",
) -> Revision:
    """Add a revision after `base`, or raise `Collision`. In a blind pass, the head is that pass's own.

    Repeating a save with the same `key` gives the first one's answer again.
    """
    require_role(user, recording.project, Role.REVIEWER)
    diarization = checked_turns(diarization, recording.duration_ms)
    with transaction.atomic():
        review = Review.locked(recording)
        blind_pass = open_pass(user, recording)
        line = blind_pass or review
        mine = Revision.objects.visible_to(user).filter(recording=recording)
        parent = mine.filter(id=base).first() if base else None
        earlier_tries = list(mine.filter(author=user, key=key, parent=parent)) if key else []
        rows = encode_turns(diarization)  # with the confidences, which labels are not compared by
        revision = next((tried for tried in earlier_tries if encode_turns(tried.diarization) == rows), None)
        if revision is None:
            is_outside = blind_pass and not parent and (base or _began_outside(blind_pass, started_from))
            kind = (
                RevisionKind.KEPT
                if base != line.head_id or is_outside
                else RevisionKind.BLIND
                if blind_pass
                else RevisionKind.EDIT
            )
            revision = Revision(recording=recording, author=user, kind=kind, blind_pass=blind_pass, parent=parent)
            revision.key, revision.note = key, note
            revision.position_ms = position_ms and min(position_ms, recording.duration_ms)
            if is_outside:  # from an editor that was opened before the pass was asked for
                revision.origin = BEFORE_THE_PASS
            else:
                _set_origin(revision, diarization, started_from)
            revision.sitting = _sitting_of(revision, earlier_tries)
            _store(revision, diarization)
            if kind != RevisionKind.KEPT:
                _advance(line, revision)
    if revision.kind == RevisionKind.KEPT:
        raise Collision(line.head, revision)
    return revision


def restore_revision(user: User, revision: Revision, base: UUID | None) -> Revision:
    """Save an earlier revision's turns again, as the latest."""
    note = f"Restored {revision.title[0].lower()}{revision.title[1:]}"
    return _save_derived(user, revision, revision.diarization, base, note, started_from=revision.id)


def combine_revision(user: User, kept: Revision, base: UUID | None) -> tuple[Revision, list[Change]]:
    """Make the changes of work kept from a collision to the latest revision. Also returns those that clashed."""
    require_role(user, kept.recording.project, Role.REVIEWER)
    if kept.kind != RevisionKind.KEPT:
        raise Invalid("Only work that was kept from a collision can be combined. Restore this revision instead.")
    if is_settled(kept):
        raise Conflict("This work has already been combined or restored.")
    if kept.origin and previous_labels(kept).source is None:
        raise Conflict("What this work started from is gone, so its changes cannot be told. Restore it instead.")
    theirs = find_labels(user, kept.recording, "head")
    if kept.parent is None and theirs.revision and theirs.revision.origin_run_id != kept.origin_run_id:
        raise Conflict("The two started from different labels, so they cannot be combined. Choose one of them.")
    merged, clashes = merge(previous_labels(kept).diarization, theirs.diarization, kept.diarization)
    return _save_derived(user, kept, merged, base, f"Combined with kept work by {kept.author}"), clashes


def is_settled(kept: Revision) -> bool:
    """Whether this work, or a later save of it, has been combined or restored."""
    revisions = kept.recording.revisions
    saves = revisions.filter(sitting=kept.sitting, created_at__gte=kept.created_at).values_list("id", flat=True)
    return revisions.filter(key__in=map(_made_from, saves)).exists()


def _made_from(source_id: UUID) -> str:
    """The key of a revision that is another one restored or combined."""
    return f"from {source_id}"


def previous_labels(revision: Revision) -> Labels:
    """What a revision's changes were made to."""
    return Labels(revision.parent or revision.origin_run)


def require_head(line: Review | BlindPass, seen: UUID | None) -> None:
    if line.head_id != seen:
        cause = f"{line.head.author} has saved revision {line.head.number}" if line.head else "There is no revision"
        raise Conflict(f"{cause}, which is not the one that you saw. Look at the latest labels first.")


@transaction.atomic
def _save_derived(
    user: User, source: Revision, turns: Diarization, base: UUID | None, note: str, started_from: UUID | None = None
) -> Revision:
    """These turns can be made again from the history, so a stale base keeps no copy of them."""
    recording = source.recording
    require_role(user, recording.project, Role.REVIEWER)
    review = Review.locked(recording)
    require_head(open_pass(user, recording) or review, base)
    return save_revision(user, recording, turns, base, _made_from(source.id), started_from, note=note)


def _began_outside(blind_pass: BlindPass, started_from: str | UUID | None) -> bool:
    """Whether a save names labels that its pass was not given."""
    recording = blind_pass.recording
    others = [
        *recording.runs.values_list("id", flat=True),
        *recording.revisions.exclude(blind_pass=blind_pass).values_list("id", flat=True),
    ]
    return str(started_from) in ("reference", *(str(one) for one in others if one != blind_pass.start_id))


def _set_origin(revision: Revision, diarization: Diarization, started_from: str | UUID | None) -> None:
    origin = Labels(revision.parent)
    if revision.blind_pass:
        origin = Labels(revision.parent or revision.blind_pass.start)
    elif not revision.parent:
        origin = _likeliest_run(revision.recording, diarization)
    if started_from and not revision.blind_pass:
        try:
            origin = find_labels(revision.author, revision.recording, started_from)
        except NotFound:  # deleted while it was being corrected, which is no reason to lose the work
            revision.origin = "A deleted run"
            return
    if origin.revision:
        revision.origin, revision.origin_run_id = origin.revision.origin, origin.revision.origin_run_id
    elif origin.source:
        revision.origin, revision.origin_run = origin.title, origin.run


def _likeliest_run(recording: Recording, diarization: Diarization) -> Labels:
    """A script need not say what it corrected: turns that are left as they were tell."""
    spans = {(turn.start_ms, turn.end_ms) for turn in diarization}
    shared = Counter(
        run
        for run in recording.runs.filter(state=State.FINISHED)
        for turn in run.diarization
        if (turn.start_ms, turn.end_ms) in spans
    )
    return Labels(max(shared, key=shared.__getitem__, default=None))


def _store(revision: Revision, diarization: Diarization) -> None:
    parent = revision.parent
    snapshot = parent and (parent.snapshot or parent)
    if snapshot and (rows := delta(snapshot.added, diarization)):
        revision.snapshot, (revision.added, revision.removed) = snapshot, rows
    else:
        revision.added, revision.removed = encode_turns(diarization), []

    renamed, changes = difference(previous_labels(revision).diarization, diarization)
    revision.renamed = list(renamed.items())
    revision.counts = Counter(change.kind for change in changes)
    revision.speaker_count = len(diarization.speakers)
    revision.number = parent.number + 1 if parent else 1
    revision.save()


def _sitting_of(revision: Revision, earlier_tries: list[Revision]) -> UUID:
    """Editing goes on after a collision, and each piece of kept work takes the place of the one before."""
    if earlier_tries and revision.kind == earlier_tries[0].kind == RevisionKind.KEPT:
        return earlier_tries[0].sitting
    return revision.parent.sitting if revision.parent and _continues(revision.parent, revision) else uuid.uuid4()


def _continues(parent: Revision, revision: Revision) -> bool:
    return (
        (parent.author_id, parent.kind, parent.origin) == (revision.author_id, revision.kind, revision.origin)
        and timezone.now() - parent.created_at < SITTING_GAP
        and not (parent.note or revision.note or parent.decisions.exists())
    )


def _leaves_as_approved(review: Review, revision: Revision) -> bool:
    """Confirming a doubtful turn, or undoing every edit since the approval, calls for no new one."""
    return (
        review.approval_stands and review.approved is not None and review.approved.diarization == revision.diarization
    )


def _advance(line: Review | BlindPass, revision: Revision) -> None:
    if isinstance(line, Review):
        is_as_approved = _leaves_as_approved(line, revision)
        line.state = ReviewState.APPROVED if is_as_approved and not line.newer_words else ReviewState.IN_REVIEW
        line.approved = revision if is_as_approved else line.approved
    line.head = revision
    line.save()
    if revision.kind == RevisionKind.EDIT:
        voices.follow_revision(revision)
        revision_saved.send(Revision, recording=revision.recording)
