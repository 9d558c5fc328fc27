"""A misspelt parameter is refused. Ignored, it would give an answer to another question."""

from collections.abc import Collection
from typing import Any

from django.utils.datastructures import MultiValueDict

from diarize_web.refusals import Invalid


def refuse_unknown(
    given: MultiValueDict[str, Any], known: Collection[str], repeatable: Collection[str] = (), kind: str = "parameter"
) -> None:
    for name, values in given.lists():
        if name not in known:
            others = f"The {kind}s are {', '.join(known)}." if known else "This address takes none."
            raise Invalid(f"There is no {kind} {name[:50]!r}. {others}")
        if len(values) > 1 and name not in repeatable:
            raise Invalid(f"The {kind} {name} can be given only once.")
