"""An action happens once: a request that is sent again gets the first one's reply.

A form is known by its values, among which `{% csrf_token %}` differs each time that a page is drawn, so every form has
this for free. A call to the API is known by its `Idempotency-Key` header.
"""

import pickle
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.cache import cache
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import render
from django.utils.crypto import salted_hmac

KEPT_SECONDS = 24 * 3600
CLAIM_SECONDS = 600  # after which a request is taken to have died with its server
PATIENCE_SECONDS = 20
UNDER_WAY = b"under way"
DID_NOTHING = (401, 403, 429)
STILL_BUSY = "This was sent twice, and the first is still being handled. Try again in a moment to see how it went."


class Once:
    """Outside the session's middleware, so that the second click of a sign-in gets the first one's cookies."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        identity = _identity(request)
        if not identity:
            return self.get_response(request)
        # A reply may hold a new token or a session, so only the request itself can open the stored copy.
        digest = salted_hmac(__name__, identity, algorithm="sha512").digest()
        key, cipher = f"once:{digest[:32].hex()}", Fernet(urlsafe_b64encode(digest[32:]))

        earlier = _claim(key)
        if earlier == UNDER_WAY:
            return _still_busy(request)
        if earlier:
            response = pickle.loads(cipher.decrypt(earlier))
            response["Idempotent-Replayed"] = "true"
            return response

        response = self.get_response(request)
        with suppress(DatabaseError):
            if _is_kept(request, response):
                cache.set(key, cipher.encrypt(pickle.dumps(response)), KEPT_SECONDS)
            else:
                cache.delete(key)
        return response


def _is_kept(request: HttpRequest, response: HttpResponseBase) -> bool:
    """Someone who stays signed out changed nothing, and must not fill the cache that counts failed sign-ins."""
    did_nothing = response.status_code in DID_NOTHING or response.status_code >= 500
    return not (did_nothing or response.streaming) and hasattr(request, "user") and request.user.is_authenticated


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def _identity(request: HttpRequest) -> str | None:
    if request.method != "POST":
        return None
    if _is_api(request):
        caller = request.headers.get("Authorization") or request.COOKIES.get(settings.SESSION_COOKIE_NAME)
        key = request.headers.get("Idempotency-Key")
        return caller and key and ascii([request.get_full_path(), caller, key])
    # A script may send its cookie's shorter value as the token, which is the same every time.
    if settings.CSRF_COOKIE_NAME in request.COOKIES and (
        len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    ):
        files = [(field, file.name, file.size) for field, sent in request.FILES.lists() for file in sent]
        return ascii([request.get_full_path(), list(request.POST.lists()), files])
    return None


def _claim(key: str) -> bytes | None:
    """The earlier request's reply, waited for if need be. None if there is no earlier one.

    Also None where nothing can be stored, since a full disk has to let the deletions through that empty it.
    """
    deadline = time.monotonic() + PATIENCE_SECONDS
    with suppress(DatabaseError):
        while not cache.add(key, UNDER_WAY, CLAIM_SECONDS):
            earlier = cache.get(key)
            if earlier != UNDER_WAY or time.monotonic() > deadline:
                return earlier
            time.sleep(0.1)
    return None


def _still_busy(request: HttpRequest) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"code": "under_way", "message": STILL_BUSY}, status=409)
    return render(request, "diarize_web/refusal.html", {"heading": "Still at work", "reason": STILL_BUSY}, status=409)
