"""Which methods, and which of their options, a person asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import Any, Self

from clustering.errors import OptionError
from clustering.methods.registry import BUILT_IN, METHODS, method_named
from diarize_web.refusals import Invalid
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User

OptionValues = Mapping[str, Any]

MOST_COMBINATIONS = 100


@dataclass(frozen=True)
class Choice:
    """A method, and how to run it. It may take segments, or the speaker count, from each recording's reference."""

    method: str
    options: OptionValues = field(default_factory=dict)
    on_reference_segments: bool = False
    with_reference_count: bool = False
    in_sweep: bool = False

    @property
    def needs_reference(self) -> bool:
        return self.on_reference_segments or self.with_reference_count

    def values(self, **more: Any) -> dict[str, Any]:
        """Every option's value, defaults included, so that a run says in full how it was made."""
        try:
            return method_named(self.method).options.parse({**self.options, **more}).as_json()
        except OptionError as error:
            raise Invalid(str(error)) from error

    def checked(self) -> Self:
        if self.values()["speakers"] and self.with_reference_count:
            raise Invalid("Either give the number of speakers, or take it from the reference.")
        if self.on_reference_segments:
            _taking_segments([self.method])
        return self

    def varied(self, lists: Mapping[str, Sequence[Any]]) -> list[Self]:
        """One for each combination of these options' values."""
        if twice := [name for name in lists if self.options.get(name) not in (None, "")]:
            raise Invalid(f"{twice[0]} has both one value and a list of values.")
        if not 0 < prod(map(len, lists.values())) <= MOST_COMBINATIONS:
            raise Invalid(f"A sweep takes from 1 to {MOST_COMBINATIONS} combinations of values.")
        combinations = [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]
        distinct = {tuple(self.values(**more).items()): more for more in combinations}.values()
        return [replace(self, options={**self.options, **more}, in_sweep=len(distinct) > 1) for more in distinct]


def choices_of(
    names: Sequence[str],
    options: Mapping[str, OptionValues],
    speakers: object = None,
    on_reference_segments: bool = False,
    with_reference_count: bool = False,
    lists: Mapping[str, Mapping[str, Sequence[Any]]] | None = None,
) -> list[Choice]:
    """For several methods. `options` and `lists` of values are by method. Segments go to those that can take them."""
    if unused := [name for name in known_methods(list(options)) if name not in names]:
        raise Invalid(f"There are options for {unused[0]}, but it is not among the methods to run.")
    given = _taking_segments(names) if on_reference_segments else []
    choices = []
    for name in names:
        choice = Choice(name, {"speakers": speakers, **options.get(name, {})}, name in given, with_reference_count)
        choices += [each.checked() for each in choice.varied((lists or {}).get(name, {}))]
    return choices


def known_methods(names: Sequence[str]) -> list[str]:
    """Each of these methods once, best first."""
    if unknown := [name for name in names if name not in METHODS]:
        raise Invalid(f"There is no method called {unknown[0]!r}. The methods are {', '.join(METHODS)}.")
    return [name for name in METHODS if name in names]


def parse_methods(text: str) -> list[str] | None:
    """From names with commas between, or the word "none". No text at all leaves the choice to the project."""
    names = text.lower().replace(",", " ").split()
    return [] if names == ["none"] else known_methods(names) or None


def default_methods_of(project: Project) -> list[str]:
    return [name for name in METHODS if name in project.default_methods] or list(BUILT_IN)


def set_default_methods(user: User, project: Project, names: Sequence[str]) -> None:
    require_role(user, project, Role.OWNER)
    project.default_methods = known_methods(names)
    project.save(update_fields=["default_methods"])


def _taking_segments(names: Sequence[str]) -> list[str]:
    able = [name for name, method in METHODS.items() if method.takes_segments]
    if not set(names) & set(able):
        titles = " and ".join(METHODS[name].title for name in able)
        raise Invalid(f"Only {titles} can cluster the reference's segments. The other methods find their own.")
    return [name for name in names if name in able]
