"""Giving a recording reference labels. Every change adds a newer reference."""

import codecs
from collections.abc import Collection
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from clustering.formats import ENCODINGS, covered_part
from clustering.timeline import Diarization, Span, without
from diarize_web.recordings.label_files import Files, each_of, name_of, read_for, region_for
from diarize_web.recordings.models import Recording, Reference
from diarize_web.recordings.names import tidy_name
from diarize_web.recordings.storage import store
from diarize_web.recordings.touching import touch
from diarize_web.recordings.turns import encode_turns
from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Role, User

# What is scored: everything, the first turn to the last, all but a long unlabelled start or end, or a UEM's regions.
SCOPES = ("whole", "labelled", "auto", "uem")
EARLIER_OFFERED = 50
CARRIED = ("name", "turns", "unscored", "scope", "uem", "tiers", "encoding", "notes")  # into a changed copy

reference_removed = Signal()  # with `recording`


def add_reference(
    user: User,
    recording: Recording,
    file: Files,
    tiers: Collection[str] | None = None,
    scope: str | None = None,
    uem: Files | None = None,
    encoding: str | None = None,
) -> Reference:
    """From a label file, or one for each track or part. Unless told otherwise, the last reference's UEM still holds."""
    require_role(user, recording.project, Role.REVIEWER)
    reference = _successor(recording, scope="auto", name=name_of(file))
    _read(reference, file, tiers, encoding)
    if uem:
        if scope not in (None, "auto", "uem"):
            raise Invalid("Give either a UEM file or a scope: each says what is scored.")
        reference.scope, reference.uem = "uem", region_for(recording, uem)
    elif scope:
        reference.scope = scope
    _set_region(reference)
    if reference.tiers or reference.encoding:  # kept, so that it can be read another way later
        # A plain File is copied, never moved from under the caller.
        reference.source = store(recording.id, "reference", File(each_of(file)[0]))
    return _save(user, reference)


def set_reference(user: User, recording: Recording, diarization: Diarization, name: str) -> Reference:
    """From labels that were made here, and so cover the whole recording. What was not to be scored still is not."""
    require_role(user, recording.project, Role.REVIEWER)
    reference = _successor(recording, scope="whole", name=tidy_name(name), turns=encode_turns(diarization))
    reference.unscored = recording.references.values_list("unscored", flat=True).first() or []
    return _save(user, reference)


def get_reference(recording: Recording) -> Reference:
    if (reference := recording.reference) is None:
        raise NotFound("This recording has no reference.")
    return reference


def rescope_reference(user: User, recording: Recording, scope: str) -> Reference:
    require_role(user, recording.project, Role.REVIEWER)
    return _change(user, get_reference(recording), scope=scope)


def apply_uem(user: User, recording: Recording, uem: Files) -> Reference:
    require_role(user, recording.project, Role.REVIEWER)
    spans = [list(span) for span in region_for(recording, uem)]
    return _change(user, get_reference(recording), scope="uem", uem=spans)


def earlier_references(recording: Recording) -> QuerySet[Reference]:
    """Those that were replaced, newest first."""
    return recording.references.defer("turns").select_related("added_by")[1 : 1 + EARLIER_OFFERED]


def restore_reference(user: User, recording: Recording, reference_id: UUID) -> Reference:
    require_role(user, recording.project, Role.REVIEWER)
    old = recording.references.filter(id=reference_id).first()
    if old is None:
        raise NotFound("There is no such reference.")
    return _save(user, _copy(old))


def choose_tiers(user: User, recording: Recording, names: Collection[str]) -> Reference:
    """Read the reference's ELAN or Praat file again, with these tiers as the speakers. The scope or UEM stays."""
    require_role(user, recording.project, Role.REVIEWER)
    old = get_reference(recording)
    if not old.tiers:
        raise Conflict("The reference has no tiers to choose from. Upload its ELAN or Praat file again.")
    if not names:
        raise Invalid("Choose at least one tier.")
    return _save(user, _read_again(old, names, old.encoding))


def choose_encoding(user: User, recording: Recording, encoding: str) -> Reference:
    """Read the reference's file again, in another code page."""
    require_role(user, recording.project, Role.REVIEWER)
    old = get_reference(recording)
    if not old.encoding:
        raise Conflict("The reference has no code page to choose. It is Unicode, or it was joined from several files.")
    reread = _read_again(old, None, encoding)  # the names of the tiers may change with it, but not their order
    taken = [tier["name"] for tier, before in zip(reread.tiers, old.tiers, strict=False) if before["taken"]]
    same_tiers = [tier["taken"] for tier in reread.tiers] == [tier["taken"] for tier in old.tiers]
    return _save(user, reread if same_tiers else _read_again(old, taken, encoding))


def remove_reference(user: User, recording: Recording) -> None:
    """The earlier ones go too, or the newest of them would count."""
    require_role(user, recording.project, Role.REVIEWER)
    sources = set(recording.references.exclude(source="").values_list("source", flat=True))
    recording.references.all().delete()
    reference_removed.send(Reference, recording=recording)
    touch([recording.id])
    for name in sources:
        default_storage.delete(name)


def _successor(recording: Recording, scope: str, **fields: Any) -> Reference:
    """A UEM is about the recording, so it outlasts the labels that it came with."""
    old_scope, uem = recording.references.values_list("scope", "uem").first() or (None, None)
    return Reference(recording=recording, scope="uem" if old_scope == "uem" else scope, uem=uem, **fields)


def _copy(old: Reference, **changes: Any) -> Reference:
    carried = {name: getattr(old, name) for name in CARRIED}
    return Reference(recording=old.recording, source=str(old.source), **carried | changes)


def _change(user: User, old: Reference, **changes: Any) -> Reference:
    if all(getattr(old, name) == value for name, value in changes.items()):
        return old
    return _save(user, _copy(old, **changes))


def _read_again(old: Reference, tiers: Collection[str] | None, encoding: str) -> Reference:
    if not old.source:
        raise Conflict("The reference's file was deleted with the audio. Upload it again.")
    reference = _copy(old)
    with default_storage.open(str(old.source)) as source:
        _read(reference, File(source, old.name), tiers, encoding)
    return reference


def _read(reference: Reference, files: Files, tiers: Collection[str] | None, encoding: str | None) -> None:
    labels, found, assumed_encoding = read_for(reference.recording, files, tiers, encoding)
    if not labels.turns:
        raise Invalid(f"{name_of(files)} holds no turns.")
    reference.turns, reference.notes = encode_turns(labels), list(labels.notes)
    reference.unscored = [list(span) for span in labels.unscored]
    reference.tiers = [asdict(tier) for tier in found]
    if assumed_encoding or (encoding and len(each_of(files)) == 1):
        reference.encoding = codecs.lookup(encoding or next(iter(ENCODINGS))).name


def _set_region(reference: Reference) -> None:
    labels, duration_ms = reference.diarization, reference.recording.duration_ms
    if reference.scope not in SCOPES:
        raise Invalid(f"The scope is one of {', '.join(SCOPES)}.")
    part: Span | None = None
    if reference.scope == "auto":
        part = covered_part(labels, duration_ms)
    elif reference.scope == "labelled" and labels.turns:
        part = labels.turns[0].start_ms, labels.end_ms
    reference.region = reference.uem if reference.scope == "uem" else part and [part]
    if reference.scope == "uem" and not reference.uem:
        raise Invalid("This reference has no UEM. Upload one with it.")
    if reference.unscored and not without(reference.scored_spans or [(0, duration_ms)], labels.unscored):
        raise Invalid(f"That leaves nothing to score: {reference.name} marks the rest as not to be scored.")


@transaction.atomic
def _save(user: User, reference: Reference) -> Reference:
    _set_region(reference)
    reference.added_by = user
    reference.save()
    return reference
