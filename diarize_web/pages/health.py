"""`/healthz`, for container engines, load balancers and monitors."""

import logging

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from diarize_web.jobs.leases import any_worker_alive

logger = logging.getLogger(__name__)


class HealthCheck(MiddlewareMixin):
    """The first middleware and not a view, because probes come over plain HTTP and call the server by any name."""

    def process_request(self, request: HttpRequest) -> JsonResponse | None:
        if request.path_info.rstrip("/") != "/healthz":
            return None
        try:
            # Still 200 without a worker: uploads wait for one, and restarting the web server would not bring it.
            return JsonResponse({"database": True, "worker": any_worker_alive()})
        except Error as error:
            logger.warning("The database cannot be reached: %s", error)
            return JsonResponse({"database": False}, status=503)
