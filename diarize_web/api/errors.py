"""The one shape of every error: `{"code": ..., "message": ...}`, and sometimes more fields."""

import logging
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import BadRequest, RequestDataTooBig, SuspiciousOperation
from django.core.signals import got_request_exception
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from django.views.decorators.csrf import csrf_exempt
from ninja import Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError

from clustering.errors import DiarizeError
from diarize_web.api.bodies import turn_for
from diarize_web.api.uploads import PIECE_TYPE, is_chunked
from diarize_web.races import race_refusal
from diarize_web.recordings.storage import storage_refusal
from diarize_web.recordings.uploads import check_room
from diarize_web.refusals import Invalid, LengthRequired, NotFound, Refusal, TooLarge

logger = logging.getLogger(__name__)

PROBLEMS_SHOWN = 3
HANDLED = (Exception, Http404, HttpError, ValidationError, AuthenticationError)  # ninja has its own for all these


class Error(Schema):
    code: str
    message: str


def error_response(request: HttpRequest, error: Any) -> HttpResponse:
    if refusal := _as_refusal(error):
        response = _reply(refusal.status, refusal.code, refusal.message, **refusal.extra)
        for name, value in refusal.headers.items():
            response[name] = value
        return response
    if isinstance(error, AuthenticationError):
        response = _reply(401, "unauthorized", "Sign in, or send a valid token as 'Authorization: Bearer TOKEN'.")
        response["WWW-Authenticate"] = "Bearer"
        return response
    if isinstance(error, HttpError):
        return _reply(error.status_code, HTTPStatus(error.status_code).name.lower(), f"{error.message}.")
    logger.error("%s %s failed", request.method, request.path, exc_info=error)
    got_request_exception.send(sender=None, request=request)
    return _reply(500, "server_error", "Something went wrong on the server. Its log has the details.")


def guarded(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """What has to happen outside ninja: refusing a request before its body is read, and shaping 405."""

    @wraps(view)
    def guarded_view(request: HttpRequest, **path: Any) -> HttpResponseBase:
        length = int(request.headers.get("Content-Length") or 0)
        try:
            if "%00" in request.get_full_path():
                raise Invalid("An address cannot hold a NUL character.")
            if is_chunked(request) and request.content_type not in ("", PIECE_TYPE):
                raise LengthRequired("Send the body with a Content-Length.")  # Django would take it for empty
            if request.content_type == "multipart/form-data":
                check_room(length)
        except Refusal as refusal:
            return error_response(request, refusal)
        goes_to_disk = request.content_type in ("multipart/form-data", PIECE_TYPE)
        with turn_for(0 if goes_to_disk else length):
            response = view(request, **path)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = _reply(405, "method_not_allowed", f"This address takes {allowed}.")
            response["Allow"] = allowed
        response.setdefault("Cache-Control", "no-store")
        return response

    return guarded_view


@csrf_exempt
def no_such_address(request: HttpRequest) -> HttpResponse:
    return error_response(request, Http404())


def _as_refusal(error: Exception) -> Refusal | None:
    match error:
        case Refusal():
            return error
        case HttpError(__cause__=Refusal() as cause):  # ninja wraps what its parser raises
            return cause
        case DiarizeError():
            return Invalid(str(error))
        case ValidationError():
            return Invalid(" ".join(map(_describe, error.errors[:PROBLEMS_SHOWN])))
        case Http404():
            return NotFound("There is nothing at this address.")
        case RequestDataTooBig():
            return TooLarge(
                f"A request's body may be at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB, besides files."
            )
        case BadRequest() | SuspiciousOperation() | MultiPartParserError() | UnreadablePostError():
            return Refusal(f"The request cannot be read: {error}")
    return storage_refusal(error) or race_refusal(error)


def _describe(problem: dict[str, Any]) -> str:
    source, *field = problem["loc"]
    if source == "body" or len(field) > 1:
        field = field[1:]  # the first is the name of the view's argument
    field = [part for part in field if "[" not in str(part)]  # pydantic names each member of a union that it tried
    return f"{'.'.join(map(str, field)) or source}: {problem['msg']}."


def _reply(status: int, code: str, message: str, **extra: object) -> HttpResponse:
    return JsonResponse({"code": code, "message": message, **extra}, status=status)
