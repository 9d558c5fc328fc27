"""`diarize sweep`."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from clustering.cli.batches import for_each, recordings_in, say
from clustering.cli.files import FILE_OR_FOLDER, encoding_option, output_names
from clustering.cli.method_options import given_options, method_options, run_options
from clustering.cli.score_options import Report, score_options
from clustering.errors import LabelError
from clustering.evaluation import Evaluation, regions_in
from clustering.formats import find_file_id, write_labels
from clustering.formats.folders import LabelFolder
from clustering.methods.registry import METHODS
from clustering.progress import Progress
from clustering.reports.figures import lines_svg
from clustering.scoring import MEASURES, Scores
from clustering.timeline import Diarization


def _varied(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = defaultdict(list)
    for text in texts:
        name, _, values = text.partition("=")
        if not values.strip():
            raise click.BadParameter("give an option and its values, such as threshold=0.5,0.6,0.7.")
        varied[name.strip().lstrip("-").replace("-", "_")] += [value.strip() for value in values.strip(" ,").split(",")]
    return dict(varied)


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.option("--reference", required=True, type=FILE_OR_FOLDER, metavar="DIR", help="Label files, matched by name.")
@click.option(
    "--vary", multiple=True, callback=_varied, metavar="OPTION=V1,V2", help="Try each value. May be repeated."
)
@run_options
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Keep the labels here.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE.svg", help="Draw the scores.")
@score_options
@encoding_option
@method_options
def sweep(
    files: tuple[Path, ...],
    reference: Path,
    vary: dict[str, list[str]],
    method: str,
    segments: Path | None,
    channels: list[int] | None,
    out: Path | None,
    plot: Path | None,
    encoding: str | None,
    **flags: Any,
) -> None:
    """Run a method on each FILE, or folder, with every combination of the varied options, and score each.

    A value may be 'auto', the method's default. A count may be 'reference', each recording's true count of speakers.
    A recording that fails is left out of every row, and the exit status is then 1.
    """
    from clustering.sweeps import Sweep, configurations

    report = Report(**{field.name: flags.pop(field.name) for field in fields(Report)})
    tried = configurations(METHODS[method], given_options(METHODS[method], flags), vary)
    if segments:
        METHODS[method].check_takes_segments()
    if plot and not (vary and all(isinstance(options[next(iter(vary))], int | float) for options in tried)):
        raise click.UsageError("--plot draws scores against the first --vary, whose values must all be numbers.")
    work = Sweep(METHODS[method], tried, channels or (), report.collar, report.skip_overlap)
    titles = [_title(options, list(vary)) or method for options in tried]
    names = output_names(recordings_in(files))
    references = LabelFolder(reference, "reference", len(names) > 1, encoding)
    given = LabelFolder(segments, "segments", len(names) > 1, encoding) if segments else None
    regions = regions_in(report.uem, encoding) if report.uem else None
    for note in references.notes:
        click.echo(f"Warning: {note}", err=True)

    def run(file: Path, progress: Progress) -> list[tuple[Diarization, Scores]]:
        uem = None
        if regions is not None:
            if (listed := find_file_id(regions, file.name)) is None:
                raise LabelError(f"it is not in {report.uem}.")
            uem = regions[listed]
        return work.run(file, references.of, given.of if given else None, uem, progress)

    for file, outcomes in for_each(list(names), run):
        work.add(names[file], outcomes)
        for note in dict.fromkeys(note for found, _ in outcomes for note in found.notes):
            say(f"  {note}")
        for title, (found, _) in zip(titles, outcomes, strict=True) if out else ():
            (folder := Path(out or "", title)).mkdir(parents=True, exist_ok=True)
            write_labels(found, folder / f"{names[file]}.rttm")
    if work.evaluations[0].files:
        rows = [
            {"method": method, "options": options, **_scores(one, report)}
            for options, one in zip(tried, work.evaluations, strict=True)
        ]
        if report.as_json:
            click.echo(json.dumps(rows, indent=2))
        else:
            report.print(dict(zip(titles, work.evaluations, strict=True)), "options")
        if plot:
            plot.write_text(_figure(rows, list(vary), (report.measures or ["der"])[0]), encoding="utf-8")
    if len(work.evaluations[0].files) < len(names):
        raise SystemExit(1)


def _title(options: dict[str, Any], names: list[str]) -> str:
    return ",".join(f"{name}={'auto' if options[name] is None else str(options[name]).lower()}" for name in names)


def _scores(evaluation: Evaluation, report: Report) -> dict[str, float | None]:
    values = evaluation.overall(report.as_mean)
    return {name: values[name] for name in MEASURES}


def _figure(rows: list[dict[str, Any]], varied: list[str], measure: str) -> str:
    """The first varied option runs along the axis, and each combination of the others is a line."""
    series = defaultdict(list)
    for row in rows:
        if row[measure] is not None:
            series[_title(row["options"], varied[1:])].append((row["options"][varied[0]], row[measure]))
    return lines_svg(series, varied[0], MEASURES[measure].title + ", %" * MEASURES[measure].percent)
