"""Whose each word is, under labels that may have changed since it was heard.

A word goes to a turn that covers it. Where there are several, its origin tells which: so a rename, a merge and a
reassigned turn are all one case, and words that were said at once stay apart.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from clustering.timeline import Diarization, Turn
from clustering.transcription.words import Origin, Word

REACH_MS = 1000  # how far to look for a speaker when nobody speaks during a word
MOST_TURNS = 64  # that are looked at for one word, which keeps the time linear whatever the labels

Timed = TypeVar("Timed", Turn, Origin)
Voice = tuple[str, bool]  # a name, and whether a person gave it: it may have meant someone else when words were heard


class TurnIndex(Generic[Timed]):
    """Finds the turns during a span."""

    def __init__(self, turns: Iterable[Timed]) -> None:
        self._turns: list[Timed] = sorted(turns, key=lambda turn: turn.start_ms)
        self._starts: list[int] = [turn.start_ms for turn in self._turns]
        self._under_way: list[list[Timed]] = [[]]  # as each turn starts
        for turn in self._turns:
            self._add(turn)

    def _add(self, turn: Timed) -> None:
        going_on: list[Timed] = [one for one in self._under_way[-1][-MOST_TURNS:] if one.end_ms > turn.start_ms]
        going_on.append(turn)
        self._under_way.append(going_on)

    def during(self, start_ms: int, end_ms: int) -> list[Timed]:
        first = bisect_right(self._starts, start_ms)
        after = min(bisect_right(self._starts, end_ms - 1), first + MOST_TURNS)
        return [turn for turn in self._under_way[first] if turn.end_ms > start_ms] + self._turns[first:after]


def shared_ms(turn: Turn | Origin | Word, start_ms: int, end_ms: int) -> int:
    return max(0, min(turn.end_ms, end_ms) - max(turn.start_ms, start_ms))


def with_origins(words: Iterable[Word], labels: Diarization) -> list[Word]:
    """Tie words that have no origin yet to their speaker's nearest turn in the labels that they were heard with."""
    turns = defaultdict(list)
    for origin in _as_origins(labels):
        turns[origin.voice].append(origin)

    def origin_of(word: Word) -> Origin:
        own = turns.get(word.speaker or "") or [Origin(word.start_ms, word.end_ms, word.speaker or "")]
        after = bisect_right(own, word.start_ms, key=lambda turn: turn.start_ms)
        near = own[max(0, after - 1) : after + 1]
        return max(near, key=lambda turn: min(turn.end_ms, word.end_ms) - max(turn.start_ms, word.start_ms))

    return [word if word.origin else replace(word, origin=origin_of(word)) for word in words]


class Placing:
    """`words` have origins. `heard` are the labels that they were heard with, which tell of wordless turns too."""

    def __init__(self, words: Sequence[Word], labels: Diarization, heard: Diarization | None = None) -> None:
        self._words = words
        self._by_origin: dict[Origin, list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            assert word.origin
            self._by_origin[word.origin].append(index)
        self._heard = dict.fromkeys(_as_origins(heard or Diarization()))
        origins = [one for one in dict.fromkeys([*self._by_origin, *self._heard]) if one.voice]
        self._origins = TurnIndex(origins)
        self._turns = TurnIndex(labels.merged(gap_ms=-1))
        self._homes = self._find_homes(origins)

    def speakers(self) -> list[str | None]:
        """Of each word. None where the labels have nobody near it."""
        speakers: list[str | None] = [None] * len(self._words)
        for origin, indices in self._by_origin.items():
            words = [self._words[index] for index in indices]
            for index, speaker in zip(indices, self._speakers_in(origin, words), strict=True):
                speakers[index] = speaker
        return speakers

    def voices(self) -> dict[str, str]:
        """For each speaker, the voice that a transcript's own file has most in their turns, if it is theirs alone."""
        talk: Counter[tuple[str, str]] = Counter()
        totals: Counter[str] = Counter()
        for word, speaker in zip(self._words, self.speakers(), strict=True):
            if speaker and word.origin and word.origin.voice and word.origin.kind != "given":
                talk[speaker, word.origin.voice] += 1
                totals[speaker] += 1
        return {
            speaker: voice
            for (speaker, voice), count in talk.items()
            if 2 * count > totals[speaker] and self._homes.get((voice, False)) == speaker
        }

    def _find_homes(self, origins: list[Origin]) -> dict[Voice, str]:
        """The speaker whose turns are most like each voice's. A turn that is more like another's hardly counts."""
        pairs = [(origin, turn, _fit(turn, origin)) for origin in origins for turn in self._turns.during(*origin[:2])]
        best: dict[tuple[Turn, bool], float] = defaultdict(float)
        for origin, turn, fit in pairs:
            best[turn, origin.kind == "given"] = max(best[turn, origin.kind == "given"], fit)
        likeness: dict[Voice, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for origin, turn, fit in pairs:
            weight = 1 if fit == best[turn, origin.kind == "given"] or origin.is_caption else 0.01
            likeness[_voice(origin)][turn.speaker] += weight * fit * shared_ms(turn, *origin[:2])
        return {
            voice: max(speakers, key=lambda name: (speakers[name], name == voice[0]))
            for voice, speakers in likeness.items()
        }

    def _speakers_in(self, origin: Origin, words: list[Word]) -> list[str | None]:
        home = self._homes.get(_voice(origin))
        same = [turn.speaker for turn in self._turns.during(origin.start_ms, origin.start_ms + 1) if _is(turn, origin)]
        if same and (origin.voice or len(same) == 1):
            return [home if home in same else same[0]] * len(words)
        spans = [_within(word, origin) for word in words]
        if origin.is_caption:
            return [self._caption_speaker(origin, spans, home)] * len(words)
        return [self._word_speaker(origin, span, home) for span in spans]

    def _word_speaker(self, origin: Origin, span: tuple[int, int], home: str | None) -> str | None:
        turns = self._turns.during(*span) or self._nearby(origin, span, home)
        if not turns or any(turn.speaker == home for turn in turns) or self._talks_over(origin, span, home, turns):
            return home
        if len(turns) == 1:
            return turns[0].speaker
        taken = self._taken(origin, span, turns)
        best = max(turns, key=lambda turn: (turn.speaker not in taken, shared_ms(turn, *span), _fit(turn, origin)))
        return best.speaker

    def _talks_over(self, origin: Origin, span: tuple[int, int], home: str | None, turns: list[Turn]) -> bool:
        """Whether a file has this voice and those turns' at once. Its words then stay apart, though they stick out."""
        if origin in self._heard or origin.kind == "given":
            return False
        near = max(origin.start_ms, span[0] - REACH_MS), min(origin.end_ms, span[1] + REACH_MS)
        rivals = {self._homes.get(_voice(one)) for one in self._origins.during(*near) if one.voice != origin.voice}
        is_near_home = any(turn.speaker == home for turn in self._turns.during(*near))
        return is_near_home and all(turn.speaker in rivals for turn in turns)

    def _caption_speaker(self, origin: Origin, spans: list[tuple[int, int]], home: str | None) -> str | None:
        """Whoever talks longest during its words, unless another caption at that time is theirs."""
        whole = spans[0][0], spans[-1][1]
        turns = self._turns.during(*whole)
        talk: Counter[str] = Counter()
        if turns:
            is_unbroken = sum(end - start for start, end in spans) >= whole[1] - whole[0]
            for span in [whole] if is_unbroken else spans:
                for turn in turns if is_unbroken else self._turns.during(*span):
                    talk[turn.speaker] += shared_ms(turn, *span)
        if not talk:
            for turn in self._nearby(origin, whole, None):
                talk[turn.speaker] += shared_ms(turn, whole[0] - REACH_MS, whole[1] + REACH_MS)
        taken = self._taken(origin, whole, turns) - {home} if home in talk and len(talk) > 1 else set()
        return max(talk, key=lambda name: (name not in taken, talk[name], name == home), default=home)

    def _nearby(self, origin: Origin, span: tuple[int, int], home: str | None) -> list[Turn]:
        """A known voice stays with its speaker, unless a turn that was its own now ends just short of the word."""
        turns = self._turns.during(span[0] - REACH_MS, span[1] + REACH_MS)
        return [turn for turn in turns if home is None or shared_ms(turn, origin.start_ms, origin.end_ms)]

    def _taken(self, origin: Origin, span: tuple[int, int], turns: list[Turn]) -> set[str | None]:
        """The speakers whom other voices at this time account for."""
        middle = sum(span) // 2
        rivals = [one for one in self._origins.during(middle, middle + 1) if _voice(one) != _voice(origin)]
        by_span = {(turn.start_ms, turn.end_ms): turn.speaker for turn in turns}
        return {by_span.get(rival[:2]) or self._homes.get(_voice(rival)) for rival in rivals}


def _as_origins(labels: Diarization) -> list[Origin]:
    return [Origin(turn.start_ms, turn.end_ms, turn.speaker) for turn in labels.merged(gap_ms=-1)]


def _voice(origin: Origin) -> Voice:
    return origin.voice, origin.kind == "given"


def _is(turn: Turn, origin: Origin) -> bool:
    return turn.start_ms == origin.start_ms and turn.end_ms == origin.end_ms


def _fit(turn: Turn, origin: Origin) -> float:
    """Intersection over union."""
    union_ms = max(turn.end_ms, origin.end_ms) - min(turn.start_ms, origin.start_ms)
    return shared_ms(turn, origin.start_ms, origin.end_ms) / union_ms


def _within(word: Word, origin: Origin) -> tuple[int, int]:
    """A word's times are less sure than its turn's, so one that sticks out counts as at the turn's edge."""
    start_ms = max(origin.start_ms, min(word.start_ms, origin.end_ms - 1))
    return start_ms, max(start_ms + 1, min(word.end_ms, origin.end_ms))
