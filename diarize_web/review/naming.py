"""One name for each person, where two reviewers have renamed, merged and added speakers without sight of each other."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count

from clustering.timeline import Diarization, speaker_name
from diarize_web.review.changes import renames
from diarize_web.review.pieces import pieces
from diarize_web.review.placeholders import is_placeholder


@dataclass(frozen=True)
class Agreed:
    """The three sets of labels under the same names."""

    base: Diarization
    theirs: Diarization
    mine: Diarization
    refused_names: dict[str, str]  # a speaker whose name stands, and what I called them
    refused_merges: set[str]  # speakers whom I merged into another, and who stay themselves


def agree_on_names(base: Diarization, theirs: Diarization, mine: Diarization) -> Agreed:
    """Their names, with my renames and merges of the speakers whom they left alone."""
    their_renames, my_renames = renames(base, theirs), renames(base, mine)
    their_name = {old: their_renames.get(old, old) for old in base.speakers}
    untouched = {old for old in theirs.speakers if their_name.get(old) == old}
    talk_ms = base.talk_time_ms()
    sources = defaultdict(
        list
    )  # for each of my names, whom it stands for: first the one whom the rest were merged into
    for old in sorted(talk_ms, key=lambda old: (old in my_renames, -talk_ms[old])):
        sources[my_renames.get(old, old)].append(old)

    wanted, refused_names, merges, refused_merges = {}, {}, {}, set()
    for name, (first, *rest) in sources.items():
        if name not in (first, their_name[first]):
            if first in untouched:
                wanted[first] = name
            else:
                refused_names[their_name[first]] = name
        for old in rest:
            if their_name[old] != their_name[first]:
                if old in untouched:
                    merges[old] = their_name[first]
                else:
                    refused_merges.add(their_name[old])

    staying = {*theirs.speakers, *their_name.values()} - wanted.keys() - merges.keys()
    while blocked := [old for old, name in wanted.items() if name in staying]:
        refused_names |= {old: wanted.pop(old) for old in blocked}
        staying.update(blocked)

    final = wanted | {old: wanted.get(into, into) for old, into in merges.items()}
    base, theirs = base.renamed(their_name).renamed(final), theirs.renamed(final)
    mine_final = {name: final.get(their_name[first], their_name[first]) for name, (first, *_) in sources.items()}
    mine_final |= _new_speakers_apart(base, theirs, mine, known=set(sources))
    return Agreed(
        base,
        theirs,
        mine.renamed(mine_final),
        {final.get(old, old): name for old, name in refused_names.items()},
        {final.get(old, old) for old in refused_merges},
    )


def _new_speakers_apart(base: Diarization, theirs: Diarization, mine: Diarization, known: set[str]) -> dict[str, str]:
    """Two people called Ann are one. Two called S4 are one only if both of us made them of the same speech."""
    taken = {*base.speakers, *theirs.speakers}
    namesakes = {name for name in mine.speakers if name not in known and name in taken and is_placeholder(name)}
    if not namesakes:
        return {}
    shared_ms = dict.fromkeys(namesakes - set(base.speakers), 0)
    for start_ms, end_ms, (their, my) in pieces(theirs, mine):
        for name in their.keys() & my.keys() & shared_ms.keys():
            shared_ms[name] += end_ms - start_ms
    their_ms, my_ms = theirs.talk_time_ms(), mine.talk_time_ms()
    same = {name for name, ms in shared_ms.items() if 2 * ms >= min(their_ms[name], my_ms[name])}
    unused = (name for name in map(speaker_name, count(len(taken))) if name not in taken and name not in my_ms)
    return dict(zip(sorted(namesakes - same), unused, strict=False))
