"""NIST's RTTM: `SPEAKER file channel start duration <NA> <NA> name <NA> <NA>`."""

from __future__ import annotations

import re

from clustering.errors import LabelError
from clustering.formats.label_file import UNSCORED, Entry, LabelFile, gather, named_turn, parse_each
from clustering.formats.source import RawFile
from clustering.formats.target import Target
from clustering.formats.times import as_seconds, parse_seconds, quoted, span_ms
from clustering.timeline import Diarization, Turn

NA = "<NA>"
EMPTY_OR_NUMBER = re.compile(r"<?N/?A>?|[-+\d.,e]+|nan|none", re.IGNORECASE)
# A whole number after a name, where the confidence belongs, is part of the name if it can't well be a confidence.
NUMBERED_NAME = re.compile(
    r"<NA>[ \t]+(?:(?:speaker|spk|person)[ \t]+\d+|[^\s<][^\r\n<]{0,200}[ \t](?:[2-9]|[12]\d))(?:[ \t]+\S+)?$",
    re.IGNORECASE,
)
OTHER_LINES = re.compile(
    r"[;#]|(SPKR-INFO|SEGMENT|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A/P)\s", re.I
)


def read(file: RawFile) -> LabelFile:
    has_numbered_names = any(NUMBERED_NAME.search(line) for _, line in file.lines() if not line.endswith(f"{NA} {NA}"))
    recordings = gather(parse_each(file.lines(), lambda line: _parse(line, has_numbered_names)))
    _check_ending(file.text)
    return LabelFile(recordings)


def _check_ending(text: str) -> None:
    """A file that was cut off within its last name would otherwise gain a speaker."""
    *above, last = text[-2000:].split("\n")
    fields = last.split()
    if not above or fields[:1] != ["SPEAKER"]:
        return
    stops_at_name = len(fields) == 8 and len(above[-1].split()) > 8
    if stops_at_name or fields[-1] in ("<", "<N", "<NA"):
        raise LabelError(f"its last line stops at {quoted(fields[-1])}. The file seems to be cut off.")


def _parse(line: str, has_numbered_names: bool) -> Entry | None:
    fields = line.partition(" ;;")[0].split(maxsplit=100)
    if fields[0].upper() == "NOSCORE" and len(fields) > 4:
        start = parse_seconds(fields[3])
        return fields[1], Turn(*span_ms(start, start + parse_seconds(fields[4])), UNSCORED)
    if fields[0].upper() != "SPEAKER":
        if OTHER_LINES.match(line):
            return None
        raise LabelError(f"an RTTM line begins with SPEAKER, not {quoted(fields[0])}.")
    if len(fields) < 8:
        raise LabelError(f"an RTTM line has ten fields, and this has {len(fields)}.")
    # Some tools leave spaces in file ids and names, so fields are counted from the first pair of <NA>.
    gap = 5 if fields[5] == NA else next((i for i in range(5, len(fields) - 2) if fields[i] == fields[i + 1] == NA), 5)
    start, duration = parse_seconds(fields[gap - 2]), parse_seconds(fields[gap - 1])
    name = _name(fields[gap + 2 :], has_numbered_names)
    return " ".join(fields[1 : gap - 3]), named_turn(span_ms(start, start + duration), name)


def _name(fields: list[str], has_numbered_names: bool) -> str:
    """The fields from the name on, less the confidence and the lookahead time that may end the line."""
    if len(fields) > 8 and any(field.endswith("SPEAKER") for field in fields[1:]):
        raise LabelError("two RTTM lines have run together. Put each on a line of its own.")
    for _ in range(2):
        if has_numbered_names and fields[-1].isdecimal() and not any(map(EMPTY_OR_NUMBER.fullmatch, fields[1:-1])):
            break
        if len(fields) > 1 and (fields[-1] == NA or EMPTY_OR_NUMBER.fullmatch(fields[-1])):
            fields.pop()
    return " ".join(field for field in fields if field != NA)


def write(diarization: Diarization, target: Target) -> str:
    file_id = target.file_id.replace(" ", "_")
    names = _one_word_names(diarization.speakers)
    lines = [("SPEAKER", turn.start_ms, turn.duration_ms, names[turn.speaker]) for turn in diarization]
    lines += [("NOSCORE", start, end - start, NA) for start, end in diarization.unscored]
    return "".join(
        f"{kind} {file_id} 1 {as_seconds(start)} {as_seconds(duration)} {NA} {NA} {name} {NA} {NA}\n"
        for kind, start, duration, name in lines
    )


def _one_word_names(speakers: list[str]) -> dict[str, str]:
    """Spaces become underscores, without making one speaker of "Ann Lee" and "Ann_Lee"."""
    names = {name: name for name in speakers if " " not in name and name != NA}
    for name in speakers:
        if name not in names:
            word = name.replace(" ", "_")
            while word == NA or word in names.values():
                word += "_"
            names[name] = word
    return names
