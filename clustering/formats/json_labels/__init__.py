"""JSON: ours, `{"turns": [{"start", "end", "speaker"}]}`, the like from other tools, and their `dialects`."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import Any

from clustering.errors import LabelError
from clustering.formats import words
from clustering.formats.json_labels.dialects import DIALECTS, Dialect, RawTurn, at
from clustering.formats.label_file import (
    UNNAMED,
    Entry,
    LabelFile,
    NotLabels,
    check_count,
    clean_name,
    gather,
    named_turn,
    parse_each,
    within_count,
)
from clustering.formats.source import RawFile
from clustering.formats.tables.columns import MAX_COLUMNS, from_header
from clustering.formats.tables.rows import read_table
from clustering.formats.target import Target
from clustering.formats.times import parse_seconds, quoted, span_ms
from clustering.timeline import Diarization, Span, Turn

LISTS = ("turns", "segments", "diarization", "utterances", "results", "output")
TOOLS = ", ".join(sorted({dialect.tool for dialect in DIALECTS}, key=str.lower))
EXPECTED = (
    'expected {"turns": [{"start": 1.0, "end": 2.5, "speaker": "Ann"}, ...]}, or just that list, '
    f"or the JSON of {TOOLS} or WhisperX."
)


def read(file: RawFile) -> LabelFile:
    file.check_pieces(b",", b"[", b"{")
    document = _parse(file.text.strip() or "[]")
    if dialect := next((one for one in DIALECTS if one.recognises(document)), None):
        return _read_dialect(dialect, document)
    labels = _read_turns(document, file.duration_ms)
    if isinstance(regions := at(document, "unscored"), list):
        unscored = tuple(_span(at(one, "start"), at(one, "end")) for one in regions)
        return replace(labels, recordings={"": replace(labels.pick(), unscored=unscored)})
    return labels


def _parse(text: str) -> Any:
    """JSON Lines, an object on each line, give a list."""
    if re.match(r"\{.*\}\s*[\r\n]\{", text):
        text = "[" + re.sub(r"\}(\s*[\r\n])\{", r"},\1{", text) + "]"
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise LabelError(f"it is not valid JSON ({error}).") from error


def _read_dialect(dialect: Dialect, document: Any) -> LabelFile:
    notes: list[str] = []
    try:
        segments = within_count(dialect.segments(document, notes))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        problem = (
            f"lacks {quoted(str(error.args[0]))}" if isinstance(error, KeyError) else "has a value of the wrong kind"
        )
        raise LabelError(f"it looks like JSON from {dialect.tool}, but {problem}.") from error
    is_unnamed = bool(segments) and all(segment.speaker in (None, "") for segment in segments)

    def entry(segment: RawTurn) -> Entry:
        speaker = UNNAMED if is_unnamed else _text(segment.speaker, is_time=False)
        return clean_name(segment.file), named_turn(_span(segment.start, segment.end), speaker, required=False)

    entries = parse_each(enumerate(segments, 1), entry, "segment")
    if segments and segments[0].is_word:
        entries, notes = words.turns_of(entries), [*notes, words.NOTE]
    unnamed = f"this JSON from {dialect.tool} doesn't say who spoke. Make it again with speaker labels switched on."
    return LabelFile(gather(entries, dict.fromkeys(notes)), without_speakers=unnamed if is_unnamed else "")


def _span(start: Any, end: Any) -> Span:
    return span_ms(parse_seconds(str(start)), parse_seconds(str(end)))


def _read_turns(found: Any, duration_ms: int | None) -> LabelFile:
    """A list of objects is a table, whose keys are its headings."""
    while isinstance(found, dict):
        listed = [found[key] for key in LISTS if key in found]
        found = next(filter(None, listed), listed[0] if listed else None)
    if not isinstance(found, list) or not all(isinstance(turn, dict) for turn in found):
        raise NotLabels(EXPECTED)
    if not found:
        return LabelFile()
    check_count(len(found))
    keys = list(dict.fromkeys(key for turn in found for key in turn))[:MAX_COLUMNS]
    columns = from_header(keys)
    if columns is None:
        raise NotLabels(EXPECTED)
    times = {keys[columns.index[role]] for role in columns.units}
    rows = enumerate(([_text(turn.get(key), key in times) for key in keys] for turn in found), 1)
    labels = read_table(replace(columns, may_lack_speaker=True), rows, duration_ms, "turn")
    if not any(recording.turns or not recording.notes for recording in labels.recordings.values()):
        raise LabelError("none of its turns has a speaker's name or number.")
    return labels


def _text(value: Any, is_time: bool) -> str:
    if is_time and isinstance(value, float):
        return f"{value:.6f}"
    return str(value) if isinstance(value, str | int | float) else ""


def write(diarization: Diarization, target: Target) -> str:
    turns = ",".join(f"\n  {json.dumps(_as_json(turn), ensure_ascii=False)}" for turn in diarization)
    keys = dict(target.about)
    if diarization.unscored:
        keys["unscored"] = [{"start": start / 1000, "end": end / 1000} for start, end in diarization.unscored]
    head = "".join(f"{json.dumps(key)}: {json.dumps(value, default=str)}, " for key, value in keys.items())
    return f'{{{head}"turns": [{turns}\n]}}\n'


def _as_json(turn: Turn) -> dict[str, Any]:
    fields = {"start": turn.start_ms / 1000, "end": turn.end_ms / 1000, "speaker": turn.speaker}
    return fields if turn.confidence is None else {**fields, "confidence": round(turn.confidence, 3)}
