"""Labels to and from pyannote's `Annotation` and a data frame's rows. Neither library has to be installed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from clustering.errors import LabelError
from clustering.formats.label_file import gather, named_turn, parse_each
from clustering.formats.tables.columns import from_header
from clustering.formats.tables.rows import read_table
from clustering.formats.times import span_ms
from clustering.timeline import Diarization


def to_annotation(labels: Diarization, uri: str | None = None) -> Any:
    from pyannote.core import Annotation, Segment  # whoever wants one has it

    annotation = Annotation(uri)
    for track, turn in enumerate(labels):
        annotation[Segment(turn.start_ms / 1000, turn.end_ms / 1000), track] = turn.speaker
    return annotation


def from_annotation(annotation: Any) -> Diarization:
    """Also takes what a pyannote 4 pipeline returns, which holds the annotation."""
    tracks = getattr(annotation, "speaker_diarization", annotation).itertracks(yield_label=True)
    turns = parse_each(
        enumerate(tracks, 1), lambda track: named_turn(span_ms(track[0].start, track[0].end), str(track[2])), "track"
    )
    return gather(("", turn) for turn in turns).get("", Diarization())


def to_rows(labels: Diarization) -> list[dict[str, Any]]:
    has_confidence = any(turn.confidence is not None for turn in labels)
    return [
        {"start": turn.start_ms / 1000, "end": turn.end_ms / 1000, "speaker": turn.speaker}
        | ({"confidence": turn.confidence} if has_confidence else {})
        for turn in labels
    ]


def from_rows(rows: Any) -> Diarization:
    """Columns are named as a spreadsheet's may be. Times are in seconds unless their column's name says otherwise."""
    records = list(_records(rows))
    if not records:
        return Diarization()
    keys = list(records[0])
    columns = from_header([str(key) for key in keys])
    if columns is None or "speaker" not in columns.index:
        raise LabelError(f"Rows need a start, an end or a duration, and a speaker. These have {keys[:10]}.")
    times = {keys[columns.index[role]] for role in columns.units}
    columns.units.update({role: unit or "seconds" for role, unit in columns.units.items()})
    cells = ([_cell(record.get(key), key in times) for key in keys] for record in records)
    return read_table(columns, enumerate(cells, 1), None).pick()


def _records(rows: Any) -> Iterable[Mapping[Any, Any]]:
    if hasattr(rows, "to_dicts"):  # polars
        return rows.to_dicts()
    if hasattr(rows, "to_dict"):  # pandas
        return rows.to_dict("records")
    as_tuple = ("start", "end", "speaker")
    return (
        row if isinstance(row, Mapping) else dict(zip(getattr(row, "_fields", as_tuple), row, strict=False))
        for row in rows
    )


def _cell(value: Any, is_time: bool) -> str:
    if value is None or str(value) in ("nan", "<NA>", "NaT"):
        return ""
    if hasattr(value, "total_seconds"):
        value = value.total_seconds()
    return f"{value:.6f}" if is_time and isinstance(value, float) else str(value)
