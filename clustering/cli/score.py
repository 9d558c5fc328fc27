"""`diarize score`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import click

from clustering.cli.files import FILE_OR_FOLDER, encoding_option
from clustering.cli.score_options import Report, score_options
from clustering.evaluation import Evaluation, evaluate
from clustering.scoring import intervals


@click.command()
@click.argument("reference", type=FILE_OR_FOLDER)
@click.argument("hypotheses", metavar="HYPOTHESIS...", nargs=-1, required=True, type=FILE_OR_FOLDER)
@score_options
@encoding_option
def score(reference: Path, hypotheses: tuple[Path, ...], encoding: str | None, **layout: Any) -> None:
    """Score labels against a reference. Several systems are shown side by side.

    Each is a label file in any format, or a folder of them.
    """
    report = Report(**layout)
    settings: dict[str, Any] = {"uem": report.uem, "collar": report.collar, "skip_overlap": report.skip_overlap}
    systems = {name: evaluate(reference, path, encoding=encoding, **settings) for name, path in _named(hypotheses)}
    several = len(hypotheses) > 1
    for name, evaluation in systems.items():
        for warning in evaluation.warnings:
            click.echo(f"Warning: {name}: {warning}" if several else f"Warning: {warning}", err=True)
    first = next(iter(systems.values()))
    if not report.as_json:
        report.print(systems, "system" if several else "")
    elif several:
        listed = [{"system": name, **_json(one, report), **_against(one, first)} for name, one in systems.items()]
        click.echo(json.dumps(listed, indent=2))
    else:
        click.echo(json.dumps(_json(first, report), indent=2))


def _named(paths: tuple[Path, ...]) -> list[tuple[str, Path]]:
    """By the last part of each path, where that tells them apart."""
    short = [path.resolve().name for path in paths]
    return list(zip(short if len(set(short)) == len(short) else map(str, paths), paths, strict=True))


def _json(evaluation: Evaluation, report: Report) -> dict[str, Any]:
    return {
        **evaluation.overall(report.as_mean),
        "collar": report.collar,
        "skip_overlap": report.skip_overlap,
        "uem": report.uem and str(report.uem),
        "files": {name: scores.as_dict() for name, scores in evaluation.files.items()},
        "warnings": evaluation.warnings,
    }


def _against(one: Evaluation, first: Evaluation) -> dict[str, Any]:
    pairs = list(one.files.values()), list(first.files.values())
    gaps = {} if one is first else intervals(*pairs)
    return {
        "speakers": {name: {"true": scores.speakers, "found": one.found[name]} for name, scores in one.files.items()},
        "difference": {measure: gap._asdict() for measure, gap in gaps.items() if gap},
    }
