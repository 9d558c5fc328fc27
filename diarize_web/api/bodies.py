"""What a request's body may cost to read. Bytes alone don't bound that: three of them make an object."""

import json
import threading
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from ninja.parser import Parser

from diarize_web.refusals import TooLarge

MOST_OBJECTS = 250_000  # a revision of 200,000 turns fits
MOST_VALUES = 5 * MOST_OBJECTS
MOST_KEYS = 1000
LONGEST_FIELD = 100_000  # of a form, where one may hold JSON
LARGE_BYTES = 2 << 20

_large_bodies = threading.Semaphore(2)


class BoundedParser(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        body = request.body
        if body.count(b"{") + body.count(b"[") > MOST_OBJECTS or body.count(b",") + body.count(b":") > 2 * MOST_VALUES:
            raise TooLarge(f"A body may hold at most {MOST_OBJECTS:,} objects and {MOST_VALUES:,} values.")
        return json.loads(body, object_hook=_small_object)

    def parse_querydict(self, data: MultiValueDict, list_fields: list[str], request: HttpRequest) -> dict[str, Any]:
        for name, values in data.lists():
            if any(isinstance(value, str) and len(value) > LONGEST_FIELD for value in values):
                raise TooLarge(f"{name[:50]} is longer than {LONGEST_FIELD:,} characters.")
        return super().parse_querydict(data, list_fields, request)


def turn_for(length: int) -> AbstractContextManager[Any]:
    """The largest body takes about 200 MB to handle, so large ones queue rather than fill every thread at once."""
    return _large_bodies if length > LARGE_BYTES else nullcontext()


def _small_object(fields: dict[str, Any]) -> dict[str, Any]:
    if len(fields) > MOST_KEYS:
        raise TooLarge(f"An object may have at most {MOST_KEYS:,} fields.")
    return fields


def stop_at_first_problem(schema: Any) -> None:
    """Change a pydantic core schema so that no list collects an error for each of its items."""
    if isinstance(schema, dict) and schema.get("type") in ("list", "tuple", "set", "dict"):
        schema["fail_fast"] = True
    if isinstance(schema, dict | list | tuple):
        for part in schema.values() if isinstance(schema, dict) else schema:
            stop_at_first_problem(part)
