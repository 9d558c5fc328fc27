"""A three-way merge, moment by moment, of two reviewers' edits to the same labels."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from clustering.timeline import Diarization, Turn
from diarize_web.review.changes import Change, kind_of
from diarize_web.review.naming import Agreed, agree_on_names
from diarize_web.review.pieces import Speaking, pieces

Splits = set[tuple[int, str]]  # where one of a speaker's turns ends and their next begins


@dataclass(slots=True)
class Piece:
    start_ms: int
    end_ms: int
    base: Speaking
    theirs: Speaking
    mine: Speaking
    clashes: bool = False

    @property
    def my_change(self) -> set[str]:
        return self.base.keys() ^ self.mine.keys()

    @property
    def their_change(self) -> set[str]:
        return self.base.keys() ^ self.theirs.keys()

    @property
    def merged(self) -> dict[str, float | None]:
        """Who speaks, and with what confidence."""
        speaking = {name: turn.confidence for name, turn in self.theirs.items()}
        if self.clashes:
            return speaking
        for name in self.base.keys() - self.mine.keys():
            speaking.pop(name, None)
        for name, turn in self.mine.items():
            was = self.base.get(name)
            if was is None or (name in speaking and turn.confidence != was.confidence):
                speaking[name] = turn.confidence
        return speaking


def merge(base: Diarization, theirs: Diarization, mine: Diarization) -> tuple[Diarization, list[Change]]:
    """Their labels with my edits of `base`, and those of my edits that clash with theirs and are left out, whole."""
    agreed = agree_on_names(base, theirs, mine)
    labels = agreed.base, agreed.theirs, agreed.mine
    timeline = [Piece(start_ms, end_ms, was, their, my) for start_ms, end_ms, (was, their, my) in pieces(*labels)]
    for piece in timeline:
        piece.clashes = _disagree(piece) or not agreed.refused_merges.isdisjoint(piece.my_change)
    for one, following in pairwise(timeline):
        _mark_stranded(one, following)
        _mark_stranded(following, one)

    left_out = _refused_renames(agreed)
    base_splits, their_splits, my_splits = map(_splits, labels)
    resplit = (base_splits ^ my_splits) - (base_splits ^ their_splits)
    for edit in _my_edits(timeline):
        if any(piece.clashes for piece in edit):
            left_out.append(_as_change(edit, timeline))
            for piece in edit:
                piece.clashes = True
                resplit -= {(ms, name) for ms in (piece.start_ms, piece.end_ms) for name in piece.my_change}
    return Diarization(_turns(timeline, their_splits ^ resplit)), sorted(left_out)


def _disagree(piece: Piece) -> bool:
    """Both changed the same speaker; or taking both changes would make two voices of one, or silence of speech."""
    mine, theirs = piece.my_change, piece.their_change
    if not mine or not theirs or mine == theirs:
        return False
    return not mine.isdisjoint(theirs) or not piece.base or not piece.merged


def _mark_stranded(extension: Piece, turn: Piece) -> None:
    """One lengthened a turn at an end that the other took away, which would leave the new part on its own."""
    for name in turn.base.keys() - extension.base.keys():
        kept_by = name in turn.theirs, name in turn.mine
        if kept_by[0] != kept_by[1] and kept_by == (name in extension.theirs, name in extension.mine):
            (extension if name in turn.mine else turn).clashes = True


def _my_edits(timeline: list[Piece]) -> Iterator[list[Piece]]:
    """An edit goes on for as long as each piece changes a speaker whom the one before it changed."""
    edit: list[Piece] = []
    for piece in timeline:
        if edit and piece.my_change.isdisjoint(edit[-1].my_change):
            yield edit
            edit = []
        if piece.my_change:
            edit.append(piece)
    if edit:
        yield edit


def _as_change(edit: list[Piece], timeline: list[Piece]) -> Change:
    changed = {name for piece in edit for name in piece.my_change}
    before = {turn for piece in edit for turn in piece.base.values() if turn.speaker in changed}
    after = {turn for piece in edit for turn in piece.mine.values() if turn.speaker in changed}
    # The rest of a shortened or lengthened turn lies beside the edit. Without it, the turn would seem deleted or added.
    first = bisect_left(timeline, edit[0].start_ms, key=lambda piece: piece.start_ms)
    for piece in timeline[max(0, first - 1) : first + len(edit) + 1]:
        for name in changed & piece.base.keys() & piece.mine.keys():
            if piece.base[name] in before or piece.mine[name] in after:
                before.add(piece.base[name])
                after.add(piece.mine[name])
    kind = "reassigned" if len(changed) > 1 else kind_of(len(before), len(after))
    return Change.of(kind, sorted(before), sorted(after))


def _refused_renames(agreed: Agreed) -> list[Change]:
    """Each is told at the speaker's first turn."""
    first_turns = {turn.speaker: turn for turn in reversed(agreed.base.turns)}
    return [
        Change.of("renamed", [first_turns[speaker]], [replace(first_turns[speaker], speaker=name)])
        for speaker, name in agreed.refused_names.items()
    ]


def _splits(labels: Diarization) -> Splits:
    return {(turn.start_ms, turn.speaker) for turn in labels} & {(turn.end_ms, turn.speaker) for turn in labels}


def _turns(timeline: list[Piece], splits: Splits) -> Iterator[Turn]:
    begun: dict[str, tuple[int, float | None]] = {}
    for piece in timeline:
        now, speaking = piece.start_ms, piece.merged
        for name in [name for name in begun if name not in speaking or (now, name) in splits]:
            start_ms, confidence = begun.pop(name)
            yield Turn(start_ms, now, name, confidence)
        for name, confidence in speaking.items():
            begun.setdefault(name, (now, confidence))
    for name, (start_ms, confidence) in begun.items():
        yield Turn(start_ms, timeline[-1].end_ms, name, confidence)
