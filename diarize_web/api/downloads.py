"""Files to download: labels in any format that can be written, and zips that are sent while they are made."""

import io
from typing import Any

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from ninja import Field, Schema

from clustering.formats import WRITABLE, Format, format_labels, shape
from clustering.timeline import Diarization
from diarize_web.recordings.models import Recording
from diarize_web.refusals import NotFound


class ExportOptions(Schema):
    bridge: float | None = Field(None, description="Bridge a speaker's pauses that are under this many seconds.")
    max_turn: float | None = Field(None, description="Cut turns that are over this many seconds, at their pauses.")
    anonymous: bool = Field(False, description="Call the speakers S1, S2, ..., and the recording by its id.")

    def shaped(self, diarization: Diarization) -> Diarization:
        return shape(diarization, bridge=self.bridge, max_turn=self.max_turn, anonymous=self.anonymous)


def stem_for(recording: Recording, anonymous: bool) -> str:
    """Recordings are often named after the people in them."""
    return str(recording.id) if anonymous else recording.stem


def writable_format(extension: str) -> Format:
    if extension.lower() not in WRITABLE:
        raise NotFound(f"Labels can be downloaded as {', '.join(known.extension for known in WRITABLE.values())}.")
    return WRITABLE[extension.lower()]


def labels_content(
    recording: Recording,
    diarization: Diarization,
    known: Format,
    options: ExportOptions,
    file_id: str = "",
    about: dict[str, Any] | None = None,
) -> bytes:
    return format_labels(
        options.shaped(diarization),
        known.extension,
        file_id=file_id or stem_for(recording, options.anonymous),
        audio_name="" if options.anonymous else audio_name(recording),
        duration_ms=recording.duration_ms,
        about=about,
    )


def labels_download(
    recording: Recording,
    diarization: Diarization,
    extension: str,
    options: ExportOptions,
    about: dict[str, Any] | None = None,
) -> HttpResponse:
    """`about` is added to the JSON format's object."""
    known = writable_format(extension)
    content = labels_content(recording, diarization, known, options, about=about)
    response = HttpResponse(content, f"{known.media_type}; charset=utf-8")
    response["Content-Disposition"] = attachment(f"{stem_for(recording, options.anonymous)}.{known.extension}")
    return response


def audio_name(recording: Recording) -> str:
    """What the user's own copy of the sound is called, whatever the recording has been renamed to."""
    originals = recording.originals.all()
    return originals[0].name if len(originals) == 1 else ""


def attachment(name: str) -> str:
    return content_disposition_header(True, name.replace("/", "_")) or "attachment"


class Pipe(io.RawIOBase):
    """Holds what was written until it is taken. That it cannot seek makes zipfile write strictly forwards."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken
