"""The web server, and the socket it listens on."""

import gc
import os
import socket
import sys
import time
import urllib.request
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.template.loader import get_template
from django.urls import reverse
from gunicorn.app.base import BaseApplication

from diarize_web.teams.invitations import invite_first_administrator

PROCESSES = 2
THREADS = 16
BIND_SECONDS = 3  # a server that was just killed may hold the port for a moment


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="default: %(default)s; 0 takes a free one")


def listen(host: str, port: int) -> socket.socket:
    deadline = time.monotonic() + BIND_SECONDS
    while True:
        try:
            return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, OverflowError) as error:
            if time.monotonic() > deadline:
                raise CommandError(f"Cannot listen on {host}:{port}. Try another --port. ({error})") from error
            time.sleep(0.1)


def greeting(listener: socket.socket) -> str:
    """Where the server is and, on a new installation, the link that makes the first account."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "localhost", "::1": "localhost"}.get(host, host)
    address = f"http://{host}:{port}"
    lines = [f"diarize-web is at {address}/"]
    if key := invite_first_administrator():
        lines += [
            "Make the first account with this link, which works once:",
            f"  {settings.PUBLIC_URL or address}{reverse('invitation', args=[key])}",
        ]
    return "\n".join(lines)


def _settle_proxies() -> None:
    """macOS may crash a forked process that asks it for proxies. Python does not ask once the environment names any."""
    for scheme, proxy in ({"no": "localhost,127.0.0.1"} | urllib.request.getproxies()).items():
        os.environ.setdefault(f"{scheme}_proxy", proxy)


class WebServer(BaseApplication):
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._descriptor}",
            "worker_class": "gthread",
            "workers": PROCESSES,
            "threads": THREADS,
            "preload_app": True,
            "graceful_timeout": 5,
            "keepalive": 75,  # at the default 2 s, a script that polls meets a connection just as it closes
            "control_socket_disable": True,
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        # Once before forking, and not in each process's first request: every view, address and template.
        reverse("api:openapi-json")
        for path in (settings.BASE_DIR / "templates").glob("diarize_web/**/*.html"):
            get_template(str(path.relative_to(settings.BASE_DIR / "templates")))
        connections.close_all()
        if sys.platform == "darwin":
            _settle_proxies()
        application = get_wsgi_application()
        # A long meeting's page makes many thousands of turns, and each collection would walk all of Django again.
        gc.freeze()
        gc.set_threshold(50_000)
        return application
