"""A word as the API sends and takes it: a row, with times in seconds."""

from typing import Annotated, Literal

from ninja import Field
from pydantic import AfterValidator

from clustering.formats.label_file import MAX_NAME_LENGTH
from clustering.transcription.spelling import UNPRINTABLE
from clustering.transcription.words import MAX_WORDS, Word
from diarize_web.api.base import Seconds, to_ms
from diarize_web.transcripts.rows import Row


def _storable(text: str) -> str:
    if UNPRINTABLE.search(text):
        raise ValueError("it holds a control character")
    return text


Text = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_storable)]
Origin = tuple[Seconds, Seconds, Text, Literal["heard", "given"] | Annotated[int, Field(ge=0, le=MAX_WORDS)]]
WordRow = Annotated[
    tuple[Seconds, Seconds, Text, Annotated[float, Field(ge=0, le=1)] | None, bool, Origin],
    Field(description="Start, end, text, confidence, whether no space comes before it, and the turn it was said in."),
]


def sent_rows(words: list[Word]) -> list[tuple]:
    origins = {one: (one[0] / 1000, one[1] / 1000, *one[2:]) for one in {word.origin for word in words} if one}
    return [
        (word.start_ms / 1000, word.end_ms / 1000, word.text, word.confidence, word.attached, origins[word.origin])
        for word in words
        if word.origin
    ]


def stored_row(word: WordRow) -> Row:
    start, end, text, confidence, attached, origin = word
    return [to_ms(start), to_ms(end), text, confidence, attached, [to_ms(origin[0]), to_ms(origin[1]), *origin[2:]]]
