"""From written text to words with times."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import accumulate

from clustering.transcription.words import Origin, Word

MAX_WORD_LENGTH = 200
LETTERS_THAT_ARE_WORDS = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Chinese and Japanese
WORD = re.compile(
    rf"(\s*+)([{LETTERS_THAT_ARE_WORDS}][^\w\s]{{0,9}}|[^\s{LETTERS_THAT_ARE_WORDS}]{{1,{MAX_WORD_LENGTH}}})"
)
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # XML, and so Word and ELAN, cannot hold them
LONGEST_GUESS_MS = 400  # for a word that is typed into a long pause

Piece = tuple[str, bool]  # a word's text, and whether it is attached to the one before


def printable(text: str) -> str:
    return " ".join(UNPRINTABLE.sub(" ", text).split())


def split_text(text: str) -> list[Piece]:
    return [(match[2], not match[1]) for match in WORD.finditer(" " + unicodedata.normalize("NFC", printable(text)))]


def spread(pieces: Sequence[Piece], start_ms: int, end_ms: int, origin: Origin | None = None) -> list[Word]:
    """Share a span out among words by their lengths. No two start together, so that their times keep their order."""
    letters = list(accumulate((len(text) + 1 for text, _ in pieces), initial=0))
    spare_ms = max(0, end_ms - start_ms - len(pieces))
    edges = [start_ms + index + spare_ms * count // (letters[-1] or 1) for index, count in enumerate(letters)]
    return [
        Word(edges[index], edges[index + 1], text, attached=attached, origin=origin)
        for index, (text, attached) in enumerate(pieces)
    ]


def respell(words: Sequence[Word], text: str) -> list[Word]:
    """`text` as words with the times of these, of which there is at least one.

    A word that stays keeps all it has. One that changes keeps its times, and new ones share the time of what they
    replace, or the pause that they are typed into.
    """
    old = [part for word in words for part in _parts(word)]
    new = split_text(text)
    matcher = SequenceMatcher(None, [_sound(word.text) for word in old], [_sound(text) for text, _ in new])
    result: list[Word] = []
    for _, first, after, new_first, new_after in matcher.get_opcodes():
        gone, come = old[first:after], new[new_first:new_after]
        if len(gone) == len(come):
            result += [_rewritten(word, *piece) for word, piece in zip(gone, come, strict=True)]
        elif gone:
            result += spread(come, gone[0].start_ms, gone[-1].end_ms, gone[0].origin)
        else:
            result += _inserted(come, old[first - 1] if first else None, old[first] if first < len(old) else None)
    if result:
        result[0] = replace(result[0], attached=words[0].attached)
    return list(in_order(result))


def in_order(words: Sequence[Word]) -> Iterator[Word]:
    """Delay any word that does not start after the one before it."""
    earliest_ms = 0
    for word in words:
        if word.start_ms < earliest_ms or word.end_ms <= word.start_ms:
            start_ms = max(word.start_ms, earliest_ms)
            word = replace(word, start_ms=start_ms, end_ms=max(word.end_ms, start_ms + 1))
        earliest_ms = word.start_ms + 1
        yield word


def _parts(word: Word) -> list[Word]:
    """A recogniser's word can be several of ours, as in Chinese."""
    pieces = split_text(word.text)
    if len(pieces) < 2:
        return [word]
    parts = spread([(pieces[0][0], word.attached), *pieces[1:]], word.start_ms, word.end_ms, word.origin)
    return [replace(part, speaker=word.speaker, confidence=word.confidence) for part in parts]


def _sound(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


def _rewritten(word: Word, text: str, attached: bool) -> Word:
    confidence = word.confidence if _sound(text) == _sound(word.text) else None
    return replace(word, text=text, attached=attached, confidence=confidence)


def _inserted(pieces: Sequence[Piece], before: Word | None, after: Word | None) -> list[Word]:
    longest_ms = LONGEST_GUESS_MS * len(pieces)
    if before is None:
        assert after
        return spread(pieces, max(0, after.start_ms - longest_ms), after.start_ms, after.origin)
    end_ms = min(before.end_ms + longest_ms, after.start_ms) if after else before.end_ms + longest_ms
    has_room = end_ms - before.end_ms >= longest_ms / 4
    return spread(pieces, before.end_ms if has_room else (before.start_ms + before.end_ms) // 2, end_ms, before.origin)
