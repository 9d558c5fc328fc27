"""Reading the settings that are more than a word. A mistake in one stops the command, in a line."""

import os
import re
from pathlib import Path
from urllib.parse import SplitResult, quote, urlsplit
from zoneinfo import available_timezones


def number(name: str, default: float) -> float:
    text = os.environ.get(name, "").strip() or str(default)
    if not re.fullmatch(r"\d*\.?\d+", text) or float(text) == 0:
        raise SystemExit(f"{name} must be a number above 0, such as {default}, and not {text!r}.")
    return float(text)


def one_of(name: str, default: str, *others: str) -> str:
    text = os.environ.get(name, "").strip() or default
    if text not in (default, *others):
        raise SystemExit(f"{name} must be {' or '.join([default, *others])}, and not {text!r}.")
    return text


def time_zone() -> str:
    name = os.environ.get("DIARIZE_TIME_ZONE", "").strip()
    if name and name not in available_timezones():
        raise SystemExit(f"DIARIZE_TIME_ZONE must be like Europe/Zurich, and not {name!r}.")
    return name or "UTC"


def public_url() -> SplitResult:
    """Where people reach the server. Every part is empty if `DIARIZE_URL` is not set."""
    text = os.environ.get("DIARIZE_URL", "").strip().rstrip("/")
    url = urlsplit(text.lower())
    if text and (url.scheme not in ("http", "https") or not url.hostname or url.path or url.query):
        raise SystemExit(f"DIARIZE_URL must be like https://diarize.example.org, with no path, and not {text!r}.")
    return url


def service_url(service: str) -> str:
    """`SERVICE_URL`, with the password from `SERVICE_PASSWORD_FILE` if there is one."""
    url, password_file = os.environ.get(f"{service}_URL", ""), os.environ.get(f"{service}_PASSWORD_FILE")
    if not (url and password_file):
        return url
    try:
        parts, password = urlsplit(url), quote(Path(password_file).read_text().strip(), safe="")
    except OSError as error:
        raise SystemExit(f"{service}_PASSWORD_FILE cannot be read: {error}") from error
    return parts._replace(netloc=f"{parts.username or ''}:{password}@{parts.netloc.rpartition('@')[2]}").geturl()
