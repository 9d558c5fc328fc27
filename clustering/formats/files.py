"""Reading and writing labels in any format."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from clustering.errors import LabelError, OptionError
from clustering.formats.captions import Captions, with_speakers
from clustering.formats.coverage import check_length
from clustering.formats.cues import read_raw_cues
from clustering.formats.label_file import LabelFile, NoSpeakers, clean_name
from clustering.formats.registry import FORMATS, LABEL_SUFFIXES, WRITABLE, read_any
from clustering.formats.source import RawFile, Readable, load, naming
from clustering.formats.target import Target
from clustering.timeline import Diarization, Span


def read_label_file(
    file: Readable,
    name: str = "",
    *,
    duration_ms: int | None = None,
    tiers: Collection[str] | None = None,
    encoding: str | None = None,
    need_speakers: bool = True,
) -> LabelFile:
    """Every recording in a label file, which is a path, or bytes and the name they came under.

    The recording's `duration_ms` settles what a spreadsheet's times mean.
    `tiers` chooses among those of an ELAN or Praat file. `encoding` is that of a file that is not UTF-8 or UTF-16.
    """
    raw = RawFile(*load(file, name), duration_ms, tiers, encoding)
    with naming(raw.name):
        labels = read_any(raw)
        if need_speakers and labels.without_speakers:
            raise NoSpeakers(labels.without_speakers)
        if tiers and not labels.tiers:
            raise LabelError("it has no tiers to choose from. Only ELAN's and Praat's files do.")
    return replace(labels.noting(*raw.notes), assumed_encoding=raw.assumed_encoding)


def read_labels(
    file: Readable,
    name: str = "",
    *,
    file_id: str | None = None,
    duration_ms: int | None = None,
    tiers: Collection[str] | None = None,
    encoding: str | None = None,
    need_speakers: bool = True,
) -> Diarization:
    """One recording's turns, as `read_label_file` finds them. Labels that run well past `duration_ms` are refused.

    `file_id`, or the recording's file name, chooses among several recordings.
    """
    data, name = load(file, name)
    labels = read_label_file(
        data, name, duration_ms=duration_ms, tiers=tiers, encoding=encoding, need_speakers=need_speakers
    )
    with naming(name):
        diarization = labels.pick(file_id)
        if duration_ms is not None:
            check_length(diarization, duration_ms)
    return diarization


def read_captions(
    file: Readable, name: str = "", *, encoding: str | None = None, speakers: Collection[str] = ()
) -> Captions:
    """The cues of a WebVTT or SRT file. Their words lose a name only where it is certain, or is one of `speakers`."""
    raw = RawFile(*load(file, name), encoding=encoding)
    with naming(raw.name):
        return Captions(with_speakers(read_raw_cues(raw), speakers).cues, tuple(raw.notes))


def read_uem(file: Readable, name: str = "", *, encoding: str | None = None) -> dict[str, list[Span]]:
    """The regions to score, by file id."""
    raw = RawFile(*load(file, name), encoding=encoding)
    with naming(raw.name):
        recordings = FORMATS["uem"].read(raw).recordings
    return {file_id: [(turn.start_ms, turn.end_ms) for turn in regions] for file_id, regions in recordings.items()}


def format_labels(
    diarization: Diarization,
    format: str = "rttm",
    *,
    file_id: str = "recording",
    audio_name: str = "",
    duration_ms: int = 0,
    about: Mapping[str, Any] | None = None,
) -> bytes:
    """A label file's content, in UTF-8. ELAN looks for `audio_name` beside the file. JSON gets the keys of `about`."""
    known = WRITABLE.get(format.lower())
    if known is None:
        raise OptionError(f"Labels cannot be written as {format!r}. Choose from {', '.join(WRITABLE)}.")
    file_id = clean_name(file_id[:200]) or "recording"
    duration_ms = max(duration_ms, diarization.end_ms)
    target = Target(known.extension, file_id, audio_name or f"{file_id}.wav", duration_ms, about or {})
    names = {name: clean_name(name) or "unnamed" for name in diarization.speakers}
    turns = tuple(turn for turn in diarization.renamed(names) if turn.duration_ms > 0)
    return known.write(replace(diarization, turns=turns), target).encode()


def write_labels(
    diarization: Diarization,
    path: str | Path,
    format: str | None = None,
    *,
    file_id: str | None = None,
    audio_name: str = "",
    duration_ms: int = 0,
    about: Mapping[str, Any] | None = None,
) -> None:
    """Save labels. The format and the file id default to the path's extension and stem."""
    path = Path(path)
    format, file_id = format or path.suffix.lstrip("."), file_id or path.stem
    content = format_labels(
        diarization, format, file_id=file_id, audio_name=audio_name, duration_ms=duration_ms, about=about
    )
    try:
        path.write_bytes(content)
    except OSError as error:
        raise LabelError(f"Cannot write {path}: {error.strerror}.") from error


def label_files_in(folder: Path, notes: list[str] | None = None) -> dict[str, Path]:
    """By their paths within the folder, less the extension.

    Of one name in several formats, RTTM comes first. `notes` is told of each file that is passed over for that.
    """
    files: dict[str, Path] = {}
    candidates = [path for path in sorted(folder.rglob("[!.~]*")) if path.suffix.lower() in LABEL_SUFFIXES - {".uem"}]
    for path in sorted(candidates, key=lambda path: list(FORMATS).index(path.suffix.lower()[1:])):
        taken = files.setdefault(path.relative_to(folder).with_suffix("").as_posix(), path)
        if taken != path and notes is not None:
            notes.append(f"{path} is not used, because {taken.name} lies beside it.")
    return dict(sorted(files.items()))
