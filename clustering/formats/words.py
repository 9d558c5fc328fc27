"""Turns from files that give a time and a speaker for each word."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from clustering.formats.label_file import Entry
from clustering.timeline import Turn

LONGEST_PAUSE_MS = 500
NOTE = f"The file times single words. A speaker's words were joined across pauses of up to {LONGEST_PAUSE_MS / 1000} s."


def turns_of(words: Iterable[Entry]) -> Iterator[Entry]:
    open_turns: dict[tuple[str, str], Turn] = {}
    for file_id, word in sorted(words):
        turn = open_turns.get((file_id, word.speaker))
        if turn and word.start_ms - turn.end_ms <= LONGEST_PAUSE_MS:
            word = replace(turn, end_ms=max(turn.end_ms, word.end_ms))
        elif turn:
            yield file_id, turn
        open_turns[file_id, word.speaker] = word
    yield from ((file_id, turn) for (file_id, _), turn in open_turns.items())
