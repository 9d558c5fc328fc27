"""`diarize score`."""

from __future__ import annotations

import json
from pathlib import Path

import click

from clustering.cli.files import encoding_option
from clustering.evaluation import Evaluation, evaluate
from clustering.scoring import MEASURES, Scores

LABELS = click.Path(exists=True, path_type=Path)
DER_PARTS = {"missed": "missed", "false_alarm": "false", "confusion": "confused"}


@click.command()
@click.argument("reference", type=LABELS)
@click.argument("hypothesis", type=LABELS)
@click.option("--uem", type=LABELS, metavar="FILE", help="Score only the regions in this UEM file.")
@click.option("--collar", default=0.0, metavar="SECONDS", help="Leave this out of DER on each side of a boundary.")
@click.option("--skip-overlap", is_flag=True, help="Leave overlapping speech out of DER.")
@encoding_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object instead of a table.")
def score(
    reference: Path,
    hypothesis: Path,
    uem: Path | None,
    collar: float,
    skip_overlap: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Score labels against a reference.

    Each is a label file in any format, or a folder of them.
    """
    evaluation = evaluate(reference, hypothesis, uem=uem, collar=collar, skip_overlap=skip_overlap, encoding=encoding)
    for warning in evaluation.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if as_json:
        files = {name: scores.as_dict() for name, scores in evaluation.files.items()}
        settings = {"collar": collar, "skip_overlap": skip_overlap, "uem": uem and str(uem)}
        report = {**evaluation.total.as_dict(), **settings, "files": files, "warnings": evaluation.warnings}
        click.echo(json.dumps(report, indent=2))
    else:
        click.echo(_table(evaluation))
        overlap, inside = "not scored" if skip_overlap else "scored", f" Only inside {uem}." if uem else ""
        click.echo(f"\nDER: collar {collar:g} s on each side, overlap {overlap}.{inside}")
        click.echo("acp, asp and K run from 0 to 1; the others are in percent.")


def _table(evaluation: Evaluation) -> str:
    titles = [measure.title for measure in MEASURES.values()]
    rows = [["file", titles[0], *DER_PARTS.values(), *titles[1:]]]
    rows += [[name, *_cells(scores)] for name, scores in evaluation.files.items()]
    if len(evaluation.files) > 1:
        rows.append(["TOTAL", *_cells(evaluation.total)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows)


def _cells(scores: Scores) -> list[str]:
    values = scores.as_dict()
    der, *others = (measure.format(values[name]) for name, measure in MEASURES.items())
    return [der, *(MEASURES["der"].format(values[part]) for part in DER_PARTS), *others]
