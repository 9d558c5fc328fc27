"""A recording's clips: each speaker's turns as sound files, in a zip that is sent while it is made."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from uuid import UUID

from django.http import StreamingHttpResponse
from ninja import Field, Query, Router

from clustering.clips.choosing import MANIFEST
from diarize_web.api.base import ApiRequest
from diarize_web.api.downloads import Pipe, attachment, stem_for
from diarize_web.api.revisions import LabelsQuery
from diarize_web.recordings.access import get_audible_recording
from diarize_web.transcripts.clips import cutting

router = Router(tags=["Recordings"])

PIECE_BYTES = 2**20


class ClipsQuery(LabelsQuery):
    min_duration: float = Field(0, description="Leave out clips that are under this many seconds.")
    keep_overlap: bool = Field(False, description="Keep whole turns, with whoever else speaks during them.")
    separate: bool = Field(False, description="Keep whole turns, and take other voices out. Needs several microphones.")


@router.get("/recordings/{uuid:recording_id}/clips.zip", url_name="clips")
def download_clips(request: ApiRequest, recording_id: UUID, query: Query[ClipsQuery]) -> StreamingHttpResponse:
    """SPEAKER/*.flac, cut from the original, and manifest.jsonl with times and any words. Overlap is left out."""
    from clustering.clips.folder import manifest_content

    recording = get_audible_recording(request.user, recording_id)
    stem = stem_for(recording, query.anonymous)
    choices = query.model_dump(include={"min_duration", "keep_overlap", "separate"})

    def content() -> Iterator[bytes]:
        pipe = Pipe()
        with ExitStack() as stack:
            cutter = stack.enter_context(
                cutting(request.user, recording, query.of, query.shaped, stem, not query.anonymous, **choices)
            )
            yield b""
            archive = stack.enter_context(zipfile.ZipFile(pipe, "w"))
            archive.writestr(MANIFEST, manifest_content(cutter.manifest()), zipfile.ZIP_DEFLATED)
            yield pipe.take()
            for clip, sound in cutter.files():
                with archive.open(clip.path, "w", force_zip64=clip.turn.duration_ms > 600_000) as entry:
                    while piece := sound.read(PIECE_BYTES):
                        entry.write(piece)
                        yield pipe.take()
        yield pipe.take()

    pieces = content()
    next(pieces)  # whatever is refused, is refused before the first byte has gone
    headers = {"Content-Disposition": attachment(f"{stem} clips.zip")}
    return StreamingHttpResponse(pieces, "application/zip", headers=headers)
