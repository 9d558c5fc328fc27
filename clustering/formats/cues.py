"""The cues of WebVTT and SRT files.

The caption libraries pass over a cue whose times they can't read. Here that is an error, with its line.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from clustering.errors import LabelError
from clustering.formats.label_file import parse_each, within_count
from clustering.formats.source import RawFile
from clustering.formats.times import as_clock, parse_seconds, quoted, span_ms

MAX_CUE_LENGTH = 50_000
JOINER = "\u2060"  # invisible. SRT has no escapes, so this is put inside whatever would be taken for markup.

TIMING = re.compile(r"([\d:.,]+)\s*(?:-{1,3}>|[–—]>|→)\s*([\d:.,]+)(?:\s|$)")
MEANT_AS_TIMING = re.compile(r"\S{0,20}\d\S{0,20} *--> |\d+:\d\d:\d\d[.,]\d+\W+\d+:\d\d|[\d:.,]+ *-->")
UNPADDED = r"(?:(?:0|[1-9]\d?):){2}(?:0|[1-9]\d?)\.(?:0|[1-9]\d{0,2})"
WEBEX_ID = re.compile(r'\d+ "([^"<>]{1,200})" \(\d+\)')  # it names the speaker above the times
NOT_A_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")
TAGS = r"b|i|u|s|c|v|lang|ruby|rt|font|span|br|p|em|strong|\d[\d:.]*+"  # and not <inaudible>, which is a word
MARKUP = re.compile(rf"</?(?:{TAGS})(?:[\s./][^<>]*)?>|\{{\\[^{{}}]*\}}", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Cue:
    """Words on screen for a time. `speaker` is empty where nobody is named."""

    start_ms: int
    end_ms: int
    text: str
    speaker: str = ""


def read_raw_cues(file: RawFile) -> list[Cue]:
    """With their markup and line breaks."""
    blocks = within_count(_blocks(file))
    if _is_old_teams([block[0] for _, block in blocks]):
        blocks = _from_old_teams(blocks)
    cues = list(parse_each(blocks, _parse))
    if not cues and file.text.strip() and not file.text.lstrip().startswith("WEBVTT"):
        raise LabelError("it has no caption times, such as 00:00:01,000 --> 00:00:02,500.")
    return cues


def _blocks(file: RawFile) -> Iterator[tuple[int, list[str]]]:
    """Each timing line, by its number, with the lines of text under it."""
    start, previous, above = 0, -1, ""
    block: list[str] = []
    is_comment = may_be_id = False
    for number, line in file.lines():
        after_blank, previous = number > previous + 1, number
        if MEANT_AS_TIMING.match(line) or TIMING.match(line):
            if block:
                yield start, block[:-1] if may_be_id and not after_blank else block
            webex = WEBEX_ID.fullmatch(above)
            start, block, is_comment, may_be_id = number, [line, f"<v {webex[1]}>"] if webex else [line], False, False
            above = ""
            continue
        above = line
        if after_blank:
            is_comment = bool(NOT_A_CUE.match(line))
        may_be_id = not is_comment and (after_blank or line.isdigit())
        if block and not is_comment:
            block.append(line)
    if block:
        yield start, block


def _is_old_teams(timings: list[str]) -> bool:
    """Teams used to pad no part of a time, not even the milliseconds: `0:0:2.90` is 2.090 s."""
    if not all(re.fullmatch(rf"{UNPADDED} --> {UNPADDED}", timing) for timing in timings):
        return False
    fractions = [fraction for timing in timings for fraction in re.findall(r"\.(\d+)", timing)]
    return any(len(one) == 3 for one in fractions) or all(one.endswith("0") for one in fractions)


def _from_old_teams(blocks: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """As WebVTT. Saved from Word, such a transcript has each name on a line of its own instead of in a tag."""
    has_name_lines = all(len(block) > 2 and not re.search(r"[<?!]|\w{3}\.$", block[1]) for _, block in blocks)
    for _, block in blocks:
        block[0] = re.sub(r"\.(\d+)", lambda fraction: f".{fraction[1]:0>3}", block[0])
        if has_name_lines:
            block[1] = f"<v {block[1]}>"
    return blocks


def _parse(block: list[str]) -> Cue:
    timing = TIMING.match(block[0])
    if timing is None:
        raise LabelError(f"{quoted(block[0])} is not a caption's start and end.")
    text = "\n".join(block[1:])
    if len(text) > MAX_CUE_LENGTH:
        raise LabelError(f"the caption is longer than {MAX_CUE_LENGTH:,} characters.")
    return Cue(*span_ms(parse_seconds(timing[1]), parse_seconds(timing[2])), text)


def plain_text(marked_up: str) -> str:
    try:
        return " ".join(html.unescape(MARKUP.sub("", marked_up)).replace("\0", "").replace(JOINER, "").split())
    except ValueError as error:
        raise LabelError("a caption holds a character number that is thousands of digits long.") from error


def write_cues(cues: Iterable[Cue], extension: str) -> str:
    """WebVTT names the speaker in a voice tag, and SRT before a colon."""
    blocks = ["WEBVTT\n"] if extension == "vtt" else []
    for number, cue in enumerate(cues, 1):
        if extension == "vtt":
            name, words = _escaped(cue.speaker), _escaped(cue.text)
            times = f"{as_clock(cue.start_ms)} --> {as_clock(cue.end_ms)}"
            text = f"<v {name}>{words or name}" if name else words
        else:
            times = f"{number}\n{as_clock(cue.start_ms, ',')} --> {as_clock(cue.end_ms, ',')}"
            name, words = _defused(cue.speaker), _defused(cue.text)
            name = re.sub(r"(?<=[:：])|^(?=[-–—\[(])", JOINER, name)  # as these announce a name
            text = f"{name}: {words}".rstrip() if name else words
        blocks.append(f"{times}\n{text}\n")
    return "\n".join(blocks)


def _escaped(text: str) -> str:
    return re.sub(r"\{(?=\\)|→", lambda letter: f"&#{ord(letter[0])};", html.escape(text, quote=False))


def _defused(text: str) -> str:
    if html.unescape(text) != text:
        text = text.replace("&", "&" + JOINER)
    return re.sub(r"(?<=<)(?=[\w/!?])|(?<=\{)(?=\\)|(?<=[->–—])(?=>)|(?=→)", JOINER, text)
