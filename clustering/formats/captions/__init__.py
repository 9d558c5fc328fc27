"""Who speaks in WebVTT and SRT captions. Each tool marks that in its own way, which `dialects` tells by its shape."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from clustering.formats.captions.dialects import DIALECTS
from clustering.formats.captions.marks import NUMBERED, Marked, is_sound
from clustering.formats.captions.prefixes import name_prefixes
from clustering.formats.cues import Cue, read_raw_cues, write_cues
from clustering.formats.label_file import UNNAMED, LabelFile, check_count, clean_name, gather
from clustering.formats.source import RawFile
from clustering.formats.target import Target
from clustering.timeline import Diarization, Turn

NO_SPEAKERS = "these captions don't say who speaks: their lines have neither <v Name> nor 'Name:' before them."


@dataclass(frozen=True)
class Captions:
    """Cues in plain text, with names apart from words. `notes` are sentences for the user."""

    cues: list[Cue]
    notes: tuple[str, ...] = ()


def read(file: RawFile) -> LabelFile:
    return labels_of(read_raw_cues(file))


def labels_of(raw: Sequence[Cue]) -> LabelFile:
    captions = with_speakers(raw)
    spoken = [cue for cue in captions.cues if cue.speaker or not is_sound(cue.text)]
    if spoken and not any(cue.speaker for cue in spoken):
        unnamed = (("", Turn(cue.start_ms, cue.end_ms, UNNAMED)) for cue in spoken)
        return LabelFile(gather(unnamed), without_speakers=NO_SPEAKERS)
    return LabelFile(gather((("", Turn(cue.start_ms, cue.end_ms, cue.speaker)) for cue in spoken), captions.notes))


def with_speakers(raw: Sequence[Cue], known: Collection[str] = ()) -> Captions:
    """A cue with two speakers becomes two with the same times. `known` are names that are certainly people's."""
    texts = [cue.text for cue in raw]
    reading = next(filter(None, (dialect(texts) for dialect in DIALECTS)), None) or name_prefixes(texts, known)
    carries_on = not _names_every_cue(reading)
    cues, speaker = [], ""
    for cue, parts in zip(raw, reading.parts, strict=True):
        for mark, words in parts:
            if mark is None and is_sound(words):
                name = ""
            else:
                name = speaker = clean_name(mark) if mark is not None else speaker if carries_on else ""
            if name or words:
                cues.append(replace(cue, speaker=name, text=words))
                check_count(len(cues))
    return Captions(cues, reading.notes)


def _names_every_cue(reading: Marked) -> bool:
    """Then a cue without a name is nobody's. Elsewhere a name marks a change, and holds until the next."""
    marks = [parts[0].speaker for parts in reading.parts if parts and not is_sound(parts[0].words)]
    repeats = sum(bool(one) and one == following for one, following in pairwise(marks))
    by_a_program = all(NUMBERED.fullmatch(mark) for mark in marks if mark)
    return reading.names_every_cue or by_a_program or repeats >= max(1, marks.count(None))


def write(diarization: Diarization, target: Target) -> str:
    return write_cues((Cue(turn.start_ms, turn.end_ms, "", turn.speaker) for turn in diarization), target.extension)
