"""`diarize models`: which networks are here, and fetching the rest."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

import click

from clustering.cli.batches import Progress, progress_bars
from clustering.errors import ModelError
from clustering.networks.files import NETWORK_FILES, NetworkFile
from clustering.transcription.checkpoints import DEFAULT_MODEL, Checkpoint

Found = tuple[Path, str]  # a file or folder, and a line about it

model_option = click.option(
    "--model",
    default=DEFAULT_MODEL,
    envvar="DIARIZE_SPEECH_MODEL",
    show_default=True,
    show_envvar=True,
    metavar="NAME",
    help="A Whisper checkpoint, or its folder.",
)


@click.command()
@click.option("--no-fetch", is_flag=True, help="Only show what is here.")
@model_option
@click.option("--no-speech-model", is_flag=True, help="Leave Whisper out. Labels do not need it.")
@click.option(
    "--copy-to",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also copy the files to this folder, for DIARIZE_MODELS on a machine that is offline.",
)
def models(no_fetch: bool, model: str, no_speech_model: bool, copy_to: Path | None) -> None:
    """Show which networks are on this machine, and fetch the rest.

    The exit status is 1 while one is missing or damaged.
    """
    complete = True
    for name, get in _wanted(None if no_speech_model else Checkpoint(model)):
        try:
            path, about = get(no_fetch)
        except ModelError as error:
            click.echo(f"{name}: missing\n  {error}")
            complete = False
            continue
        click.echo(f"{name}: ready\n  {path}\n  {about}")
        if copy_to and path.parent.resolve() != copy_to.resolve():
            _copy(path, copy_to)
    if not complete:
        raise SystemExit(1)


def fetch_speech_model(checkpoint: Checkpoint, bar: Callable[[str], AbstractContextManager[Progress]]) -> Path:
    if found := checkpoint.find():
        return found
    size = checkpoint.download_bytes()
    title = f"Downloading {checkpoint.name} ({_megabytes(size)})" if size else f"Preparing {checkpoint.name}"
    with bar(f"{title}, this once") as progress:
        return checkpoint.fetch(progress)


def _wanted(checkpoint: Checkpoint | None) -> Iterator[tuple[str, Callable[[bool], Found]]]:
    from clustering.networks.segmentation import load_segmentation
    from clustering.networks.voice import load_voice

    for file, load in zip(NETWORK_FILES, (load_segmentation, load_voice), strict=True):
        yield file.name, partial(_network, file, load)
    if checkpoint:
        yield "speech", partial(_speech_model, checkpoint)


def _network(file: NetworkFile, load: Callable[[], Any], no_fetch: bool) -> Found:
    path = file.find()
    if path is None and no_fetch:
        raise ModelError(file.remedy)
    return path or file.download(), f"sha256 {load().sha256}"


def _speech_model(checkpoint: Checkpoint, no_fetch: bool) -> Found:
    if no_fetch and not checkpoint.find():
        size = checkpoint.known_download_bytes
        raise ModelError(
            (f"{checkpoint.name} is a download of {_megabytes(size)}. " if size else "") + checkpoint.remedy
        )
    from clustering.transcription.whisper.network import load_whisper

    with progress_bars() as bar:
        folder = fetch_speech_model(checkpoint, bar)
    load_whisper(folder)
    return folder, f"{checkpoint.name}, {_megabytes(sum(file.stat().st_size for file in folder.iterdir()))}"


def _copy(path: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if path.is_dir():
        shutil.copytree(path, folder / path.name, dirs_exist_ok=True)
    else:
        shutil.copyfile(path, folder / path.name)


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"
