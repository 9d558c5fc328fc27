"""A folder of clips, which may hold those of many recordings under one manifest."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from clustering.audio.container import opened
from clustering.audio.original import OriginalSound
from clustering.audio.probe import probe
from clustering.clips.choosing import MANIFEST
from clustering.clips.cutting import Cutter
from clustering.errors import OptionError
from clustering.formats import stem_of
from clustering.formats.file_ids import unused_name
from clustering.timeline import Diarization
from clustering.transcription.paragraphs import arrange
from clustering.transcription.words import Transcript

Row = dict[str, Any]


def write_clips(
    recording: Path,
    labels: Diarization,
    out: Path,
    transcript: Transcript | None = None,
    channels: Sequence[int] = (),
    **choices: Any,
) -> list[Row]:
    """This recording's rows of the manifest. Its earlier clips are replaced, and other recordings' are kept."""
    source, manifest = str(recording.resolve()), out / MANIFEST
    with opened(recording) as file:
        original, duration_ms = OriginalSound([file], channels=channels), probe(file).duration_ms
        paragraphs = arrange(transcript.words, labels) if transcript else None
        out.mkdir(parents=True, exist_ok=True)
        with FileLock(out / ".lock"):  # several commands may fill one folder at once
            earlier = _read(manifest)
            others = [row for row in earlier if row.get("source") != source]
            names = [row["recording"] for row in earlier if row.get("source") == source]
            taken = {row["recording"].casefold() for row in others}
            name = names[0] if names else unused_name(stem_of(recording.name), taken)
            cutter = Cutter(original, duration_ms, labels, name, paragraphs=paragraphs, **choices)
            for clip, sound in cutter.files():
                (out / clip.path).parent.mkdir(exist_ok=True)
                with (out / clip.path).open("wb") as target:
                    shutil.copyfileobj(sound, target)
            rows = [{**row, "source": source} for row in cutter.manifest()]
            partial = out / f".{MANIFEST}"
            partial.write_bytes(manifest_content([*others, *rows]))
            partial.replace(manifest)
            _remove(out, _paths(earlier) - _paths([*others, *rows]))
    return rows


def manifest_content(rows: Iterable[Row]) -> bytes:
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode(errors="backslashreplace")


def _read(manifest: Path) -> list[Row]:
    with suppress(ValueError, LookupError, TypeError):
        rows = [json.loads(line) for line in manifest.read_bytes().splitlines()] if manifest.exists() else []
        if all(isinstance(row[key], str) for row in rows for key in ("audio_filepath", "recording")):
            return rows
    raise OptionError(f"{manifest} is not a manifest of clips, and would be replaced. Choose another folder.")


def _paths(rows: Iterable[Row]) -> set[str]:
    return {row["audio_filepath"] for row in rows}


def _remove(out: Path, paths: set[str]) -> None:
    for path in (out / path for path in paths):
        if path.suffix == ".flac" and path.parent.parent.resolve() == out.resolve():
            path.unlink(missing_ok=True)
            with suppress(OSError):  # it holds other clips
                path.parent.rmdir()
