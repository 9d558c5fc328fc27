"""Reading and changing a transcript's stored words. Who may do so is decided elsewhere."""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from clustering.transcription.words import MAX_WORDS, Word
from diarize_web.refusals import Invalid
from diarize_web.review.models import Review, ReviewState
from diarize_web.transcripts.models import MINUTE_MS, CorrectionKind, Minute, Transcript
from diarize_web.transcripts.rows import Change, Row, decode_words, identity
from diarize_web.transcripts.signals import transcript_changed

FEW_MINUTES = 500  # more than this are all read, since SQLite takes only so many parameters


class Clash(Exception):
    def __init__(self, changes: list[int]) -> None:
        self.changes = changes  # the indices of those whose words are no longer there


def rows_of(transcript: Transcript, approved: bool = False, minutes: range | None = None) -> list[Row]:
    found = transcript.minutes.all()
    if minutes is not None:
        found = found.filter(number__gte=minutes.start, number__lt=minutes.stop)
    if not approved:
        return [row for rows in found.values_list("words", flat=True) for row in rows]
    return [row for new, old in found.values_list("words", "approved") for row in (new if old is None else old)]


def words_of(transcript: Transcript, approved: bool = False, minutes: range | None = None) -> list[Word]:
    """The latest words, or the approved ones, by their starts."""
    return decode_words(rows_of(transcript, approved, minutes))


def apply_changes(review: Review, transcript: Transcript, changes: Sequence[Change], by_hand: bool = False) -> None:
    """Make all of them, one after another, or raise `Clash`. `review` is locked, and `transcript` was read since."""
    numbers = {row[0] // MINUTE_MS for before, after in changes for row in (*before, *after)}
    stored = transcript.minutes.all() if len(numbers) > FEW_MINUTES else transcript.minutes.filter(number__in=numbers)
    minutes = {minute.number: minute for minute in stored if minute.number in numbers}
    words = _changed((row for minute in minutes.values() for row in minute.words), changes)

    transcript.word_count += sum(len(after) - len(before) for before, after in changes)
    if transcript.word_count > MAX_WORDS:
        raise Invalid(f"A transcript can have {MAX_WORDS:,} words at most.")
    is_covered = transcript.is_approved and review.approved_id is not None
    says_more = False
    for number in numbers:
        minute = minutes.get(number) or Minute(transcript=transcript, number=number)
        earlier, minute.words = minute.words, words.get(number, [])
        says_more |= not _say_the_same(earlier, minute.words)
        if is_covered:
            approved = earlier if minute.approved is None else minute.approved
            minute.approved = None if _say_the_same(approved, minute.words) else approved
        minute.save()
    transcript.version += 1
    transcript.save()
    if says_more and (is_covered or (by_hand and review.approved_id)):
        set_newer_words(review, not is_covered or transcript.minutes.filter(approved__isnull=False).exists())
    transcript_changed.send(Transcript, recording=transcript.recording)


def approve_version(transcript: Transcript, version: int | None) -> bool:
    """Take the words as they were at `version` for the approved ones, or none. Returns whether the latest differ."""
    transcript.is_approved = version is not None
    transcript.save(update_fields=["is_approved"])
    transcript.minutes.filter(approved__isnull=False).update(approved=None)
    if version is None:
        return False
    since = (
        transcript.corrections.filter(version__gt=version)
        .exclude(kind=CorrectionKind.KEPT)
        .values_list("changes", flat=True)
    )
    undoing = [(after, before) for changes in since for before, after in reversed(changes)]
    words = _changed(rows_of(transcript), undoing)
    differing = [one for one in transcript.minutes.all() if not _say_the_same(words.get(one.number, []), one.words)]
    for minute in differing:
        minute.approved = words.get(minute.number, [])
        minute.save(update_fields=["approved"])
    return bool(differing)


def set_newer_words(review: Review, are_newer: bool) -> None:
    """Words that differ from the approved ones call for a new approval, until they are as they were."""
    stood = review.approval_stands
    review.newer_words = are_newer
    if stood:
        review.state = ReviewState.IN_REVIEW if review.has_newer_edits else ReviewState.APPROVED
    review.save()


def _changed(rows: Iterable[Row], changes: Sequence[Change]) -> dict[int, list[Row]]:
    present: dict[tuple, list[Row]] = {}
    for row in rows:
        present.setdefault(identity(row), []).append(row)
    clashes = []
    for index, (before, after) in enumerate(changes):
        if not all(present.get(identity(row)) and present[identity(row)].pop() for row in before):
            clashes.append(index)
        for row in after:
            present.setdefault(identity(row), []).append(row)
    if clashes:
        raise Clash(clashes)
    by_minute: dict[int, list[Row]] = {}
    for row in sorted((row for alike in present.values() for row in alike), key=itemgetter(0)):
        by_minute.setdefault(row[0] // MINUTE_MS, []).append(row)
    return by_minute


def _say_the_same(first: list[Row], second: list[Row]) -> bool:
    """Confirming a doubtful word changes nothing that was approved."""
    return sorted(repr((row[:3], row[4:])) for row in first) == sorted(repr((row[:3], row[4:])) for row in second)
