"""`diarize convert`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from clustering.cli.export_options import export_options
from clustering.cli.files import FILE, encoding_option, refuse_to_replace
from clustering.errors import LabelError
from clustering.formats import WRITABLE, LabelFile, check_length, find_file_id, format_labels, read_label_file, shape
from clustering.formats.source import naming
from clustering.timeline import Diarization


@click.command()
@click.argument("source", metavar="IN", type=FILE)
@click.argument("out", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--format", type=click.Choice(list(WRITABLE), case_sensitive=False), help="Default: OUT's extension.")
@click.option("--file-id", metavar="ID", help="The recording to take from a file of several, and the id to write.")
@click.option("--tier", "tiers", multiple=True, metavar="NAME", help="Take this ELAN or Praat tier. May be repeated.")
@click.option("--duration", type=click.FloatRange(0, 1e7), metavar="SECONDS", help="The recording's length.")
@click.option("--audio", default="", metavar="NAME", help="The audio file that an EAF names. Default: ID.wav.")
@encoding_option
@export_options
def convert(
    source: Path,
    out: Path,
    format: str | None,
    file_id: str | None,
    tiers: tuple[str, ...],
    duration: float | None,
    audio: str,
    encoding: str | None,
    **shaping: Any,
) -> None:
    """Convert labels to another format.

    IN is RTTM, CSV, TSV, xlsx, JSON, Audacity labels, TextGrid, EAF, WebVTT, SRT, STM, CTM, CHAT, TRS or UEM.
    OUT may be - to print.
    """
    refuse_to_replace(out, source)
    format = (format or out.suffix.lstrip(".") or "rttm").lower()
    if audio and format != "eaf":
        raise click.UsageError(f"Only an EAF names its audio, so --audio does not go with {format}.")
    duration_ms = round(duration * 1000) if duration and duration > 0 else None
    is_uem = source.suffix.lower() == ".uem"
    labels = read_label_file(source, duration_ms=duration_ms, tiers=tiers, encoding=encoding, need_speakers=not is_uem)
    with naming(source.name):
        recordings = _chosen(labels.recordings or {"": Diarization()}, file_id, out.stem, format)
        for turns in recordings.values() if duration_ms else ():
            check_length(turns, duration_ms or 0)
    content = b"".join(
        format_labels(
            shape(turns, **shaping), format, file_id=name or source.stem, audio_name=audio, duration_ms=duration_ms or 0
        )
        for name, turns in recordings.items()
    )
    with click.open_file(out, "wb", atomic=out.is_file()) as stream:
        stream.write(content)
    for note in dict.fromkeys(note for turns in recordings.values() for note in turns.notes):
        click.echo(note, err=True)
    if format not in ("rttm", "json") and any(turns.unscored for turns in recordings.values()):
        click.echo("The regions marked as not to be scored were left out: only RTTM and JSON can hold them.", err=True)
    if not any(turns.turns for turns in recordings.values()):
        click.echo(f"{source.name} has no turns.", err=True)


def _chosen(recordings: dict[str, Diarization], file_id: str | None, out: str, format: str) -> dict[str, Diarization]:
    """RTTM holds any number of recordings. The other formats hold one."""
    if file_id:
        return {file_id: LabelFile(recordings).pick(file_id)}
    if len(recordings) == 1 or format == "rttm":
        return recordings
    if named := find_file_id(recordings, out):
        click.echo(f"Took {named}, one of {len(recordings)} recordings in the file.", err=True)
        return {named: recordings[named]}
    some = ", ".join(list(recordings)[:5])
    raise LabelError(f"it labels {len(recordings)} recordings (such as {some}). Choose one with --file-id.")
