"""`diarize transcript`."""

from __future__ import annotations

import re
import sys
from pathlib import Path

import click

import clustering
from clustering.cli.batches import progress_bars, say
from clustering.cli.files import FILE, encoding_option, refuse_to_replace
from clustering.cli.method_options import channels_option
from clustering.cli.models import fetch_speech_model, model_option
from clustering.formats import read_labels, shape, stem_of
from clustering.timeline import Diarization
from clustering.transcription.checkpoints import Checkpoint
from clustering.transcription.languages import language_code
from clustering.transcription.lines import lines_of
from clustering.transcription.paragraphs import arrange
from clustering.transcription.reading import LOOKS_LIKE_JSON, read_transcript
from clustering.transcription.words import Transcript
from clustering.transcription.writing import TRANSCRIPT_FORMATS, transcript_format, write_transcript

CAPTION_TIMES = re.compile(rb"\d[ \x00]*-\x00?-\x00?>[ \x00]*\d")
UNNAMED_SHARE = 0.1  # of the words, in a file that names its speakers: WhisperX leaves a few without


@click.command()
@click.argument("source", type=FILE)
@click.argument("labels", type=FILE, required=False)
@click.option(
    "--out", default="-", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path), help="Default: print."
)
@click.option(
    "--format",
    type=click.Choice(list(TRANSCRIPT_FORMATS), case_sensitive=False),
    help="Default: the extension of --out, or txt.",
)
@model_option
@click.option("--language", type=language_code, metavar="CODE", help="Such as en or de. Default: found.")
@click.option("--terms", multiple=True, metavar="TEXT", help="Names and terms to spell so, with commas between them.")
@channels_option
@click.option("--file-id", metavar="ID", help="The recording to take from LABELS, if it holds several.")
@click.option("--anonymous", is_flag=True, help="Replace names with S1, S2, ... The words stay as they are.")
@encoding_option
def transcript(
    source: Path,
    labels: Path | None,
    out: Path,
    format: str | None,
    model: str,
    language: str | None,
    terms: tuple[str, ...],
    channels: list[int] | None,
    file_id: str | None,
    anonymous: bool,
    encoding: str | None,
) -> None:
    """Write who said what.

    SOURCE is a recording, which is transcribed, or a transcript that needs its speakers: WebVTT, SRT or Whisper's
    JSON. LABELS says who spoke when. Without it, a recording is diarized first, and a transcript keeps its own names.
    """
    refuse_to_replace(out, source, *([labels] if labels else []))
    format = format or (out.name if out.suffix else "txt")
    _check_out(out, format)
    speakers = read_labels(labels, file_id=file_id or source.name, encoding=encoding) if labels else None
    if not _is_text(source):
        words, speakers, duration_ms = _transcribe(source, speakers, channels or [], model, language, terms)
        audio_name = click.format_filename(source.name)
        notes = [*speakers.notes, *words.notes]
    elif speakers is None:
        words, duration_ms, audio_name = read_transcript(source, encoding=encoding), 0, ""
        notes = list(words.notes)
        if sum(not word.speaker for word in words.words) > UNNAMED_SHARE * len(words.words):
            raise click.UsageError(f"{source.name} does not name its speakers. Give LABELS too, to say who spoke when.")
    else:
        words, duration_ms, audio_name = read_transcript(source, encoding=encoding, speakers=speakers.speakers), 0, ""
        notes = [*words.notes, *_doubts(words, shape(speakers, anonymous=anonymous))]
    name = click.format_filename(stem_of(source.name))
    content = write_transcript(
        words, speakers, format, name=name, anonymous=anonymous, duration_ms=duration_ms, audio_name=audio_name
    )
    with click.open_file(out, "wb", atomic=out.is_file()) as stream:
        stream.write(content)
    for note in dict.fromkeys(notes):
        say(note)


def _check_out(out: Path, format: str) -> None:
    """Before an hour's work, not after it."""
    if transcript_format(format).extension == "docx" and str(out) == "-" and sys.stdout.isatty():
        raise click.UsageError("A Word file cannot be printed. Name a file with --out.")
    if not out.parent.is_dir():
        raise click.UsageError(f"There is no folder {out.parent} to write in.")


def _is_text(source: Path) -> bool:
    if not source.is_file() or source.suffix.lower() in (".vtt", ".srt", ".json", ".txt"):
        return True  # a pipe cannot be looked into first
    with source.open("rb") as file:
        head = file.read(2000)
    return bool(LOOKS_LIKE_JSON.match(head) or CAPTION_TIMES.search(head))


def _transcribe(
    source: Path,
    labels: Diarization | None,
    channels: list[int],
    model: str,
    language: str | None,
    terms: tuple[str, ...],
) -> tuple[Transcript, Diarization, int]:
    from clustering.audio.decode import load_audio

    with progress_bars() as bar:
        with bar(f"Reading {click.format_filename(source)}") as progress:
            audio = load_audio(source, channels=channels, fold=False, progress=progress)
        fetch_speech_model(Checkpoint(model), bar)
        if labels is None:
            with bar("Finding who spoke when") as progress:
                labels = clustering.diarize(audio, progress=progress)
        with bar("Transcribing") as progress:
            return clustering.transcribe(audio, labels, model, language, terms, progress), labels, audio.duration_ms


def _doubts(words: Transcript, labels: Diarization) -> list[str]:
    """Where a transcript from elsewhere does not fit the labels."""
    lines = lines_of(arrange(words.words, labels), labels)
    doubts = [
        f"Line {number} spans {line.speaker} and {', '.join(line.others)}."
        for number, line in enumerate(lines, 1)
        if line.others
    ]
    if unknown := sum(line.speaker is None for line in lines):
        doubts.append(f"The labels have no speaker for {unknown} of the {len(lines)} lines.")
    return doubts
