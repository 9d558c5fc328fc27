"""What a run's scores are the scores of, and what that is called on the pages, in the API, the CSV and the zip."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from clustering.methods.options import Option
from clustering.methods.registry import METHODS

IMPORTED = "imported"  # the method of a run whose labels came from another system
UNRECORDED = "unrecorded"  # the channels of a run from before they were kept, if others have been chosen since


class Configuration(NamedTuple):
    """One column of results. Each field is a column of `Run`, so that the database can group by them."""

    method: str
    name: str = ""
    changed_options: str = "{}"
    channels: str = ""
    on_reference_segments: bool = False
    with_reference_count: bool = False
    reference_replaced: bool = False

    @property
    def options(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        return json.loads(self.changed_options)

    @property
    def channel_numbers(self) -> list[int] | None:
        """Empty for all of them, and None if nobody knows."""
        return None if self.channels == UNRECORDED else [int(number) for number in self.channels.split(",") if number]

    @property
    def system(self) -> str:
        return METHODS[self.method].title if self.method in METHODS else self.name or self.method

    @property
    def differences(self) -> str:
        """From the method as it runs by default, in words."""
        return ", ".join(words for words, _ in self._differences())

    @property
    def title(self) -> str:
        return ", ".join(filter(None, [self.system, self.differences]))

    @property
    def key(self) -> str:
        """The title, for an address or a folder."""
        return "-".join([self.name or self.method, *(key for _, key in self._differences())])

    @property
    def order(self) -> tuple[Any, ...]:
        """A sort key: the best method first, and its options by their values."""
        settings = self.on_reference_segments, self.with_reference_count, self.reference_replaced, self.channels
        return place_of(self.method), self.method, self.name, settings, sorted(self.options.items())

    def _differences(self) -> list[tuple[str, str]]:
        described = options_of(self.method)
        found = [
            (_in_words(described[name].label if name in described else name, value), f"{name}={json.dumps(value)}")
            for name, value in self.options.items()
        ]
        if self.channels == UNRECORDED:
            found.append(("channels not recorded", "channels=unrecorded"))
        elif numbers := self.channels.replace(",", "+"):
            found.append((f"channel{'s' if '+' in numbers else ''} {numbers}", f"channels={numbers}"))
        if self.on_reference_segments:
            found.append(("given segments", "given-segments"))
        if self.with_reference_count:
            found.append(("given speaker count", "given-count"))
        if self.reference_replaced:
            found.append(("from an earlier reference", "earlier-reference"))
        return found


def options_of(method: str) -> dict[str, Option]:
    """Another system has none, and nor has a method whose package was uninstalled."""
    return {option.name: option for option in METHODS[method].options.describe()} if method in METHODS else {}


def place_of(method: str) -> int:
    """0 for the best method. Other systems come last."""
    return list(METHODS).index(method) if method in METHODS else len(METHODS)


def changed_options(method: str, values: Mapping[str, Any]) -> str:
    """Written so that equal options are equal text."""
    described = options_of(method)
    changed = {name: value for name, value in values.items() if value != described[name].default}
    return json.dumps(changed, sort_keys=True)


def channels_text(chosen: Sequence[int], available: int) -> str:
    """Choosing every channel is the same as choosing none."""
    return "" if len(chosen) == available else ",".join(map(str, chosen))


def _in_words(label: str, value: float) -> str:
    label = label[0].lower() + label[1:]
    if isinstance(value, bool):
        return label if value else f"{label} off"
    return f"{label} {value:.15g}"
