"""What the dialects of captions share: how a cue falls into parts, and what a name looks like."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from clustering.formats.cues import MARKUP, plain_text

SOMEONE = ""  # the mark of a speaker whom the file does not name
LONGEST_NAME = 80

SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|[♪\s]*")
CHANGE = re.compile(r"(?:[-–—](?![-\d])|>>+|(?:&gt;){2,}) ?")  # captioners' marks for another speaker
NUMBERED = re.compile(r"SPEAKER_\d+|S\d\d")  # as pyannote's and noScribe's speakers are
GENERIC = re.compile(r"(?i:speaker|spk|sprecher|locuteur|hablante|说话人|发言人|話者)[ _-]?(\d+|[A-Z])|S\d+")
PARTICLES = {"de", "del", "der", "di", "da", "du", "la", "le", "van", "von", "bin", "al", "of", "the"}
# Chinese and Japanese have no capitals or spaces. A phrase gives itself away by its length or its commonest words.
UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
PHRASE = re.compile(
    r"[是的了我你他她们們这這那说說，。、？！]|如下|例如|比如|注意|[问問][题題]|第[一二三]|[はがをす]$|[\u3400-\u9fff]{7}"
)


class Said(NamedTuple):
    """Words in plain text, and the name that marks them, or None if nothing does."""

    speaker: str | None
    words: str


class Marked(NamedTuple):
    """Each cue's parts, and whether the tool names the speaker on every cue or only at a change."""

    parts: list[list[Said]]
    names_every_cue: bool = False
    notes: tuple[str, ...] = ()


def cue_lines(text: str) -> list[str]:
    return [line.strip() for line in re.split(r"\n| (?=>> |&gt;&gt; )", MARKUP.sub("", text))]


def split_at_marks(text: str, mark: Callable[[str], Said | None]) -> list[Said]:
    """A cue's parts. `mark` gives the name and the words of a line that begins a new one."""
    parts: list[tuple[str | None, list[str]]] = []
    for line in cue_lines(text):
        if marked := mark(line):
            parts.append((marked.speaker and plain_text(marked.speaker), [marked.words]))
        elif parts:
            parts[-1][1].append(line)
        else:
            parts.append((None, [line]))
    return [Said(speaker, plain_text(" ".join(lines))) for speaker, lines in parts]


def is_sound(words: str) -> bool:
    return bool(SOUND.fullmatch(words))


def looks_like_a_name(text: str) -> bool:
    if GENERIC.fullmatch(text):
        return True
    bare = re.sub(r"\([^()]*\)|（[^（）]*）", "", text[: LONGEST_NAME + 1])
    if UNSPACED.search(bare):
        return not PHRASE.search(bare)
    words = bare.split()
    is_capitalised = all(not word[0].islower() or word in PARTICLES or "_" in word for word in words)
    most = 5 if bare.lower() != bare.upper() else 3  # in a script without capitals, length is all there is
    return 0 < len(words) <= most and is_capitalised and any(letter.isalpha() for letter in text)
