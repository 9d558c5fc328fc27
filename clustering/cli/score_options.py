"""The options that say how to score and what to print, shared by `diarize score` and `diarize sweep`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from clustering.cli.files import FILE_OR_FOLDER
from clustering.evaluation import Evaluation
from clustering.reports import scores as layouts
from clustering.reports.tables import latex_table, text_table
from clustering.scoring import MEASURES


def score_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the fields of `Report`."""
    options = [
        click.option("--uem", type=FILE_OR_FOLDER, metavar="FILE", help="Score only the regions in this UEM file."),
        click.option(
            "--collar", default=0.0, metavar="SECONDS", help="Leave this out of DER on each side of a boundary."
        ),
        click.option("--skip-overlap", is_flag=True, help="Leave overlapping speech out of DER."),
        click.option(
            "--measure",
            "measures",
            multiple=True,
            type=click.Choice(list(MEASURES), case_sensitive=False),
            help="Show only this score. May be repeated.",
        ),
        click.option("--mean", "as_mean", is_flag=True, help="Give the mean over recordings, not the pooled total."),
        click.option("--by-recording", is_flag=True, help="A row for each recording, with the counts of speakers."),
        click.option("--latex", is_flag=True, help="Print the table as LaTeX."),
        click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@dataclass(frozen=True)
class Report:
    uem: Path | None
    collar: float
    skip_overlap: bool
    measures: Sequence[str]
    as_mean: bool
    by_recording: bool
    latex: bool
    as_json: bool

    def __post_init__(self) -> None:
        if self.as_json and (self.latex or self.measures or self.by_recording):
            raise click.UsageError("--latex, --measure and --by-recording shape a table, and don't go with --json.")

    def print(self, systems: Mapping[str, Evaluation], title: str = "") -> None:
        """Rows are systems where there is a `title` for them, and otherwise the recordings of the only one."""
        files = next(iter(systems.values())).files
        remarks = []
        if self.by_recording:
            brief = ["der"] if len(systems) > 1 else list(MEASURES)
            rows, totals = layouts.as_in_the_papers(systems, self.measures or brief), 2
            remarks.append("MEAN weighs every recording the same. TOTAL pools them.")
        elif title or self.as_mean:
            rows, totals = layouts.by_system(systems, self.measures or layouts.ALL, self.as_mean, title or "system"), 0
            how = "The mean" if self.as_mean else "Pooled"
            remarks.append(f"{how} over {len(files)} recording{'s' * (len(files) != 1)}.")
        else:
            rows, totals = layouts.by_recording(files, self.measures or layouts.ALL), int(len(files) > 1)
        if title == "system" and (differences := layouts.differences(systems, self.measures or ["der"])):
            remarks += ["Differences of pooled totals, with a bootstrap over recordings:", *differences]
        overlap, inside = (
            "not scored" if self.skip_overlap else "scored",
            f" Only inside {self.uem}." if self.uem else "",
        )
        remarks.append(f"DER: collar {self.collar:g} s on each side, overlap {overlap}.{inside}")
        remarks.append("acp, asp and K run from 0 to 1; the others are in percent.")
        under = "\n".join(remarks)
        click.echo(latex_table(rows, totals, under) if self.latex else f"{text_table(rows)}\n\n{under}")
