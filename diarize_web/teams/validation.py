"""Django's validation, raised as refusals."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.core.exceptions import ValidationError

from diarize_web.refusals import Invalid

NAME_LENGTH = 200


@contextmanager
def refusing_invalid() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise Invalid(" ".join(error.messages)) from error


def required_name(name: str) -> str:
    """The name of a project, a token or a run, as it will be stored."""
    with refusing_invalid():
        return forms.CharField(max_length=NAME_LENGTH, error_messages={"required": "Give it a name."}).clean(name)
