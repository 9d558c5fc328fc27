"""The form that picks methods and their options. It is made from the registry, so a new method appears by itself."""

from collections.abc import Collection, Sequence
from typing import Any

from django.http import QueryDict
from django.template.defaultfilters import pluralize

from clustering.methods.options import MOST_SPEAKERS
from clustering.methods.registry import METHODS
from diarize_web.refusals import Invalid
from diarize_web.runs.choices import Choice, choices_of, known_methods
from diarize_web.runs.models import Run

TITLES_SHOWN = 6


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
    # Each value is read as a list, which may be empty or of one.
    lists: dict[str, dict[str, list[str]]] = {name: {} for name in names}
    for key, text in form.items():
        method, _, option = key.rpartition(".")
        for name in names:
            if (method == name or key == "speakers") and (values := str(text).replace(",", " ").split()):
                lists[name][option] = values
    given = "on_reference_segments" in form, "with_reference_count" in form
    return choices_of(names, {}, None, *given, lists)


def started(runs: Sequence[Run]) -> str:
    """Names what a list of values was taken to mean."""
    titles = list(dict.fromkeys(run.title for run in runs))
    more = "; and others" if len(titles) > TITLES_SHOWN else ""
    return f"{len(runs):,} run{pluralize(runs)} started: {'; '.join(titles[:TITLES_SHOWN])}{more}." if runs else ""
