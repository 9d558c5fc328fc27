"""Whisper's tokens: pieces of UTF-8 text, then the special ones that steer it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np

from clustering.transcription.languages import LANGUAGES

MULTILINGUAL_END = 50257  # the English-only checkpoints have one piece of text fewer
# Whisper writes these in captions of sounds, such as [Music], and in marks of a new speaker.
NOT_SPOKEN = re.compile(r"""["#()*/:;<=>@\[\\\]^_`{|}~「」『』♩♪♫♬♭♮♯\n]|--|^ [-']$""")
CLOSING = tuple(".,!?%…。，、！？：；”」』）")
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_OF = {256 + index: byte for index, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))}


class Vocabulary:
    def __init__(self, ids: Mapping[str, int]) -> None:
        self.end = ids["<|endoftext|>"]
        self.start = ids["<|startoftranscript|>"]
        self.no_timestamps = ids["<|notimestamps|>"]
        self.no_speech = self.no_timestamps - 1
        self._previous = ids["<|startofprev|>"]
        self._transcribe = ids["<|transcribe|>"]
        self.multilingual = self.end == MULTILINGUAL_END
        known = LANGUAGES if self.multilingual else ["en"]
        self.languages = {code: ids[f"<|{code}|>"] for code in known if f"<|{code}|>" in ids}
        self._ids = {text.translate(_BYTE_OF).encode("latin-1"): id for text, id in ids.items() if id < self.end}
        self._pieces = sorted(self._ids, key=self._ids.__getitem__)
        self.unspoken = np.array([id for piece, id in self._ids.items() if _is_unspoken(piece)])

    def prompt(self, language: str, context: Sequence[int]) -> list[int]:
        """`context` is read as what was said just before."""
        task = [self.languages[language], self._transcribe] if self.multilingual else []
        return [*([self._previous, *context] if context else []), self.start, *task, self.no_timestamps]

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
        """Each word's first token, and the one after its last. In scripts without spaces, a token is a word."""
        starts: list[int] = []
        for index, token in enumerate(tokens):
            inside_character = self._pieces[token][0] & 0xC0 == 0x80
            ahead = self.decode(tokens[index : index + 4])
            begins = ahead.startswith(" ") or _UNSPACED.match(ahead)
            if not starts or (begins and not inside_character and not ahead.lstrip().startswith(CLOSING)):
                starts.append(index)
        return list(pairwise([*starts, len(tokens)]))


# Han, kana, and the letters (not the marks) of Thai, Lao, Tibetan, Burmese and Khmer.
_UNSPACED = re.compile(
    "[\u3041-\u30fa\u3400-\u9fff\u0e01-\u0e30\u0e40-\u0e44\u0e81-\u0eb0\u0f40-\u0f6c\u1000-\u102a\u1780-\u17b3]"
)


def _is_unspoken(piece: bytes) -> bool:
    return bool(NOT_SPOKEN.search(piece.decode(errors="ignore"))) or piece.strip() == "♪".encode()[:2]
