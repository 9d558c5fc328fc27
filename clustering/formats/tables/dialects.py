"""Tables that a tool exports in a shape of its own. Any other table is read by its headings alone."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, takewhile

from clustering.errors import LabelError
from clustering.formats.label_file import LabelFile, Tier, clean_name
from clustering.formats.source import RawFile
from clustering.formats.tables.columns import MAX_COLUMNS, Columns
from clustering.formats.tables.rows import ROWS_ABOVE_HEADER, Row, filled_rows, find_table, read_table, timed_rows
from clustering.formats.tiers import RawTier, check_tier_count, read_tiers
from clustering.formats.times import parse_seconds

Annotations = Callable[[Sequence[str]], Iterable[tuple[str, str, str]]]  # a row's tiers, participants and texts

ELAN_HEADING = re.compile(r".* - (hh:mm:ss\.ms|ss\.msec|msec|PAL|PAL-50fps|NTSC)", re.IGNORECASE)
FRACTION = re.compile(r"[.,]\d*[1-9]\d*$|:|s$")
ELAN_TIMES = {  # the ways in which it can write each of begin, end and duration, in its order
    "clock": r"\d\d:\d\d:\d\d[.,]\d{3}",
    "seconds": r"\d+[.,]\d+",
    "milliseconds": r"\d+",
    "frames": r"\d\d:\d\d:\d\d[:;]\d\d",
}


def read_rows(rows: Iterable[Row], file: RawFile, row_name: str) -> LabelFile | None:
    """None if the rows are no table of labels."""
    filled = filled_rows(rows)
    top = list(islice(filled, ROWS_ABOVE_HEADER))
    if table := find_table(top, filled):
        columns, body = table
        if annotations := _tier_and_text(columns) or _elan_columns(columns):
            return _from_tiers(columns, body, annotations, file, row_name)
        if "segment_onset" in columns.headings_in_lower_case:
            columns, body = _child_project(columns, list(body))
        if columns.headings_in_lower_case == ["labels", "start", "stop"]:
            return _ina_speech_segmenter(columns, list(body), file, row_name)
        return read_table(columns, body, file.duration_ms, row_name)
    # Lines above ELAN's rows name the media, or are somebody's title.
    first = next((n for n, (_, row) in enumerate(top) if sum(map(bool, row)) > 2 and row[0][:1] != "#"), None)
    if first is not None and (elan := _elan_rows(top[first][1])):
        return _from_tiers(elan[0], chain(top[first:], filled), elan[1], file, row_name)
    return None


def _tier_and_text(columns: Columns) -> Annotations | None:
    """Praat's "Down to Table", and ELAN's rows once someone has given them a header."""
    headings = columns.headings_in_lower_case
    text = next((headings.index(word) for word in ("text", "annotation", "value") if word in headings), None)
    if text is None or "tier" not in headings or columns.index.get("speaker") != headings.index("tier"):
        return None
    tier = headings.index("tier")
    return lambda row: [(_cell(row, tier), "", _cell(row, text).strip("?") and _cell(row, text))]  # Praat's blank: ?


def _elan_columns(columns: Columns) -> Annotations | None:
    """ELAN's tab-delimited text with a column for each tier."""
    headings = [heading.strip() for heading in columns.headings]
    if not headings or not ELAN_HEADING.fullmatch(headings[columns.index["start"]]):
        return None
    if "tier" in columns.headings_in_lower_case:
        return None
    tiers = {
        column: heading
        for column, heading in enumerate(headings[:MAX_COLUMNS])
        if heading.lower() not in ("", "file", "file path")
        if not ELAN_HEADING.fullmatch(heading)
    }
    return lambda row: [(name, "", text) for column, name in tiers.items() if (text := _cell(row, column))]


def _elan_rows(first: Sequence[str]) -> tuple[Columns, Annotations] | None:
    """ELAN's tab-delimited text as it comes, with no header: tier, participant, times, text, and perhaps the file."""
    kinds = [
        next((kind for kind, form in ELAN_TIMES.items() if re.fullmatch(form, cell.strip())), "")
        for cell in first[:MAX_COLUMNS]
    ]
    start = next((column for column, kind in enumerate(kinds[:3]) if kind), 0)
    times = list(takewhile(bool, kinds[start:]))
    if not times or times[0] == "frames" or times[0] not in times[1:]:
        return None
    ways = times.index(times[0], 1)
    is_timed = [parse_seconds(first[start + ways * n].strip()) for n in range(3) if times[ways * n :][:1] == times[:1]]
    has_duration = len(is_timed) == 3 and abs(is_timed[1] - is_timed[0] - is_timed[2]) < 0.002
    if not (has_duration or times[0] == "clock" or (start == 2 and first[1].strip() in ("", first[0].strip()))):
        return None
    text = start + ways * (3 if has_duration else 2)
    index = {"start": start, "end": start + ways}
    if source := [column for column in range(text + 1, len(kinds)) if first[column].strip().endswith(".eaf")]:
        index["file"] = source[0]
    unit = "milliseconds" if times[0] == "milliseconds" else ""
    columns = Columns(index, {"start": unit, "end": unit}, MAX_COLUMNS)
    return columns, lambda row: [
        (_cell(row, 0) if start else "default", _cell(row, 1) if start == 2 else "", _cell(row, text))
    ]


def _child_project(columns: Columns, rows: list[Row]) -> tuple[Columns, Iterator[Row]]:
    """ChildProject counts milliseconds, and has only a kind of speaker where it lacks an id."""
    if not any(FRACTION.search(columns.cell(row, role)) for _, row in rows for role in columns.units):
        columns = replace(columns, units=dict.fromkeys(columns.units, "milliseconds"))
    speaker = columns.index.get("speaker")
    headings = columns.headings_in_lower_case
    kind = headings.index("speaker_type") if "speaker_type" in headings else speaker

    def named(row: Sequence[str]) -> Sequence[str]:
        if speaker is None or kind is None or _cell(row, speaker) not in ("", "NA"):
            return row
        return [*row[:speaker], "" if _cell(row, kind) == "NA" else _cell(row, kind), *row[speaker + 1 :]]

    return replace(columns, may_lack_speaker=True), ((number, named(row)) for number, row in rows)


def _ina_speech_segmenter(columns: Columns, rows: list[Row], file: RawFile, row_name: str) -> LabelFile:
    """Its labels are kinds of sound. Those of speech serve as segments."""
    kinds = {_cell(row, 0) for _, row in rows}
    if not kinds <= {"male", "female", "speech", "music", "noise", "noEnergy"}:
        return read_table(columns, rows, file.duration_ms, row_name)
    speech = [(number, row) for number, row in rows if _cell(row, 0) in ("male", "female", "speech")]
    reason = "inaSpeechSegmenter tells speech from music, and men from women, but doesn't say who spoke."
    return replace(read_table(columns, speech, file.duration_ms, row_name), without_speakers=reason)


def _from_tiers(
    columns: Columns, rows: Iterable[Row], annotations: Annotations, file: RawFile, row_name: str
) -> LabelFile:
    timed, notes = timed_rows(columns, rows, file.duration_ms, row_name)
    by_file: dict[str, dict[str, RawTier]] = defaultdict(dict)
    for _, (span, row) in timed:
        tiers = by_file[clean_name(columns.cell(row, "file"))]
        for name, participant, text in annotations(row):
            if not name:
                raise LabelError(f"the annotation at {span[0] / 1000:g} s has no tier.")
            tier = tiers.setdefault(name, RawTier(clean_name(name), participant=clean_name(participant)))
            tier.intervals.append((span, text))
            check_tier_count(len(tiers))
    recordings = {}
    summary: dict[str, Tier] = {}
    for file_id, tiers in by_file.items():
        if not any(text for tier in tiers.values() for _, text in tier.intervals):  # segmented, not yet transcribed
            for tier in tiers.values():
                tier.intervals = [(span, tier.name) for span, _ in tier.intervals]
        found = read_tiers(list(tiers.values()), file.tiers).noting(*notes)
        recordings[file_id] = found.pick()
        summary |= {tier.name: tier for tier in found.tiers}
    return LabelFile(recordings, tuple(summary.values()))


def _cell(row: Sequence[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""
