"""Who said what, word by word, in integer milliseconds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Literal, NamedTuple

MAX_WORDS = 500_000


class Origin(NamedTuple):
    """The turn in which a word was said, as it stood then. Words follow changing labels by it.

    `voice` is what its speaker was called then, if anything. `kind` is "heard" where words have times of their own,
    "given" where a person gave them to this turn, and otherwise the number of a caption, whose words stay together.
    """

    start_ms: int
    end_ms: int
    voice: str
    kind: Literal["heard", "given"] | int = "heard"

    @property
    def is_caption(self) -> bool:
        return isinstance(self.kind, int)


@dataclass(frozen=True, slots=True)
class Word:
    """`text` has its punctuation and no space at either end. `confidence` is from 0 to 1, where it is known.

    A word is `attached` if it follows the one before it without a space, as in Chinese, Japanese and Thai.
    """

    start_ms: int
    end_ms: int
    text: str
    speaker: str | None = None
    confidence: float | None = None
    attached: bool = False
    origin: Origin | None = field(default=None, repr=False)


@dataclass(frozen=True, init=False)
class Transcript:
    """A recording's words by their starts; those that start together keep the order in which they were given.

    `language` is a code such as "en". `notes` are sentences for the user. `details` is plain JSON data about how the
    words were made.
    """

    words: tuple[Word, ...]
    language: str | None
    notes: tuple[str, ...] = field(compare=False)
    details: Mapping[str, Any] = field(compare=False, repr=False)

    def __init__(
        self,
        words: Iterable[Word] = (),
        language: str | None = None,
        notes: Iterable[str] = (),
        details: Mapping[str, Any] | None = None,
    ) -> None:
        object.__setattr__(self, "words", tuple(sorted(words, key=attrgetter("start_ms"))))
        object.__setattr__(self, "language", language)
        object.__setattr__(self, "notes", tuple(notes))
        object.__setattr__(self, "details", details or {})

    @property
    def only_repeats_names(self) -> bool:
        """As captions do that were written for labels."""
        return all(word.text in (word.speaker or "") for word in self.words)


def join_words(words: Iterable[Word]) -> str:
    return "".join(word.text if word.attached else f" {word.text}" for word in words).lstrip()
