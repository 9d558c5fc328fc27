"""What happens to every request that may write, before anything reads its body."""

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from diarize_web.recordings.disk import trim_ballast
from diarize_web.recordings.uploads import check_room
from diarize_web.refusals import Refusal

SMALL_FORM_BYTES = 1 << 16


class Admission(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return None
        trim_ballast()
        length = request.headers.get("Content-Length", "")
        is_page = not request.path_info.startswith("/api/")  # the API refuses in its own shape
        if is_page and length.isdecimal() and int(length) > SMALL_FORM_BYTES:
            try:
                check_room(int(length))
            except Refusal as refusal:
                return HttpResponse(refusal.message, "text/plain; charset=utf-8", refusal.status)
        return None
