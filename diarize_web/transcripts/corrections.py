"""Correcting words. A change names the words that it replaces, so only changes to the same words can clash."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from clustering.formats.coverage import fits
from clustering.transcription.spelling import MAX_WORD_LENGTH, printable, respell
from clustering.transcription.words import join_words
from diarize_web.recordings.access import require_reviewer
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict, Invalid, NotFound
from diarize_web.review.models import Review
from diarize_web.teams.models import User
from diarize_web.transcripts.models import Correction, CorrectionKind, Transcript
from diarize_web.transcripts.reading import get_transcript
from diarize_web.transcripts.rows import Change, Row, decode_words, encode_words, identity
from diarize_web.transcripts.storage import Clash, apply_changes

MOST_RESPELT = 2000  # words in one change that gives a text
SUMMARY_CHANGES, SUMMARY_WORDS = 3, 12
ABOUT = ("name", "from_file", "language", "notes", "details", "heard", "is_complete")  # of a whole set of words


class WordsCollision(Conflict):
    code = "collision"

    def __init__(self, kept: Correction, clashes: list[int]) -> None:
        super().__init__(
            "Some of these words have been changed since you saw them. Nothing was overwritten, and your work is kept.",
            kept=correction_json(kept),
            clashes=clashes,
        )


def correction_json(correction: Correction) -> dict[str, Any]:
    return {
        "id": correction.id,
        "kind": correction.kind,
        "version": correction.version,
        "author": correction.author and correction.author.username,
        "created_at": correction.created_at,
        "summary": correction.summary,
    }


def respelt(before: list[Row], text: str) -> Change:
    """The change that makes these words read as `text`, with their times kept."""
    if not 0 < len(before) <= MOST_RESPELT or len(text) > 50 * MOST_RESPELT:
        raise Invalid(f"A text takes the place of 1 to {MOST_RESPELT:,} words, and of no more than a few pages.")
    return before, encode_words(respell(decode_words(before), text))


def save_correction(user: User, recording: Recording, changes: Iterable[Change], key: str = "") -> Correction:
    """Make all the changes, or none and raise `WordsCollision`. Sending the same again changes nothing twice."""
    require_reviewer(user, recording)
    needed = [_without_unchanged(*change) for change in changes]
    for _, after in needed:
        _check(after, recording.duration_ms)
    stored = [list(change) for change in needed]
    with transaction.atomic():
        review, transcript = Review.locked(recording), get_transcript(user, recording)
        own = transcript.corrections.filter(author=user, key=key)
        made = own.filter(kind=CorrectionKind.EDIT)
        if repeated := next((one for one in (made if key else made[:1]) if one.changes == stored), None):
            return repeated
        correction = Correction(transcript=transcript, author=user, key=key, changes=stored, summary=_summary(needed))
        try:
            return record(review, correction)
        except Clash as clash:
            clashes = clash.changes
            kept = next((one for one in own.filter(kind=CorrectionKind.KEPT)[:20] if one.changes == stored), correction)
            if kept is correction:
                kept.kind, kept.version = CorrectionKind.KEPT, transcript.version
                kept.save()
    raise WordsCollision(kept, clashes)


@transaction.atomic
def undo_correction(user: User, correction: Correction) -> Correction:
    """Put back the words that it replaced, as a new correction."""
    recording = correction.transcript.recording
    require_reviewer(user, recording)
    if correction.kind == CorrectionKind.KEPT:
        raise Invalid("This change was never made, so there is nothing to undo.")
    review, transcript = Review.locked(recording), get_transcript(user, recording)
    key = f"undo {correction.id}"
    if repeated := transcript.corrections.filter(key=key).first():
        return repeated
    changes = [(after, before) for before, after in reversed(correction.changes)]
    undoing = Correction(transcript=transcript, kind=correction.kind, author=user, key=key, changes=changes)
    undoing.summary = f"Undid: {correction.summary}"
    if correction.earlier:
        undoing.earlier = set_about(transcript, correction.earlier)
    try:
        return record(review, undoing)
    except Clash:
        raise Conflict("These words have been changed again since. Undo the later changes first.") from None


def record(review: Review, correction: Correction) -> Correction:
    apply_changes(review, correction.transcript, correction.changes, by_hand=correction.kind == CorrectionKind.EDIT)
    correction.version = correction.transcript.version
    correction.save()
    return correction


def set_about(transcript: Transcript, about: dict[str, Any]) -> dict[str, Any]:
    """Returns what these fields were."""
    earlier = {name: getattr(transcript, name) for name in ABOUT}
    for name in ABOUT:
        setattr(transcript, name, about[name])
    return earlier


def corrections_of(user: User, recording: Recording) -> QuerySet[Correction]:
    """Newest first, without their words."""
    return get_transcript(user, recording).corrections.select_related("author").defer("changes", "earlier")


def get_correction(user: User, correction_id: UUID) -> Correction:
    visible = Correction.objects.filter(transcript__recording__in=Recording.objects.visible_to(user))
    correction = visible.filter(id=correction_id).first()
    if correction is None:
        raise NotFound("There is no such correction.")
    return correction


def passages_of(correction: Correction) -> list[tuple[int, str]]:
    """Where each of its changes begins, and what it did. Kept work did nothing, so it gives its whole text instead."""
    is_kept = correction.kind == CorrectionKind.KEPT
    return [
        ((after or before)[0][0], join_words(decode_words(after)) if is_kept else _described(before, after))
        for before, after in correction.changes
        if before or after
    ]


def corrected_spans(transcript: Transcript) -> list[tuple[int, int]]:
    """The turns in which people have changed or confirmed words, since a file last took the place of them all."""
    corrections = transcript.corrections
    since = corrections.filter(kind=CorrectionKind.FILE, key="").values_list("version", flat=True).first() or 0
    if corrections.filter(kind=CorrectionKind.FILE, version__gt=since).exists():  # that file was undone
        since = 0
    edits = corrections.filter(kind=CorrectionKind.EDIT, version__gt=since).values_list("changes", flat=True)
    rows = (row for changes in edits.iterator() for change in changes for side in change for row in side)
    return sorted({(min(row[0], row[5][0]), max(row[1], row[5][1])) for row in rows})


def _without_unchanged(before: list[Row], after: list[Row]) -> Change:
    same = set(map(repr, before)) & set(map(repr, after))
    return [row for row in before if repr(row) not in same], [row for row in after if repr(row) not in same]


def _check(rows: list[Row], duration_ms: int) -> None:
    for start_ms, end_ms, text, _, _, (origin_start_ms, origin_end_ms, _, _) in rows:
        if not 0 < len(text) <= MAX_WORD_LENGTH or printable(text) != text:
            raise Invalid(f"A word has 1 to {MAX_WORD_LENGTH} printable characters, and no space at either end.")
        if end_ms < start_ms or origin_end_ms < origin_start_ms or not fits(start_ms, duration_ms):
            raise Invalid(f"{text!r} is not at a time in this recording.")


def _summary(changes: Sequence[Change]) -> str:
    made = [change for change in changes if change[0] or change[1]]
    more = [f"and {len(made) - SUMMARY_CHANGES:,} more"] * (len(made) > SUMMARY_CHANGES)
    return "; ".join([*(_described(*change) for change in made[:SUMMARY_CHANGES]), *more]) or "Changed nothing"


def _described(before: list[Row], after: list[Row]) -> str:
    def quoted(rows: list[Row]) -> str:
        return f"“{join_words(decode_words(rows[:SUMMARY_WORDS]))}{'…' * (len(rows) > SUMMARY_WORDS)}”"

    if not (before and after):
        return f"Added {quoted(after)}" if after else f"Deleted {quoted(before)}"
    if [(row[2], row[4]) for row in before] != [(row[2], row[4]) for row in after]:
        return f"Changed {quoted(before)} to {quoted(after)}"
    if before[0][5] != after[0][5]:
        return f"Gave {quoted(after)} to {after[0][5][2] or 'its earlier speaker'}"
    return f"{'Confirmed' if list(map(identity, before)) == list(map(identity, after)) else 'Moved'} {quoted(after)}"
