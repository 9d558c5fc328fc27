"""Whisper's tokens: pieces of UTF-8 text, then the special ones that steer it."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from clustering.transcription.languages import LANGUAGES

MULTILINGUAL_END = 50257  # the English-only checkpoints have one piece of text fewer
# Marks of subtitles, such as those for a new speaker, which Whisper is never let write.
NOT_SPOKEN = re.compile(r"""["#;<=>\\^`{|}~「」『』\n]|--|^ [-']$""")
# It is let describe sounds, as in [Music], and that is left out afterwards. Forbidden to, it would invent speech.
DESCRIPTION = re.compile(r"\[[^]]{0,60}]|\([^)]{0,40}\)|\*[^*]{0,40}\*|[♪♫][^♪♫]*[♪♫]")
CLOSING = tuple(".,!?%…。，、！？：；”」』）")
# Han, kana, and the letters (not the marks) of Thai, Lao, Tibetan, Burmese and Khmer.
_UNSPACED = re.compile(
    "[\u3041-\u30fa\u3400-\u9fff\u0e01-\u0e30\u0e40-\u0e44\u0e81-\u0eb0\u0f40-\u0f6c\u1000-\u102a\u1780-\u17b3]"
)
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_OF = {256 + index: byte for index, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))}


def describe(ids: Mapping[str, int]) -> dict[str, Any]:
    """From a checkpoint's tokens, to the arguments of `Vocabulary` as JSON."""
    end = ids["<|endoftext|>"]
    pieces = [text.translate(_BYTE_OF) for text in sorted(ids, key=ids.__getitem__)[:end]]
    return {
        "pieces": pieces,
        "special": {text.strip("<|>"): id for text, id in ids.items() if end <= id <= ids["<|notimestamps|>"]},
        "unspoken": [
            id for id, piece in enumerate(pieces) if NOT_SPOKEN.search(piece.encode("latin-1").decode(errors="ignore"))
        ],
    }


class Vocabulary:
    """Each of `pieces` has a character for a byte."""

    def __init__(self, pieces: Sequence[str], special: Mapping[str, int], unspoken: Sequence[int]) -> None:
        self.end = special["endoftext"]
        self.start = special["startoftranscript"]
        self.no_speech = special["notimestamps"] - 1  # its name varies
        self.multilingual = self.end == MULTILINGUAL_END
        self.languages = {
            code: special[code] for code in (LANGUAGES if self.multilingual else ["en"]) if code in special
        }
        self.unspoken = np.array(unspoken)
        self._special = special
        self._pieces = [piece.encode("latin-1") for piece in pieces]

    @functools.cached_property
    def _ids(self) -> dict[bytes, int]:
        return {piece: id for id, piece in enumerate(self._pieces)}

    def prompt(self, language: str, context: Sequence[int]) -> list[int]:
        """`context` is read as what was said just before."""
        task = [self.languages[language], self._special["transcribe"]] if self.multilingual else []
        return [
            *([self._special["startofprev"], *context] if context else []),
            self.start,
            *task,
            self._special["notimestamps"],
        ]

    def encode(self, text: str) -> list[int]:
        """Byte-pair encoding. A piece's id is also its rank among the merges."""
        tokens: list[int] = []
        for word in re.findall(r" ?[^\W\d]+| ?\d+| ?[^\w ]+", text):
            parts = [bytes([byte]) for byte in word.encode(errors="ignore")]
            while merges := [(self._ids[a + b], at) for at, (a, b) in enumerate(pairwise(parts)) if a + b in self._ids]:
                at = min(merges)[1]
                parts[at : at + 2] = [parts[at] + parts[at + 1]]
            tokens += [self._ids[part] for part in parts]
        return tokens

    def decode(self, tokens: Iterable[int]) -> str:
        return b"".join(self._pieces[token] for token in tokens).decode(errors="ignore")

    def is_punctuation(self, token: int) -> bool:
        """A part of a character is not."""
        return not any(each.isalnum() or each == "\ufffd" for each in self._pieces[token].decode(errors="replace"))

    def word_spans(self, tokens: Sequence[int]) -> list[tuple[int, int]]:
        """Each spoken word's first token, and the one after its last. In scripts without spaces, a token is a word."""
        starts: list[int] = []
        for index, token in enumerate(tokens):
            inside_character = b"\x80" <= self._pieces[token][:1] < b"\xc0"
            ahead = self.decode(tokens[index : index + 4])
            begins = ahead.startswith(" ") or is_unspaced(ahead)
            if not starts or (begins and not inside_character and not ahead.lstrip().startswith(CLOSING)):
                starts.append(index)
        spans = list(pairwise([*starts, len(tokens)]))
        texts = [self.decode(tokens[first:end]) for first, end in spans]
        spoken = DESCRIPTION.sub(lambda match: " " * len(match[0]), "".join(texts))
        places = pairwise(accumulate(map(len, texts), initial=0))
        return [span for span, (a, b) in zip(spans, places, strict=True) if any(map(str.isalnum, spoken[a:b]))]


def is_unspaced(text: str) -> bool:
    """Whether it begins a word in a script that leaves no space between words."""
    return bool(_UNSPACED.match(text))
