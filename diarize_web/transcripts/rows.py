"""How words are kept in a JSON column: a row each, of start, end, text, confidence, `attached` and origin."""

from collections.abc import Iterable
from typing import Any

from clustering.transcription.words import Origin, Word

Row = list[Any]
Change = tuple[list[Row], list[Row]]  # the rows before, and the rows after


def encode_words(words: Iterable[Word]) -> list[Row]:
    """Each must have its origin."""
    return [
        [
            word.start_ms,
            word.end_ms,
            word.text,
            word.confidence and round(word.confidence, 3),
            word.attached,
            list(word.origin or ()),
        ]
        for word in words
    ]


def decode_words(rows: Iterable[Row]) -> list[Word]:
    words, latest, origin = [], None, None
    for start_ms, end_ms, text, confidence, attached, stored in rows:
        if stored != latest:
            latest, origin = stored, Origin(*stored)
        words.append(Word(start_ms, end_ms, text, None, confidence, attached, origin))
    return words


def identity(row: Row) -> tuple[Any, ...]:
    """What makes it the same word. Someone who confirms a doubtful word changes only its confidence."""
    return row[0], row[1], row[2], *row[5]
