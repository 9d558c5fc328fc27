"""The form that picks methods and their options. It is made from the registry, so a new method appears by itself."""

from collections.abc import Collection
from typing import Any

from django.http import QueryDict

from clustering.methods.options import MOST_SPEAKERS
from clustering.methods.registry import METHODS
from diarize_web.refusals import Invalid
from diarize_web.runs.choices import Choice, choices_of, known_methods


def method_choices(ticked: Collection[str]) -> dict[str, Any]:
    """The context of parts/method_choices.html."""
    return {
        "methods": METHODS.values(),
        "ticked": ticked,
        "most_speakers": MOST_SPEAKERS,
        "segment_methods": [method.title for method in METHODS.values() if method.takes_segments],
    }


def chosen_runs(form: QueryDict) -> list[Choice]:
    names = known_methods(form.getlist("methods"))
    if not names:
        raise Invalid("Tick at least one method.")
    options = {
        name: {key.partition(".")[2]: value for key, value in form.items() if key.startswith(f"{name}.")}
        for name in names
    }
    given = "on_reference_segments" in form, "with_reference_count" in form
    return choices_of(names, options, form.get("speakers"), *given)
