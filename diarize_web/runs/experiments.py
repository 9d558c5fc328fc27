"""What a project's results say about an option's value, and about the difference between two configurations."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from clustering.methods.options import Option
from clustering.scoring import Difference, Scores, intervals, total
from diarize_web.refusals import NotFound
from diarize_web.runs.configurations import Configuration, options_of
from diarize_web.runs.results import Results


@dataclass(frozen=True)
class Curve:
    """Configurations that differ in one option alone, each pooled over the recordings that they all have."""

    others: Configuration
    recordings: int
    points: dict[float, Scores]

    @property
    def title(self) -> str:
        return f"{self.others.title} ({counted(self.recordings)})"

    def line(self, measure: str) -> list[tuple[float, float]]:
        return [(x, y) for x, scores in sorted(self.points.items()) if (y := getattr(scores, measure)) is not None]


@dataclass(frozen=True)
class SweepCurves:
    method: str
    option: Option
    curves: list[Curve]

    @property
    def key(self) -> str:
        return f"{self.method}.{self.option.name}"


@dataclass(frozen=True)
class Contrast:
    """The first less the second, on the recordings that both have. A difference needs two recordings."""

    first: Configuration
    second: Configuration
    recordings: int
    first_scores: Scores
    second_scores: Scores
    differences: dict[str, Difference | None]


def counted(recordings: int) -> str:
    return f"{recordings:,} recording{'' if recordings == 1 else 's'}"


def sweeps_of(results: Results) -> list[SweepCurves]:
    """Every option that has been run with several numbers, however those runs were started."""
    families: dict[tuple[Option, Configuration], dict[float, Configuration]] = defaultdict(dict)
    for configuration in (one.configuration for one in results.totals):
        for name, option in options_of(configuration.method).items():
            others = configuration.options
            value = others.pop(name, option.default)
            if value is not None and option.kind is not bool:
                rest = configuration._replace(changed_options=json.dumps(others, sort_keys=True))
                families[option, rest][value] = configuration
    curves = defaultdict(list)
    for (option, rest), members in families.items():
        if len(members) > 1 and (shared := _shared(results, members.values())):
            points = {value: total(_scores(results, member, shared)) for value, member in members.items()}
            curves[rest.method, option].append(Curve(rest, len(shared), points))
    return [SweepCurves(method, option, found) for (method, option), found in curves.items()]


def get_sweep(results: Results, key: str) -> SweepCurves:
    sweeps = {sweep.key: sweep for sweep in sweeps_of(results)}
    if key not in sweeps:
        raise NotFound(f"There is no sweep {key[:80]!r}. These results have {', '.join(sweeps) or 'none'}.")
    return sweeps[key]


def contrast(results: Results, first: str, second: str) -> Contrast:
    """Of two configurations, by their keys."""
    known = {one.configuration.key: one.configuration for one in results.totals}
    for key in (first, second):
        if key not in known:
            raise NotFound(f"There is no configuration {key[:80]!r}. These results have {', '.join(known) or 'none'}.")
    shared = _shared(results, [known[first], known[second]])
    one, other = (_scores(results, known[key], shared) for key in (first, second))
    return Contrast(known[first], known[second], len(shared), total(one), total(other), intervals(one, other))


def _shared(results: Results, configurations: Iterable[Configuration]) -> list[UUID]:
    """Sorted, so that the same results are always resampled alike."""
    return sorted(set.intersection(*(set(results.all_columns[one]) for one in configurations)))


def _scores(results: Results, configuration: Configuration, recordings: Sequence[UUID]) -> list[Scores]:
    return [results.all_columns[configuration][recording].scores for recording in recordings]
