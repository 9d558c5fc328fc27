"""`/healthz`, for container engines, load balancers and monitors."""

import logging
from concurrent.futures import ThreadPoolExecutor

from django.db import Error, connection
from django.http import HttpRequest, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from diarize_web.jobs.leases import any_worker_alive

PATIENCE_SECONDS = 3

logger = logging.getLogger(__name__)
_asker = ThreadPoolExecutor(1)  # a frozen database holds this one thread, and none that serves requests


class HealthCheck(MiddlewareMixin):
    """The first middleware and not a view, because probes come over plain HTTP and call the server by any name."""

    def process_request(self, request: HttpRequest) -> JsonResponse | None:
        if request.path_info.rstrip("/") != "/healthz":
            return None
        answer = _asker.submit(_ask)
        try:
            # Still 200 without a worker: uploads wait for one, and restarting the web server would not bring it.
            return JsonResponse({"database": True, "worker": answer.result(PATIENCE_SECONDS)})
        except (Error, TimeoutError) as error:
            answer.cancel()
            logger.warning("The database cannot be reached: %r", error)
            return JsonResponse({"database": False}, status=503)


def _ask() -> bool:
    try:
        return any_worker_alive()
    finally:
        connection.close()
