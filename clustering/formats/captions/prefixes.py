"""`Ann: words`, as Zoom writes on every cue and captioners at each change, perhaps after `>>` or a dash.

Only this dialect needs a judgement, since speech has colons too. So a name is taken out of the words only where it is
certain. One that is merely likely names the turn, stays in the words, and is mentioned in a note.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from clustering.formats.captions.marks import (
    CHANGE,
    GENERIC,
    LONGEST_NAME,
    PARTICLES,
    SOMEONE,
    UNSPACED,
    Marked,
    Said,
    cue_lines,
    is_sound,
    looks_like_a_name,
    split_at_marks,
)
from clustering.formats.cues import plain_text
from clustering.formats.times import quoted

PREFIX = re.compile(r"(?:\[([^\[\]]{1,80})\]|((?:[^:：]|[:：]\u2060){1,2000}?)) ?(?::(?:\s|$)|：(?!\u2060))(.*)")
HEADING = re.compile(
    r"(?i)(note|warning|remember|reminder|(for )?example|tip|step|chapter|part|rule|lesson|update|summary|conclusion"
    r"|important|problem|first|second|third|finally|next|(number|point|question) \w+|erstens|zweitens|achtung)\b"
    r"( (\w+))?"
)
SAID = re.compile(r"(?i)\b(i|we|you|it|this|that|here|there|what|so|and|but|is|are|was|have|has|said|ist|est|es)\b")
LEADS_TO_A_TITLE = re.compile(r"(?i)(\b(called|named|(en)?titled|book|film|movie|show|paper|read|watched)|:)$")
SENTENCE_END = re.compile(r"[.?!…。？！\-–—][\"'”’)\]]*$")


class _Opening(NamedTuple):
    """How a cue begins, or a line after a mark of change. `name` is what stands before a colon, if anything."""

    name: str
    words: str
    after_change: bool
    before: str = ""  # the words that came last


def name_prefixes(texts: Sequence[str], known: Collection[str]) -> Marked:
    openings = _openings(texts)
    certain, likely = _names(openings, known)

    def mark(line: str) -> Said | None:
        name, words, after_change, _ = _open(line)
        if name in certain:
            return Said(name, words)
        said = CHANGE.sub("", line, count=1) if after_change else line
        if name in likely:
            return Said(name, said)
        return Said(SOMEONE, said) if after_change and (certain or likely) and not is_sound(said) else None

    doubts = {"as a speaker": sorted(likely), "as words, not as a speaker": []}
    if certain or likely:
        others = {one.name for one in openings if one.name and looks_like_a_name(one.name)}
        doubts["as words, not as a speaker"] = sorted(others - certain - likely)
    notes = tuple(
        f"Read {how}, going by what stands around the colon: {', '.join(map(quoted, names[:10]))}."
        for how, names in doubts.items()
        if names
    )
    return Marked([split_at_marks(text, mark) for text in texts], notes=notes)


def _open(line: str) -> _Opening:
    change = CHANGE.match(line)
    prefix = PREFIX.match(line, change.end() if change else 0)
    if prefix is None or (prefix[3] and len(prefix[2] or "") > LONGEST_NAME):
        return _Opening("", line, bool(change))
    return _Opening((prefix[1] or prefix[2]).strip(), prefix[3].strip(), bool(change))


def _openings(texts: Sequence[str]) -> list[_Opening]:
    openings, before = [], ""
    for text in texts:
        lines = [] if is_sound(plain_text(text)) else cue_lines(text)
        for number, line in enumerate(lines):
            opening = _open(line)
            if not number or opening.after_change:
                words = opening.words or " ".join(lines[number + 1 :])
                openings.append(opening._replace(words=words, before=before))
            before = line
    return openings


def _names(openings: Sequence[_Opening], known: Collection[str]) -> tuple[set[str], set[str]]:
    """The prefixes that are certainly names, and those that are likely to be."""
    prefixed = [one for one in openings if one.name]
    uses = Counter(one.name for one in prefixed)
    if len(prefixed) == len(openings) and not any(one.words for one in prefixed):
        return set(uses), set()  # labels as we write them: names, and no words
    certain = {name for name in uses if plain_text(name) in known or GENERIC.fullmatch(name)}
    on_all, on_most = len(prefixed) == len(openings), 2 * len(prefixed) > len(openings)
    repeats = any(one.name and one.name == following.name for one, following in pairwise(openings))

    def is_plausible(one: _Opening) -> bool:
        is_regular = uses[one.name] > 1 and repeats and on_most
        if not is_regular and (HEADING.fullmatch(one.name) or _is_a_title(one)):
            return False
        begins_a_sentence = not one.words[:1].islower()
        if looks_like_a_name(one.name):
            return begins_a_sentence or uses[one.name] > 1 or on_all or one.after_change
        # Zoom shows whatever people call themselves, such as "ann's iPhone".
        is_short = len(one.name.split()) <= 2 and not UNSPACED.search(one.name)
        return on_most and (
            repeats or (is_short and begins_a_sentence) or (uses[one.name] > 1 and (is_short or on_all))
        )

    names = certain | {one.name for one in prefixed if is_plausible(one)}
    if on_all and len(names) > 1 and 2 * len(names) > len(uses):  # then the odd ones are names too
        odd = {one.name for one in prefixed if not (HEADING.fullmatch(one.name) or _is_a_title(one))} - names
        if odd := {name for name in odd if not (SAID.search(name) or UNSPACED.search(name))}:
            return names, odd
    announced = {one.name for one in prefixed if one.after_change and one.name.isupper()} & names
    if not (announced or _is_a_habit([one.name if one.name in names else "" for one in openings])):
        return certain, set()
    if on_all and names == set(uses) and len(openings) > 1:
        return names, set()
    certain |= announced | {name for name in names if uses[name] > 1}
    return certain, names - certain


def _is_a_title(one: _Opening) -> bool:
    """As in "I wrote a book called", and then "Sound Advice: A Memoir"."""
    if one.after_change:
        return False
    words = one.words.split()
    in_title_case = not one.words.isupper() and all(word[0].isupper() or word in PARTICLES for word in words)
    if one.before and not SENTENCE_END.search(one.before):
        return bool(LEADS_TO_A_TITLE.search(one.before[-20:])) or (in_title_case and len(words) > 1)
    return in_title_case and len(words) > 1 and words[0] in ("A", "An", "The")


def _is_a_habit(names: list[str]) -> bool:
    """Captions that name speakers do so from the start, or again and again. A cue without a name is "" here."""
    named = [name for name in names if name]
    if not named or all(names):
        return bool(named)
    is_frequent = len(named) >= max(2, len(names) / 10)
    recurs = len(set(named)) < len(named)
    return (recurs and is_frequent) or (bool(names[0]) and (recurs or is_frequent))
