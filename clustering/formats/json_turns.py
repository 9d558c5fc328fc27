"""JSON: ours, `{"turns": [{"start", "end", "speaker"}]}`, and the like from other tools."""

from __future__ import annotations

import json
from typing import Any

from clustering.errors import LabelError
from clustering.formats.label_file import LabelFile, NotLabels, check_count
from clustering.formats.source import Source, Target
from clustering.formats.tables.columns import MAX_COLUMNS, from_header
from clustering.formats.tables.rows import read_table
from clustering.timeline import Diarization, Turn

LISTS = ("turns", "segments", "diarization", "utterances", "results", "output")
EXPECTED = 'expected {"turns": [{"start": 1.0, "end": 2.5, "speaker": "Ann"}, ...]}, or just that list.'


def read(source: Source) -> LabelFile:
    source.check_pieces(b",", b"[", b"{")
    try:
        found = json.loads(source.text.strip() or "[]")
    except (ValueError, RecursionError) as error:
        raise LabelError(f"it is not valid JSON ({error}).") from error
    while isinstance(found, dict):
        found = next((found[key] for key in LISTS if key in found), None)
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
    numbered = list(enumerate(found, 1))
    if "speaker" in columns.index:  # a transcriber leaves the field out where it could not tell
        numbered = [(number, turn) for number, turn in numbered if keys[columns.index["speaker"]] in turn]
    skipped = len(found) - len(numbered)
    notes = [f"Segments without a speaker were left out: {skipped}."] if skipped else []
    rows = ((number, [_text(turn.get(key), key in times) for key in keys]) for number, turn in numbered)
    return read_table(columns, rows, source.duration_ms, "turn", notes)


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
