"""Words in the order in which to read them: a paragraph a turn, with no sentence torn by another speaker's words."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from clustering.timeline import Diarization
from clustering.transcription.placing import Placing, with_origins
from clustering.transcription.words import Word, join_words

SENTENCE_END = re.compile(r"""(?<!\b[A-Z][rs])(?<!\bMrs)(?<!\b[A-Z])[.?!…。？！؟।]["'”’»)\]」]*$""")
PAUSE_MS = 1000  # that ends a phrase
LONGEST_PHRASE_MS = 30_000  # for text without punctuation
PARAGRAPH_PAUSE_MS = 4000
PARAGRAPH_MS = 60_000  # after which the next phrase begins a new one
ASIDE_MS = 1500


@dataclass(slots=True)
class Phrase:
    """A sentence, a part of one between pauses, or a caption. Nothing comes between its words."""

    speaker: str | None
    words: list[Word]
    is_aside: bool = False

    @property
    def start_ms(self) -> int:
        return self.words[0].start_ms

    @property
    def end_ms(self) -> int:
        return self.words[-1].end_ms


@dataclass(slots=True)
class Paragraph:
    """An aside, such as "Mm-hm", is said while another speaker goes on. It comes after that speaker's paragraph."""

    speaker: str | None
    is_aside: bool = False
    phrases: list[Phrase] = field(default_factory=list)
    end_ms: int = 0

    @property
    def start_ms(self) -> int:
        return self.phrases[0].start_ms

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @property
    def text(self) -> str:
        return join_words(self.words)


def arrange(words: Sequence[Word], labels: Diarization, heard: Diarization | None = None) -> list[Paragraph]:
    """Paragraphs by their starts, under the speakers of `labels`. `words` are by their starts too.

    `heard` are the labels that the words were heard with, if not these.
    """
    words = with_origins(words, heard or labels)
    said = defaultdict(list)
    for word, speaker in zip(words, Placing(words, labels, heard).speakers(), strict=True):
        said[speaker].append(word)
    phrases = [phrase for speaker, own in said.items() for phrase in _phrases(speaker, own)]
    phrases.sort(key=lambda phrase: phrase.start_ms)
    _mark_asides(phrases)
    paragraphs = _paragraphs(phrases, False, PARAGRAPH_PAUSE_MS) + _paragraphs(phrases, True, PAUSE_MS)
    return sorted(paragraphs, key=lambda paragraph: paragraph.start_ms)


def _phrases(speaker: str | None, words: list[Word]) -> list[Phrase]:
    """Two voices that the labels give to one speaker are not shuffled together."""
    phrases: list[Phrase] = []
    latest: dict[str | int, Phrase] = {}
    given = []
    for word in words:
        assert word.origin
        if word.origin.kind == "given":
            given.append(word)
            continue
        strand = word.origin.voice if word.origin.kind == "heard" else word.origin.kind
        phrase = latest.get(strand)
        if phrase is None or (word.origin.kind == "heard" and _ends(phrase, word)):
            phrase = latest[strand] = Phrase(speaker, [])
            phrases.append(phrase)
        phrase.words.append(word)
    return _with_given(speaker, phrases, given)


def _with_given(speaker: str | None, phrases: list[Phrase], given: list[Word]) -> list[Phrase]:
    """A word that a person gave to this speaker joins the phrase that was under way."""
    starts = [phrase.start_ms for phrase in phrases]
    ends = [phrase.end_ms for phrase in phrases]
    added: list[Phrase] = []
    joined = set()
    for word in given:
        index = bisect_right(starts, word.start_ms) - 1
        if index >= 0 and word.start_ms < ends[index]:
            phrases[index].words.append(word)
            joined.add(index)
        elif added and not _ends(added[-1], word) and bisect_right(starts, added[-1].start_ms) - 1 == index:
            added[-1].words.append(word)
        else:
            added.append(Phrase(speaker, [word]))
    for index in joined:
        phrases[index].words.sort(key=lambda word: word.start_ms)
    return phrases + added


def _ends(phrase: Phrase, following: Word) -> bool:
    last = phrase.words[-1]
    return (
        following.start_ms - last.end_ms >= PAUSE_MS
        or following.start_ms - phrase.words[0].start_ms > LONGEST_PHRASE_MS
        or (not last.text[-1].isalnum() and SENTENCE_END.search(last.text) is not None)
    )


def _mark_asides(phrases: list[Phrase]) -> None:
    """A short remark is an aside if another speaker began before it, and talks on after it without a pause."""
    runs: list[list[Phrase]] = []
    latest: dict[str | None, list[Phrase]] = {}
    for phrase in phrases:
        if phrase.speaker not in latest or phrase.start_ms - latest[phrase.speaker][-1].end_ms >= PAUSE_MS:
            runs.append([])
            latest[phrase.speaker] = runs[-1]
        latest[phrase.speaker].append(phrase)
    floor: list[Phrase] = []  # of the runs so far, the one that ends last
    for run in runs:
        if not floor or run[-1].end_ms >= floor[-1].end_ms:
            floor = run
        elif run[-1].end_ms - run[0].start_ms <= ASIDE_MS and _talks_during(floor, run):
            for phrase in run:
                phrase.is_aside = True


def _talks_during(floor: list[Phrase], run: list[Phrase]) -> bool:
    """An answer in a pause, however short, is a turn of its own."""
    middle = (run[0].start_ms + run[-1].end_ms) // 2
    phrase = floor[bisect_right(floor, middle, key=lambda phrase: phrase.start_ms) - 1]
    return phrase.end_ms > middle or not SENTENCE_END.search(phrase.words[-1].text)


def _paragraphs(phrases: list[Phrase], is_aside: bool, pause_ms: int) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for phrase in phrases:
        if phrase.is_aside != is_aside:
            continue
        last = paragraphs[-1] if paragraphs else None
        if (
            last is None
            or phrase.speaker != last.speaker
            or phrase.start_ms - last.end_ms >= pause_ms
            or phrase.start_ms - last.start_ms >= PARAGRAPH_MS
        ):
            paragraphs.append(last := Paragraph(phrase.speaker, is_aside))
        last.phrases.append(phrase)
        last.end_ms = max(last.end_ms, phrase.end_ms)
    return paragraphs
