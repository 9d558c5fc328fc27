"""Doing one thing to many recordings: finding them in folders, sharing the cores among them, and showing progress."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import click

from clustering.audio.folders import files_in, is_named_as_media
from clustering.errors import AudioError, DiarizeError
from clustering.progress import Progress
from clustering.threads import side_by_side

Outcome = TypeVar("Outcome")

SMALL_BYTES = 8 * 2**20  # such a recording keeps only one core busy, and needs little memory


def recordings_in(paths: Iterable[Path]) -> list[Path]:
    """The files that were named, and the audio and video in the folders that were, at any depth."""
    files = []
    for path in paths:
        found = list(filter(is_named_as_media, files_in(path))) if path.is_dir() else [path]
        if not found:
            raise AudioError(f"There is no audio or video in {path}.")
        files += found
    return files


def for_each(files: Sequence[Path], work: Callable[[Path, Progress], Outcome]) -> Iterator[tuple[Path, Outcome]]:
    """In order. A file that fails is reported and left out. Small ones are worked on side by side."""
    numbers = {file: number for number, file in enumerate(files, 1)}

    def attempt(file: Path) -> Outcome | DiarizeError:
        try:
            with bar(f"[{numbers[file]}/{len(files)}] {click.format_filename(file)}") as progress:
                return work(file, progress)
        except DiarizeError as error:
            return error

    with progress_bars() as bar:
        for are_small, group in groupby(files, lambda file: file.is_file() and file.stat().st_size < SMALL_BYTES):
            batch = list(group)
            outcomes = side_by_side(attempt, batch) if are_small and len(batch) > 1 else map(attempt, batch)
            for file, outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, DiarizeError):
                    say(f"Error: {_about(file, str(outcome))}")
                else:
                    yield file, outcome


def say(line: str) -> None:
    """To standard error as it is now: while bars are shown, that prints above them."""
    click.echo(line, file=sys.stderr)


def _about(file: Path, problem: str) -> str:
    """Begin with the file's path, and say it only once."""
    path = click.format_filename(file)
    for name in str(file), file.name:
        if problem.startswith(f"{name} "):
            return path + problem.removeprefix(name)
    return f"{path}: {problem}"


@contextmanager
def progress_bars() -> Iterator[Callable[[str], AbstractContextManager[Progress]]]:
    """On a terminal, a bar for each file under way; in a log, a line as each starts."""
    if not sys.stderr.isatty():

        def line(title: str) -> AbstractContextManager[Progress]:
            click.echo(title, err=True)
            return nullcontext(lambda done: None)

        yield line
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), *progress.Progress.get_default_columns()[1:]
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bars:

        @contextmanager
        def bar(title: str) -> Iterator[Progress]:
            task = bars.add_task(title, total=1)
            try:
                yield lambda done: bars.update(task, completed=done)
            finally:
                bars.remove_task(task)

        yield bar
