"""Who spoke when, and who said what: audio in; labels, words and scores out.

`diarize` and `transcribe` import their parts when they are called, so that importing the package is instant.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from clustering.errors import DiarizeError
from clustering.evaluation import evaluate, score
from clustering.formats import read_labels, write_labels
from clustering.progress import Progress
from clustering.timeline import Diarization, Turn
from clustering.transcription.checkpoints import DEFAULT_MODEL
from clustering.version import __version__

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from clustering.audio.sound import Audio
    from clustering.transcription.reading import read_transcript
    from clustering.transcription.words import Transcript
    from clustering.transcription.writing import write_transcript

__all__ = [
    "Diarization",
    "DiarizeError",
    "Turn",
    "__version__",
    "diarize",
    "evaluate",
    "read_labels",
    "read_transcript",
    "score",
    "transcribe",
    "write_clips",
    "write_labels",
    "write_transcript",
]

Labels = str | os.PathLike[str] | Diarization


def diarize(
    source: str | os.PathLike[str] | IO[bytes] | ArrayLike | Audio,
    method: str = "fused",
    segments: Labels | None = None,
    progress: Progress | None = None,
    *,
    rate: int | None = None,
    channels: Sequence[int] = (),
    **options: Any,
) -> Diarization:
    """Find who spoke when in a recording: a path, a file object, or an array of samples with their `rate`.

    `segments` are single-speaker stretches for EDSC or MGSC to cluster; their names are ignored.
    `channels` chooses among the recording's, numbered from 1.
    `progress` is told the fraction done. `options` are the method's own, such as `speakers=3`.
    """
    from clustering.audio.decode import load_any
    from clustering.methods.running import run_method

    given = None if segments is None else _labels_of(source, segments, need_speakers=False)
    return run_method(lambda: load_any(source, rate, channels), method, given, progress, options)


def transcribe(
    source: str | os.PathLike[str] | IO[bytes] | ArrayLike | Audio,
    labels: Labels | None = None,
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    language: str | None = None,
    terms: Sequence[str] = (),
    progress: Progress | None = None,
    *,
    rate: int | None = None,
    channels: Sequence[int] = (),
) -> Transcript:
    """Find who said what in a recording, given as to `diarize`. Without `labels`, it is diarized first.

    `model` is a Whisper checkpoint's name on the hub, or its folder. `language` is a code such as "de", and is found
    if it is not given. `terms` are names and words to spell as given. `progress` is told the fraction done.
    """
    from clustering.audio.decode import load_any
    from clustering.transcription.pipeline import transcribe_recording

    given = None if labels is None else _labels_of(source, labels)
    audio = load_any(source, rate, channels, fold=False)
    terms = [terms] if isinstance(terms, str) else terms
    labels = diarize(audio) if given is None else given
    return transcribe_recording(audio, labels, os.fspath(model), language, terms, progress)


def write_clips(
    recording: str | os.PathLike[str],
    labels: Labels,
    out: str | os.PathLike[str],
    *,
    min_duration: float = 0,
    keep_overlap: bool = False,
    separate: bool = False,
    transcript: Transcript | None = None,
    channels: Sequence[int] = (),
) -> list[dict[str, Any]]:
    """Cut each speaker's turns into `out/SPEAKER/*.flac`, and return the rows that `out/manifest.jsonl` gains.

    Overlapping speech is left out, unless it is kept as it is or `separate`d, which takes several microphones.
    """
    from clustering.clips import folder

    choices = {"min_duration": min_duration, "keep_overlap": keep_overlap, "separate": separate}
    return folder.write_clips(
        Path(recording), _labels_of(recording, labels), Path(out), transcript, channels, **choices
    )


def _labels_of(source: object, labels: Labels, need_speakers: bool = True) -> Diarization:
    """From a file of several recordings, those of the one that `source` names."""
    if not isinstance(labels, str | os.PathLike):
        return labels
    recording = Path(source).name if isinstance(source, str | os.PathLike) else None
    return read_labels(Path(labels), file_id=recording, need_speakers=need_speakers)


def __getattr__(name: str) -> Any:
    if module := {"read_transcript": "reading", "write_transcript": "writing"}.get(name):
        return getattr(import_module(f"clustering.transcription.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
