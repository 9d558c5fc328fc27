"""A project's results as files."""

from collections.abc import Callable
from operator import attrgetter

from clustering.formats.delimited import write_rows
from clustering.scoring import Scores
from diarize_web.recordings.models import Recording
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.results import Results

SCORES = list(Scores().as_dict())
COUNTS = ["speech_seconds", "recordings", "true_speakers", "found_speakers"]


def results_csv(
    results: Results,
    name_of: Callable[[Recording], str] = attrgetter("name"),
    names_of: Callable[[Configuration], tuple[str, str]] = attrgetter("title", "key"),
) -> str:
    """A row for each recording and configuration, and then one for each configuration's total."""
    results.score_missing()
    columns, totals = results.columns(), results.totals
    names = {total.configuration: names_of(total.configuration) for total in totals}
    collar, overlap = str(results.collar_ms / 1000), str(results.skip_overlap).lower()

    def row(name: str, of: Configuration, scores: Scores, found: int, count: int = 1, note: str = "") -> list[str]:
        title, key = names[of]
        numbers = [*scores.as_dict().values(), scores.speech_ms / 1000, count, scores.speakers, found]
        return [
            name,
            title,
            collar,
            *("" if one is None else str(round(one, 4)) for one in numbers),
            overlap,
            key,
            note,
        ]

    table = [["recording", "method", "collar", *SCORES, *COUNTS, "skip_overlap", "configuration", "note"]]
    for recording in results.recordings.only("name", "project"):
        table += [
            row(name_of(recording), of, *columns[of][recording.id]) for of in names if recording.id in columns[of]
        ]
    different = "" if results.are_comparable() else "The totals cover different recordings."
    note = f"{different} {results.left_out}".strip()
    table += [row("TOTAL", one.configuration, one.scores, one.found_speakers, one.recordings, note) for one in totals]
    return write_rows(table)
