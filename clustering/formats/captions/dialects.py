"""The tools whose marks for a speaker can't be mistaken for words. Each reader gives None for another's captions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence

from clustering.formats.captions.marks import (
    CHANGE,
    GENERIC,
    SOMEONE,
    Marked,
    Said,
    cue_lines,
    is_sound,
    looks_like_a_name,
    split_at_marks,
)
from clustering.formats.cues import plain_text

VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s([^<>]*)>", re.IGNORECASE)
WHISPERX = re.compile(r"\[([^\[\]]{1,80})\]:(?: |$)(.*)")
WHISPER_CPP = re.compile(r"\((speaker (?:\d+|\?))\):? ?(.*)")
MEET = re.compile(r"\(((?:[^()]|\([^()]*\)){0,200})\)")
REV = re.compile(rf"({CHANGE.pattern})?\[([^\[\]]{{1,80}})\] ?(.*)")
NOISES = re.compile(
    r"(?i)\b(music|applause|laugh\w*|chuckl\w*|sigh\w*|cough\w*|silence|inaudible|crosstalk|noise|cheer\w*|pause"
    r"|whisper\w*|sing(s|ing)|musi[kq]\w*|música|blank_audio)\b"
)


def voice_tags(texts: Sequence[str]) -> Marked | None:
    """WebVTT's `<v Ann>`. Teams closes the tag on every cue, and noScribe writes `//S01` for one who overlaps."""
    if not any(map(VOICE.search, texts)):
        return None

    def parts(text: str) -> list[Said]:
        before, *pieces = map(plain_text, VOICE.split(text))
        named = [voice(name, words) for name, words in zip(pieces[::2], pieces[1::2], strict=True)]
        return [Said(None, before), *named] if before or not named else named

    def voice(name: str, words: str) -> Said:
        if name.startswith("//") and name[2:].strip() and words != name:
            return Said(name[2:], words.removesuffix("//").rstrip())
        return Said(SOMEONE if name == "Speaker?" else name, words)  # whisper.cpp could not tell

    return Marked([parts(text) for text in texts], all("</v>" in text for text in texts if VOICE.search(text)))


def whisperx(texts: Sequence[str]) -> Marked | None:
    """`[SPEAKER_00]: words`, and bare words where it could not tell."""
    names = [found[1] for line in _openings(texts) if (found := WHISPERX.match(line))]
    if not (any(map(GENERIC.fullmatch, names)) or 2 * len(names) > len(texts)):
        return None

    def mark(line: str) -> Said | None:
        found = WHISPERX.match(line)
        return Said(SOMEONE if found[1] == "None" else found[1], found[2]) if found else None

    return Marked([split_at_marks(text, mark) for text in texts], names_every_cue=True)


def whisper_cpp(texts: Sequence[str]) -> Marked | None:
    """`(speaker 0) words`, and `(speaker ?)` where it could not tell."""
    if not any(map(WHISPER_CPP.match, _openings(texts))):
        return None

    def mark(line: str) -> Said | None:
        if not (found := WHISPER_CPP.match(line)):
            return None
        return Said(SOMEONE if "?" in found[1] or (found[2] and is_sound(found[2])) else found[1], found[2])

    return Marked([split_at_marks(text, mark) for text in texts], names_every_cue=True)


def google_meet(texts: Sequence[str]) -> Marked | None:
    """`(Ann Lee)` on a line above the words, `()` for somebody unknown, and a lone dash between two speakers."""
    names = [
        found[1] for text in texts if (lines := cue_lines(text))[1:] and (found := MEET.fullmatch(lines[0])) is not None
    ]
    people = [name for name in names if looks_like_a_name(name) and not NOISES.search(name)]
    if not people or 2 * len(names) <= sum(not is_sound(plain_text(text)) for text in texts):
        return None
    above_words = set(names)

    def mark(line: str) -> Said | None:
        found = MEET.fullmatch(line)
        if found and not NOISES.search(found[1]) and (found[1] in above_words or not found[1].islower()):
            return Said(found[1], "")
        return None

    cues = (split_at_marks(re.sub(r"(?m)^-$", "", text), mark) for text in texts)
    return Marked([[part for part in parts if part.words] for parts in cues])


def rev(texts: Sequence[str]) -> Marked | None:
    """`- [Ann] words` at a change, and `- words` for somebody else who is not named. The dash may be missing."""

    def name_on(line: str) -> re.Match[str] | None:
        found = REV.match(line)
        is_name = found and looks_like_a_name(found[2]) and not NOISES.search(found[2]) and found[3][:1] != ":"
        return found if is_name else None

    spoken = [text for text in texts if not is_sound(plain_text(text))]
    marks = [found for text in spoken for line in cue_lines(text) if (found := name_on(line))]
    uses = Counter(found[2] for found in marks)
    from_the_start = bool(spoken and name_on(cue_lines(spoken[0])[0])) and len(marks) > 1
    if not (from_the_start or any(found[1] or GENERIC.fullmatch(found[2]) for found in marks)):
        return None

    def mark(line: str) -> Said | None:
        found = name_on(line)
        if found and (found[1] or found[3] or uses[found[2]]):
            return Said(found[2], found[3])
        change = CHANGE.match(line)
        return Said(SOMEONE, line[change.end() :]) if change and not is_sound(line[change.end() :]) else None

    return Marked([split_at_marks(text, mark) for text in texts])


def _openings(texts: Sequence[str]) -> list[str]:
    return [cue_lines(text)[0] for text in texts]


DIALECTS: tuple[Callable[[Sequence[str]], Marked | None], ...] = (voice_tags, whisperx, whisper_cpp, google_meet, rev)
