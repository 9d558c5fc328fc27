"""Resumable uploads: tus 1.0.0 (tus.io), with its creation, expiration and termination extensions."""

from base64 import b64decode
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.http import http_date
from ninja import Header, Router

from diarize_web.api.base import ApiRequest
from diarize_web.recordings import uploads
from diarize_web.recordings.models import Upload
from diarize_web.refusals import Refusal

router = Router(tags=["Resumable uploads"])

VERSION = "1.0.0"
PIECE_TYPE = "application/offset+octet-stream"


class WrongVersion(Refusal):
    status = 412
    code = "precondition_failed"


class WrongType(Refusal):
    status = 415
    code = "unsupported_media_type"


@router.api_operation(["OPTIONS"], "/uploads", response={204: None})
def describe_uploads(request: ApiRequest) -> HttpResponse:
    """The protocol's version, its extensions and the size limit, in headers."""
    headers = {"Tus-Extension": "creation,expiration,termination"}
    return _reply(204, {**headers, "Tus-Max-Size": settings.MAX_RECORDING_BYTES})


@router.post("/uploads", response={201: None})
def begin_upload(
    request: ApiRequest,
    length: int = Header(alias="Upload-Length", ge=0),
    metadata: str = Header("", alias="Upload-Metadata", description="`filename`, a space, and the name in Base64."),
) -> HttpResponse:
    """`Location` ends in the upload's id. Once all has arrived, give that id to `POST /recordings` as `upload`."""
    _check_version(request)
    upload = uploads.begin_upload(request.user, _file_name(metadata), length)
    return _reply(201, {"Location": reverse("api:upload", args=[upload.id]), **_progress(upload)})


@router.api_operation(["HEAD"], "/uploads/{uuid:upload_id}", url_name="upload", response={200: None})
def get_upload(request: ApiRequest, upload_id: UUID) -> HttpResponse:
    """`Upload-Offset` says how many bytes have arrived."""
    return _reply(200, _progress(_find(request, upload_id)))


@router.patch("/uploads/{uuid:upload_id}", response={204: None})
def add_piece(request: ApiRequest, upload_id: UUID, offset: int = Header(alias="Upload-Offset", ge=0)) -> HttpResponse:
    """The body is the file's next bytes, as `application/offset+octet-stream`."""
    upload = _find(request, upload_id)
    if request.content_type != PIECE_TYPE:
        raise WrongType(f"Send the bytes as {PIECE_TYPE}.")
    if is_chunked(request):  # Django reads only as far as a Content-Length, but gunicorn knows where the body ends
        uploads.add_piece(upload, offset, request.META["wsgi.input"], None)
    else:
        uploads.add_piece(upload, offset, request, int(request.headers.get("Content-Length") or 0))
    return _reply(204, _progress(upload))


@router.delete("/uploads/{uuid:upload_id}", response={204: None})
def discard_upload(request: ApiRequest, upload_id: UUID) -> HttpResponse:
    uploads.discard(_find(request, upload_id))
    return _reply(204, {})


def speaking_tus(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """What tus asks of every request and reply, also those that never reach an operation."""

    @wraps(view)
    def tus_view(request: HttpRequest, **path: Any) -> HttpResponseBase:
        request.method = request.headers.get("X-HTTP-Method-Override", request.method or "").upper()
        response = view(request, **path)
        response["Tus-Resumable"] = response["Tus-Version"] = VERSION
        return response

    return tus_view


def is_chunked(request: HttpRequest) -> bool:
    return "chunked" in request.headers.get("Transfer-Encoding", "").lower()


def _find(request: ApiRequest, upload_id: UUID) -> Upload:
    upload = uploads.get_upload(request.user, upload_id)
    _check_version(request)
    return upload


def _check_version(request: ApiRequest) -> None:
    if request.headers.get("Tus-Resumable", VERSION) != VERSION:
        raise WrongVersion(f"This server speaks tus {VERSION}.")


def _file_name(metadata: str) -> str:
    values = dict(pair.strip().partition(" ")[::2] for pair in metadata.split(","))
    try:
        return b64decode(values.get("filename") or values.get("name", "")).decode(errors="replace")
    except ValueError as error:
        raise Refusal("The file's name in Upload-Metadata is not Base64.") from error


def _progress(upload: Upload) -> dict[str, object]:
    expires = http_date((upload.touched_at + uploads.LIFETIME).timestamp())
    return {"Upload-Offset": uploads.received(upload), "Upload-Length": upload.size, "Upload-Expires": expires}


def _reply(status: int, headers: dict[str, object]) -> HttpResponse:
    return HttpResponse(status=status, headers=headers)
