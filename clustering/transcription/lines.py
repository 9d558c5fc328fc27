"""A transcript as lines: those that programs read, and captions short enough for a screen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import Any

from clustering.timeline import Diarization
from clustering.transcription.paragraphs import Paragraph, Phrase
from clustering.transcription.placing import TurnIndex, shared_ms
from clustering.transcription.words import Word, join_words

# Caption times are loose, so a second speaker counts from this long, or this share of a short line.
SECOND_SPEAKER_MS, SECOND_SPEAKER_SHARE = 500, 0.3
CAPTION_WIDTH = 84  # two rows of 42 Latin letters
CAPTION_MS = 7000
CAPTION_PAUSE_MS = 1000


@dataclass(frozen=True, slots=True)
class Line:
    """`speaker` is None if the labels have nobody near it. `others` talk during it too."""

    start_ms: int
    end_ms: int
    words: Sequence[Word]
    speaker: str | None
    others: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return join_words(self.words)

    def as_json(self) -> dict[str, Any]:
        times = {"start": self.start_ms / 1000, "end": self.end_ms / 1000}
        return {**times, "speaker": self.speaker, "others": list(self.others), "text": self.text}


def lines_of(paragraphs: Iterable[Paragraph], labels: Diarization) -> list[Line]:
    """A line a paragraph, except that captions which came from a file stay as they were cut."""
    turns = TurnIndex(labels.merged(gap_ms=-1))
    lines = []
    for speaker, phrases in _groups(paragraphs):
        words = [word for phrase in phrases for word in phrase.words]
        start_ms, end_ms = _span(words)
        talk: Counter[str] = Counter()
        for turn in turns.during(start_ms, end_ms):
            talk[turn.speaker] += shared_ms(turn, start_ms, end_ms)
        enough = max(1, min(SECOND_SPEAKER_MS, SECOND_SPEAKER_SHARE * (end_ms - start_ms)))
        others = tuple(name for name, ms in talk.most_common() if name != speaker and ms >= enough)
        lines.append(Line(start_ms, end_ms, words, speaker, others))
    return sorted(lines, key=lambda line: line.start_ms)


def captions_of(paragraphs: Iterable[Paragraph]) -> list[Line]:
    """Each has one speaker, and fits two rows of a screen. Captions that came from a file stay as they were cut."""
    cuts = []
    for speaker, phrases in _groups(paragraphs):
        parts = [phrases[0].words] if _is_caption(phrases[0]) else _fitted(phrases)
        cuts += [Line(*_span(words), words, speaker) for words in parts]
    return sorted(cuts, key=lambda line: line.start_ms)


def _is_caption(phrase: Phrase) -> bool:
    origin = phrase.words[0].origin
    return origin is not None and origin.is_caption


def _groups(paragraphs: Iterable[Paragraph]) -> Iterator[tuple[str | None, list[Phrase]]]:
    for paragraph in paragraphs:
        for is_caption, group in groupby(paragraph.phrases, _is_caption):
            phrases = list(group)
            groups = [[phrase] for phrase in phrases] if is_caption else [phrases]
            yield from ((paragraph.speaker, group) for group in groups)


def _span(words: Sequence[Word]) -> tuple[int, int]:
    start_ms, end_ms = words[0].start_ms, max(word.end_ms for word in words)
    origin = words[-1].origin
    is_squeezed = origin and origin.is_caption and origin.end_ms - origin.start_ms < len(words)
    return start_ms, max(start_ms, origin.end_ms) if origin and is_squeezed else end_ms


def _fitted(phrases: list[Phrase]) -> list[list[Word]]:
    """Long phrases are cut, and short ones joined."""
    cuts: list[list[Word]] = []
    for words in (part for phrase in phrases for part in _halved(phrase.words)):
        if cuts and abs(words[0].start_ms - cuts[-1][-1].end_ms) < CAPTION_PAUSE_MS and _fits(cuts[-1] + words):
            cuts[-1] = cuts[-1] + words
        else:
            cuts.append(words)
    return cuts


def _halved(words: list[Word]) -> list[list[Word]]:
    """Cut near the middle, at a comma or a pause if there is one, until every part fits."""
    if len(words) < 2 or _fits(words):
        return [words]
    widths = list(accumulate(map(_width, words)))

    def merit(index: int) -> float:
        before = words[index - 1]
        pause = min(max(words[index].start_ms - before.end_ms, 0), 400) / 2000
        return pause + 0.2 * (not before.text[-1].isalnum()) - abs(widths[index - 1] / widths[-1] - 0.5)

    cut = max(range(1, len(words)), key=merit)
    return _halved(words[:cut]) + _halved(words[cut:])


def _fits(words: list[Word]) -> bool:
    return words[-1].end_ms - words[0].start_ms <= CAPTION_MS and sum(map(_width, words)) <= CAPTION_WIDTH


def _width(word: Word) -> int:
    """Chinese, Japanese and Korean letters are twice as wide."""
    return (not word.attached) + len(word.text) + sum(letter >= "\u2e80" for letter in word.text)
