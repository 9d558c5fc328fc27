"""Which column holds what."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

from clustering.errors import LabelError
from clustering.formats.times import quoted

MAX_COLUMNS = 64  # those further right are not looked at

SPEAKER_WORDS = "speaker|spkr?|talker|sprecher(in)?|locuteur|hablante|parlante|falante|spreker"

# For each role, its headings, the likeliest first. They are matched in lower case, without accents or punctuation.
HEADINGS = {
    "start": ["start|begin|beg|onset|from|[tx]min|debut|anfang|beginn|von|inicio|inizio", "offset|time|timestamp"],
    "end": ["end|stop|finish|to|until|[tx]max|fin|ende|bis|fine|fim", "offset"],
    "duration": ["duration|dur|length|dauer|duree|duracion|durata|duracao"],
    "speaker": [
        SPEAKER_WORDS,
        "participant|who|person|voice",
        f"({SPEAKER_WORDS}|voice)(type|role|code|class)",
        "tier|name",
        "label|cluster|role|annotation",
    ],
    "file": [
        "(audio|media|sound|wav|rec|recording|source)?(file|filepath|path)|recording|reco|uri",
        "audio|wav|meeting|session|conversation|interview|episode|call",
    ],
    "confidence": ["confidence"],
}
FILLER = "(turn|segment|seg|utterance|utt|time|stamp|zeit|at|in|id|name|label|tag|code|no|number|s|secs?|seconds?"
FILLER += "|ms|msecs?|millis|milliseconds?|mins?|minutes?|hours?|h|hh|mm|ss){0,6}"
PATTERNS = {role: [re.compile(f"{FILLER}({words}){FILLER}") for words in ranks] for role, ranks in HEADINGS.items()}

UNITS = {  # tried in order on a heading's words
    "minutes:seconds": r"\bm+(in)?:s",
    "hours:minutes": r"\bh+:m",
    "minutes.seconds": r"\b(mm?|mins?)[.,](ss?|secs?)\b",
    "seconds": r"\b(ss?|secs?|seconds?)\b",
    "milliseconds": r"\b(ms|msecs?|millis|milliseconds?)\b",
    "minutes": r"\b(mins?|minutes?)\b",
    "hours": r"\b(h|hrs?|hours?)\b",
    "samples or frames": r"\b(samples?|frames?)\b",
}


@dataclass(frozen=True)
class Columns:
    """Each role's column, and the unit that the headings of the times name, if any."""

    index: dict[str, int]
    units: dict[str, str]
    width: int
    headings: Sequence[str] = ()
    may_lack_speaker: bool = False  # a tool leaves it out where it could not tell, where a person has forgotten it

    @property
    def headings_in_lower_case(self) -> list[str]:
        return [heading.strip().lower() for heading in self.headings]

    def cell(self, row: Sequence[str], role: str) -> str:
        column = self.index.get(role, len(row))
        return row[column].strip() if column < len(row) else ""

    def with_units_from(self, row: Sequence[str]) -> Columns | None:
        """If this row, the one under the header, gives units instead of times."""
        cells = {role: self.cell(row, role) for role in self.units}
        if all(cell == "-" or (_unit(cell) and not re.search(r"\d", cell)) for cell in cells.values()):
            return replace(self, units={role: _unit(cell) or self.units[role] for role, cell in cells.items()})
        return None


def from_header(row: Sequence[str]) -> Columns | None:
    """The columns, if this row names a start, and an end or a duration."""
    keys = [_key(heading) for heading in row[:MAX_COLUMNS]]
    index: dict[str, int] = {}
    for role, patterns in PATTERNS.items():
        matches = (i for pattern in patterns for i, key in enumerate(keys) if pattern.fullmatch(key))
        if (column := next((i for i in matches if i not in index.values()), None)) is not None:
            index[role] = column
    if "start" not in index:  # ELAN in another language: begin and end come first
        clocks = [i for i, heading in enumerate(row[:MAX_COLUMNS]) if heading.endswith(" - hh:mm:ss.ms")]
        index |= dict(zip(("start", "end"), clocks, strict=False))
    if "start" not in index or not index.keys() & {"end", "duration"}:
        return None
    for column in index.values():
        if row.count(row[column]) > 1:
            raise LabelError(f"two columns are headed {quoted(row[column])}. Rename one.")
    units: dict[str, str] = {role: _unit(row[index[role]]) for role in ("start", "end", "duration") if role in index}
    return Columns(index, units, len(row), row)


def without_header(row: Sequence[str]) -> Columns | None:
    """Two times and a name need no header: the first time is the start, and the second is the end."""
    filled = [i for i, cell in enumerate(row) if cell.strip()]
    times = [i for i in filled if re.fullmatch(r"\d[\d:.,]*", row[i].strip())]
    if len(filled) != 3 or len(times) != 2:
        return None
    (speaker,) = set(filled) - set(times)
    return Columns({"start": times[0], "end": times[1], "speaker": speaker}, {}, len(row))


def _key(heading: str) -> str:
    bare = re.sub(r"[(\[].*", "", heading[:80])
    return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", bare).lower())


def _unit(heading: str) -> str:
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", heading[:80]).lower()
    words = re.sub(r"^(start|end|duration)", r"\1 ", words)
    return next((unit for unit, pattern in UNITS.items() if re.search(pattern, words)), "")
