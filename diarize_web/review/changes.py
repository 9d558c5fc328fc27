"""What changed between two sets of labels, in the terms that a reviewer would use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from clustering.timeline import Diarization, Span, Turn
from diarize_web.review.pieces import pieces

KINDS = ("reassigned", "moved", "split", "joined", "redrawn", "added", "deleted")


@dataclass(frozen=True, order=True)
class Change:
    """The turns `before` became the turns `after`."""

    start_ms: int
    end_ms: int
    kind: str
    before: tuple[Turn, ...]
    after: tuple[Turn, ...]

    @classmethod
    def of(cls, kind: str, before: Iterable[Turn], after: Iterable[Turn]) -> "Change":
        before, after = tuple(before), tuple(after)
        turns = before + after
        return cls(min(turn.start_ms for turn in turns), max(turn.end_ms for turn in turns), kind, before, after)


def difference(before: Diarization, after: Diarization) -> tuple[dict[str, str], list[Change]]:
    """The speakers who were renamed, and every other change."""
    renamed = renames(before, after)
    return renamed, changes(before.renamed(renamed), after)


def renames(before: Diarization, after: Diarization) -> dict[str, str]:
    """Each speaker most of whose speech has one other name now, and that name. A merge is a rename too.

    Their old name is gone, or is now mostly someone else's: two names may have been swapped.
    """
    kept_ms: Counter[str] = Counter()
    passed_ms: Counter[tuple[str, str]] = Counter()
    for start_ms, end_ms, (was, now) in pieces(before, after):
        for old in was:
            if old in now:
                kept_ms[old] += end_ms - start_ms
            else:
                for new in now.keys() - was.keys():
                    passed_ms[old, new] += end_ms - start_ms
    was_ms, now_ms = before.talk_time_ms(), after.talk_time_ms()
    heirs = sorted(
        (ms / (was_ms[old] + now_ms[new]), old, new)
        for (old, new), ms in passed_ms.items()
        if 2 * ms >= was_ms[old] and 2 * kept_ms[old] <= now_ms.get(old, 0)
    )
    likest = {old: new for _, old, new in heirs}
    return {old: likest[old] for old in was_ms if old in likest}


def changes(before: Diarization, after: Diarization) -> list[Change]:
    """In time order. A rename shows turn by turn."""
    old, new = Counter(before), Counter(after)
    removed_at: defaultdict[Span, list[Turn]] = defaultdict(list)
    for turn in (old - new).elements():
        removed_at[turn.start_ms, turn.end_ms].append(turn)

    found = []
    edited: defaultdict[str, list[tuple[Turn, bool]]] = defaultdict(list)  # by speaker; True for a new turn
    for turn in (new - old).elements():
        if same_span := removed_at.get((turn.start_ms, turn.end_ms)):
            found.append(Change.of("reassigned", [same_span.pop()], [turn]))
        else:
            edited[turn.speaker].append((turn, True))
    for turns in removed_at.values():
        for turn in turns:
            edited[turn.speaker].append((turn, False))

    for marked in edited.values():
        for group in _overlapping_groups(sorted(marked)):
            was = [turn for turn, is_new in group if not is_new]
            now = [turn for turn, is_new in group if is_new]
            found.append(Change.of(kind_of(len(was), len(now)), was, now))
    return sorted(found)


def _overlapping_groups(marked: list[tuple[Turn, bool]]) -> Iterator[list[tuple[Turn, bool]]]:
    group: list[tuple[Turn, bool]] = []
    end_ms = 0
    for turn, is_new in marked:
        if group and turn.start_ms >= end_ms:
            yield group
            group = []
        group.append((turn, is_new))
        end_ms = max(end_ms, turn.end_ms)
    yield group


def kind_of(was: int, now: int) -> str:
    """What it is called when so many of one speaker's turns become so many."""
    if not was or not now:
        return "added" if now else "deleted"
    if was == 1:
        return "moved" if now == 1 else "split"
    return "joined" if now == 1 else "redrawn"


def describe(renamed: Mapping[str, str], counts: Mapping[str, int]) -> str:
    """For example "Renamed S1 to Ann; 3 turns reassigned, 1 split"."""
    names = ", ".join(f"{old} to {new}" for old, new in list(renamed.items())[:4])
    if len(renamed) > 4:
        names += f" and {len(renamed) - 4} more"
    edits: list[str] = []
    for kind in KINDS:
        if count := counts.get(kind):
            noun = "" if edits else " turn" if count == 1 else " turns"
            edits.append(f"{count:,}{noun} {kind}")
    return "; ".join(filter(None, [names and f"Renamed {names}", ", ".join(edits)])) or "No turn changed"
