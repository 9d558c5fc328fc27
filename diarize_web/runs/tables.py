"""A project's results as tables: every number as CSV, and the papers' layout for the page and for LaTeX."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from clustering.formats.delimited import write_rows
from clustering.reports.tables import latex_table
from clustering.scoring import MEASURES, Scores
from diarize_web.recordings.models import Recording
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.results import Cell, Results

SCORES = list(Scores().as_dict())
COUNTS = ["speech_seconds", "recordings", "true_speakers", "found_speakers"]
PRINTED_TOGETHER = (("der", "jer"), ("gc", "ch"), ("acp", "asp", "k"))
NOTHING = "–"

Values = Mapping[str, float | None]


class PaperTable(NamedTuple):
    """A row is a name and the true number of speakers, and then the `headings` under each of the `titles`."""

    titles: list[str]
    headings: list[str]
    rows: list[list[str]]
    totals: list[list[str]]


def heading_of(measure: str) -> str:
    return MEASURES[measure].title + (" %" if MEASURES[measure].percent else "")


def results_csv(
    results: Results,
    name_of: Callable[[Recording], str] = attrgetter("name"),
    names_of: Callable[[Configuration], tuple[str, str]] = attrgetter("title", "key"),
    with_means: bool = False,
) -> str:
    """A row for each recording and configuration, and then one for each configuration's total."""
    results.score_missing()
    names = {total.configuration: names_of(total.configuration) for total in results.totals}
    collar, overlap = str(results.collar_ms / 1000), str(results.skip_overlap).lower()

    def row(name: str, of: Configuration, numbers: Iterable[float | None], note: str = "") -> list[str]:
        title, key = names[of]
        texts = ("" if number is None else str(round(number, 4)) for number in numbers)
        return [name, title, collar, *texts, overlap, key, note]

    def numbers(scores: Scores, found_speakers: int, recordings: int = 1) -> list[float | None]:
        return [*scores.as_dict().values(), scores.speech_ms / 1000, recordings, scores.speakers, found_speakers]

    table = [["recording", "method", "collar", *SCORES, *COUNTS, "skip_overlap", "configuration", "note"]]
    for recording in results.recordings.only("name", "project"):
        cells = ((of, results.all_columns[of].get(recording.id)) for of in names)
        table += [row(name_of(recording), of, numbers(*cell)) for of, cell in cells if cell]
    note = " ".join(results.caveats())
    for one in results.totals:
        table.append(row("TOTAL", one.configuration, numbers(one.scores, one.found_speakers, one.recordings), note))
    for one in results.totals if with_means else ():
        means = [*results.mean(one.configuration).values(), None, one.recordings, None, None]
        table.append(row("MEAN", one.configuration, means, note))
    return write_rows(table)


def totals_table(results: Results) -> list[list[str]]:
    """The header, and every score of each configuration: pooled, and as the mean over its recordings."""
    table = [["Configuration", "Total", "Recordings", "Right count", *map(heading_of, MEASURES)]]
    for one in results.totals:
        counts = [str(one.recordings), str(one.right_counts)]
        table.append([one.configuration.title, "Pooled", *counts, *_texts(one.scores.as_dict(), MEASURES)])
        table.append(["", "Mean", "", "", *_texts(results.mean(one.configuration), MEASURES)])
    return table


def paper_table(results: Results, recordings: Iterable[Recording], measure: str) -> PaperTable:
    """With the scores that papers print beside this one. Its totals are over all recordings."""
    measures = next(group for group in PRINTED_TOGETHER if measure in group)

    def texts(cell: Cell | None) -> list[str]:
        return [str(cell.found_speakers) if cell else NOTHING, *_texts(cell.scores.as_dict() if cell else {}, measures)]

    rows = []
    for recording in recordings:
        cells = [results.all_columns[one.configuration].get(recording.id) for one in results.totals]
        true_speakers = next((str(cell.scores.speakers) for cell in cells if cell), NOTHING)
        rows.append([recording.name, true_speakers, *(text for cell in cells for text in texts(cell))])
    means, pooled, counts = ["Mean", ""], ["Pooled", ""], ["Recordings", ""]
    for one in results.totals:
        means += ["", *_texts(results.mean(one.configuration), measures)]
        pooled += ["", *_texts(one.scores.as_dict(), measures)]
        counts += ["", *[str(one.recordings)] * len(measures)]
    titles = [one.configuration.title for one in results.totals]
    return PaperTable(titles, ["Found", *map(heading_of, measures)], rows, [means, pooled, counts])


def results_latex(results: Results, measure: str) -> str:
    results.score_missing()
    titles, headings, rows, totals = paper_table(results, results.recordings.only("name", "project"), measure)
    above = ["", "", *(text for title in titles for text in [title, *[""] * (len(headings) - 1)])]
    by_recording = [above, ["Recording", "Speakers", *headings * len(titles)], *rows, *totals]
    comment = "\n".join([results.how_scored, *results.caveats()])
    return f"{latex_table(totals_table(results), 0, comment)}\n\n{latex_table(by_recording, len(totals))}\n"


def _texts(values: Values, measures: Iterable[str]) -> list[str]:
    return [MEASURES[measure].format(values.get(measure)) for measure in measures]
