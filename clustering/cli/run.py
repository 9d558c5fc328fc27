"""`diarize run`."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import click

import clustering
from clustering.cli.batches import for_each, recordings_in, say
from clustering.cli.export_options import export_options
from clustering.cli.files import encoding_option, output_names
from clustering.cli.method_options import given_options, method_options, run_options
from clustering.errors import LabelError
from clustering.formats import WRITABLE, format_labels, shape
from clustering.formats.folders import LabelFolder
from clustering.methods.registry import METHODS
from clustering.progress import Progress, part_of
from clustering.timeline import Diarization

DECODING_SHARE = 0.15  # of the progress bar


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@run_options
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    metavar="DIR",
    help="Where to write. Default: here.",
)
@click.option("--format", type=click.Choice(list(WRITABLE), case_sensitive=False), default="rttm", show_default=True)
@click.option("--overwrite", is_flag=True, help="Replace a label file that lies beside its recording.")
@click.option("--skip-existing", is_flag=True, help="Pass over recordings whose labels are already written.")
@encoding_option
@method_options
@export_options
def run(
    files: tuple[Path, ...],
    method: str,
    out: Path,
    format: str,
    overwrite: bool,
    skip_existing: bool,
    encoding: str | None,
    segments: Path | None,
    channels: list[int] | None,
    bridge: float | None,
    max_turn: float | None,
    anonymous: bool,
    **flags: Any,
) -> None:
    """Find who spoke when in each audio or video FILE, or in all of a folder, and write DIR/STEM.rttm.

    A file that fails doesn't stop the rest, but the exit status is then 1.
    """
    options = METHODS[method].options.parse(given_options(METHODS[method], flags)).as_json()
    if segments:
        METHODS[method].check_takes_segments()
    names = output_names(recordings_in(files))
    given = LabelFolder(segments, "segments", len(names) > 1, encoding) if segments else None
    for note in given.notes if given else ():
        say(f"Warning: {note}")
    shaping = {"bridge": bridge, "max_turn": max_turn, "anonymous": anonymous}
    job = _Job(method, options, channels or [], given, shaping, overwrite)
    out.mkdir(parents=True, exist_ok=True)
    targets = {file: out / f"{name}.{WRITABLE[format].extension}" for file, name in names.items()}
    waiting = [file for file in targets if not (skip_existing and job.is_finished(file, targets[file]))]
    if len(waiting) < len(targets):
        say(f"Skipped {len(targets) - len(waiting)} of {len(targets)}, whose labels are already in {out}.")
    done = 0
    for file, found in for_each(waiting, lambda file, progress: job.run(file, targets[file], progress)):
        done += 1
        counts = f"{_count(found.speakers, 'speaker')}, {_count(found.turns, 'turn')}"
        click.echo(f"{click.format_filename(targets[file])}: {counts}", file=sys.stdout)
        for note in found.notes:
            say(f"  {note}")
    if done < len(waiting):
        raise SystemExit(1)


@dataclass(frozen=True)
class _Job:
    """What is done to every file."""

    method: str
    options: dict[str, Any]
    channels: list[int]
    given: LabelFolder | None
    shaping: dict[str, Any]
    overwrite: bool

    def run(self, file: Path, target: Path, progress: Progress) -> Diarization:
        from clustering.audio.decode import load_audio

        self._check_target(file, target)
        audio = load_audio(file, channels=self.channels, progress=part_of(progress, 0, DECODING_SHARE))
        found = clustering.diarize(
            audio,
            self.method,
            self.given.of(file, audio.duration_ms) if self.given else None,
            part_of(progress, DECODING_SHARE, 1),
            **self.options,
        )
        found = shape(found, **self.shaping)
        content = format_labels(
            found,
            target.suffix[1:],
            file_id=target.stem,
            audio_name=click.format_filename(file.name),
            duration_ms=audio.duration_ms,
            about={**self._settings(), "version": clustering.__version__, "models": found.details.get("models", {})},
        )
        partial = target.with_name(f".{uuid4().hex}.part")  # so that a file that is there is whole
        try:
            partial.write_bytes(content)
            partial.replace(target)
        except OSError as error:
            partial.unlink(missing_ok=True)
            raise LabelError(f"Cannot write {target}: {error.strerror}.") from error
        return Diarization(found.turns, found.notes)

    def is_finished(self, file: Path, target: Path) -> bool:
        """Its labels are newer than it is and, where they say how they were made, were made this way."""
        if not (file.exists() and target.exists() and target.stat().st_mtime >= file.stat().st_mtime):
            return False
        if target.suffix != ".json":
            return True
        with suppress(ValueError, AttributeError):
            written = json.loads(target.read_bytes())
            return all(written.get(key) == value for key, value in self._settings().items())
        return False

    def _settings(self) -> dict[str, Any]:
        how = {"channels": self.channels, "given_segments": self.given is not None, "shaping": self.shaping}
        return {"method": self.method, "options": self.options, **how}

    def _check_target(self, file: Path, target: Path) -> None:
        """Labels that lie beside a recording, or that are an input, may be somebody's own work."""
        if self.overwrite or not target.exists():
            return
        if target.resolve().parent == file.absolute().parent.resolve() or (self.given and self.given.includes(target)):
            raise LabelError(f"{target} exists, and may be its reference. Choose another --out, or pass --overwrite.")


def _count(things: Any, noun: str) -> str:
    return f"{len(things)} {noun}{'' if len(things) == 1 else 's'}"
