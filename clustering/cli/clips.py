"""`diarize clips`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import clustering
from clustering.cli.export_options import export_options
from clustering.cli.files import FILE, encoding_option
from clustering.cli.method_options import channels_option
from clustering.errors import LabelError
from clustering.formats import shape
from clustering.formats.folders import LabelFolder

if TYPE_CHECKING:
    from clustering.transcription.words import Transcript


@click.command()
@click.argument("file", type=FILE)
@click.argument("labels", type=FILE)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option("--min-duration", default=0.0, metavar="SECONDS", help="Leave out shorter clips.")
@click.option("--keep-overlap", is_flag=True, help="Keep whole turns, with whoever else speaks during them.")
@click.option(
    "--separate", is_flag=True, help="Keep whole turns, and take other voices out. Needs several microphones."
)
@click.option("--transcript", type=FILE, metavar="FILE", help="Captions or Whisper's JSON, for each clip's words.")
@channels_option
@encoding_option
@export_options
def clips(
    file: Path,
    labels: Path,
    out: Path,
    transcript: Path | None,
    channels: list[int] | None,
    encoding: str | None,
    bridge: float | None,
    max_turn: float | None,
    anonymous: bool,
    **choices: Any,
) -> None:
    """Cut each speaker's turns out of FILE, into DIR/SPEAKER/*.flac, and list them in DIR/manifest.jsonl.

    Overlapping speech is left out unless you ask for it. If LABELS is a transcript, its words are listed too.
    """
    from clustering.audio.probe import probe
    from clustering.transcription.reading import read_transcript

    duration_ms = probe(file).duration_ms
    turns = LabelFolder(labels, "labels", False, encoding).of(file, duration_ms)
    words = (
        read_transcript(transcript, duration_ms=duration_ms, encoding=encoding, speakers=turns.speakers)
        if transcript
        else _own_words(labels, encoding, turns.speakers)
    )
    turns = shape(turns, bridge=bridge, max_turn=max_turn, anonymous=anonymous)
    rows = clustering.write_clips(file, turns, out, transcript=words, channels=channels or (), **choices)
    for note in dict.fromkeys([*turns.notes, *(words.notes if words else ())]):
        click.echo(note, err=True)
    for speaker in turns.speakers:
        own = [row["duration"] for row in rows if row["speaker"] == speaker]
        click.echo(f"{speaker}: {len(own)} clip{'s' * (len(own) != 1)}, {sum(own):.1f} s")
    if not rows:
        click.echo("There was nothing to cut.", err=True)


def _own_words(labels: Path, encoding: str | None, speakers: list[str]) -> Transcript | None:
    """None if the file has only labels."""
    from clustering.transcription.reading import read_transcript

    with suppress(LabelError):
        words = read_transcript(labels, encoding=encoding, speakers=speakers)
        return None if words.only_repeats_names else words
    return None
