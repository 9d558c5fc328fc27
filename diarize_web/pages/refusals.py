"""Shows a rule's refusal to a person, so that no view needs to catch one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from clustering.errors import DiarizeError
from diarize_web.races import race_refusal
from diarize_web.recordings.disk import disk_is_full
from diarize_web.recordings.storage import NO_SPACE, storage_refusal
from diarize_web.refusals import Forbidden, Invalid, NoSpace, NotFound, Refusal

HEADINGS = {403: "You can't do that here", 404: "Nothing here", 409: "Not just now"}


def came_from(request: HttpRequest) -> str | None:
    """The page of ours that sent this request."""
    referrer = request.headers.get("Referer")
    return referrer if url_has_allowed_host_and_scheme(referrer, request.get_host()) else None


def back(request: HttpRequest, message: str = "") -> HttpResponse:
    """Return to the page whose form was sent."""
    messages.success(request, message)
    return redirect(came_from(request) or "home")


class RefusalPages(MiddlewareMixin):
    """A form that can be mended goes back to its page with the reason. Anything else gets a page of its own."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """A sign-in that cannot be counted is refused as one too many."""
        if response.status_code == 429 and disk_is_full():
            return _page_for(request, NoSpace(NO_SPACE))
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, DiarizeError):
            error = Invalid(str(error))
        error = storage_refusal(error) or race_refusal(error) or error
        if not isinstance(error, Refusal):
            return None
        if request.method == "POST" and came_from(request) and not isinstance(error, Forbidden | NotFound):
            messages.error(request, error.message)
            return back(request)
        return _page_for(request, error)


def _page_for(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    context = {"heading": HEADINGS.get(refusal.status, "That didn't work"), "reason": refusal.message}
    return render(request, "diarize_web/refusal.html", context, status=refusal.status)
