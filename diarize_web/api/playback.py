"""A recording's sound: the playback copy, its waveform, and the files that were uploaded."""

from uuid import UUID

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from ninja import Router, Status
from werkzeug.http import generate_etag, parse_range_header, quote_etag

from diarize_web.api.base import ApiRequest
from diarize_web.api.downloads import attachment
from diarize_web.recordings import deletion
from diarize_web.recordings.access import get_audible_recording, get_recording, require_audio
from diarize_web.recordings.models import Recording
from diarize_web.recordings.storage import open_stream, read_range
from diarize_web.recordings.videos import videos_of
from diarize_web.refusals import Conflict, NotFound, Refusal

router = Router(tags=["Sound"])

# A player asks for everything and then reads at the pace of speech, which would hold a thread for an hour.
LONGEST_PLAYBACK_REPLY = 1 << 20
BYTES = "application/octet-stream"


class OutsideTheFile(Refusal):
    status = 416
    code = "range_not_satisfiable"

    def __init__(self, size: int) -> None:
        super().__init__(f"The file has only {size} bytes.")
        self.headers["Content-Range"] = f"bytes */{size}"


@router.get("/recordings/{uuid:recording_id}/audio", url_name="audio")
def get_audio(request: ApiRequest, recording_id: UUID) -> HttpResponseBase:
    """The playback copy: AAC at 16 kHz. `Range` is honoured, with at most 1 MiB a reply."""
    return _serve(request, _playable(request, recording_id).playback, "audio/mp4")


@router.delete("/recordings/{uuid:recording_id}/audio", url_name="audio", response={204: None})
def delete_audio(request: ApiRequest, recording_id: UUID, keep_transcript: bool = False) -> Status:
    """Keep only the labels and, if asked, the transcript."""
    deletion.delete_audio(request.user, get_recording(request.user, recording_id), keep_transcript)
    return Status(204, None)


@router.get("/recordings/{uuid:recording_id}/peaks", url_name="peaks")
def get_peaks(request: ApiRequest, recording_id: UUID) -> HttpResponseBase:
    """The waveform: a byte for every 20 ms, from 0 (silent) to 255 (as loud as this recording gets)."""
    return _serve(request, _playable(request, recording_id).peaks, BYTES)


@router.get("/recordings/{uuid:recording_id}/files/{int:number}", url_name="original")
def get_original(request: ApiRequest, recording_id: UUID, number: int) -> HttpResponseBase:
    """A file exactly as it was uploaded. The first is number 1."""
    recording = get_audible_recording(request.user, recording_id)
    require_audio(recording)
    original = {original.position + 1: original for original in recording.originals.all()}.get(number)
    if original is None:
        raise NotFound("The recording has no such file.")
    response = _whole(original.file, BYTES)
    response["Content-Disposition"] = attachment(original.name)
    return response


@router.get("/recordings/{uuid:recording_id}/files/{int:number}/video", url_name="video")
def get_video(request: ApiRequest, recording_id: UUID, number: int) -> HttpResponseBase:
    """An uploaded MP4, MOV, WebM or MKV file, for a player. `Range` is honoured, with at most 1 MiB a reply."""
    recording = get_audible_recording(request.user, recording_id)
    require_audio(recording)
    if (video := videos_of(recording).get(number)) is None:
        raise NotFound("The recording has no such video.")
    return _serve(request, video.original.file, video.media_type)


def _playable(request: ApiRequest, recording_id: UUID) -> Recording:
    recording = get_audible_recording(request.user, recording_id)
    require_audio(recording)
    if not recording.is_playable:
        raise Conflict("The recording has not been prepared for playback yet.")
    return recording


def _serve(request: ApiRequest, stored: FieldFile, media_type: str) -> HttpResponseBase:
    etag = quote_etag(generate_etag(str(stored).encode()))  # a stored file never changes
    wanted = parse_range_header(request.headers.get("Range"))
    response: HttpResponseBase
    if unchanged := get_conditional_response(request, etag=etag):
        response = unchanged
    elif wanted is None or request.headers.get("If-Range", etag) != etag:
        response = _whole(stored, media_type)
    else:
        size = stored.size
        start, stop = wanted.ranges[0]
        start = max(0, size + start) if start < 0 else start
        stop = min(stop or size, size, start + LONGEST_PLAYBACK_REPLY)
        if start >= size:
            raise OutsideTheFile(size)
        response = HttpResponse(read_range(stored, start, stop), media_type, status=206)
        response["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    response["ETag"], response["Accept-Ranges"], response["Cache-Control"] = etag, "bytes", "private, no-cache"
    return response


def _whole(stored: FieldFile, media_type: str) -> FileResponse:
    response = FileResponse(open_stream(str(stored)), content_type=media_type, headers={"Content-Length": stored.size})
    del response["Content-Disposition"]
    return response
