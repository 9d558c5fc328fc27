"""Run one method with many values of its options, and score each against the references."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from clustering.audio.decode import load_audio
from clustering.errors import OptionError
from clustering.evaluation import Evaluation
from clustering.methods.registry import Method
from clustering.methods.running import run_method
from clustering.progress import Progress, part_of
from clustering.scoring import Scores, compare
from clustering.timeline import Diarization, Span

MOST_CONFIGURATIONS = 1000
FROM_REFERENCE = "reference"  # in place of a number: each recording's true count of speakers
WORKED_OUT = "auto"  # in place of a value: the method's default

Configuration = dict[str, Any]
LabelsOf = Callable[[Path, int], Diarization]  # from a recording, and its length in milliseconds


def configurations(
    method: Method, fixed: Mapping[str, Any], varied: Mapping[str, Sequence[Any]]
) -> list[Configuration]:
    """Every combination of the varied values, each with the fixed ones, checked against the method."""
    if both := fixed.keys() & varied.keys():
        raise OptionError(f"The option {min(both)} is both given and varied. Choose one.")
    if (count := math.prod(map(len, varied.values()))) > MOST_CONFIGURATIONS:
        raise OptionError(f"That makes {count:,} combinations, and the limit is {MOST_CONFIGURATIONS:,}.")
    checked = (
        _checked(method, {**dict(zip(varied, values, strict=True)), **fixed}) for values in product(*varied.values())
    )
    return list({str(options): options for options in checked}.values())


def _checked(method: Method, options: Configuration) -> Configuration:
    counts = {option.name for option in method.options.describe() if option.kind is int}
    counted = {name for name in counts if options.get(name) == FROM_REFERENCE}
    plain = {name: None if value == WORKED_OUT else value for name, value in options.items() if name not in counted}
    parsed = method.options.parse(plain).as_json()
    return {name: FROM_REFERENCE if name in counted else parsed[name] for name in options}


@dataclass
class Sweep:
    """Each configuration's scores, over the same recordings."""

    method: Method
    configurations: list[Configuration]
    channels: Sequence[int] = ()
    collar: float = 0.0
    skip_overlap: bool = False
    evaluations: list[Evaluation] = field(init=False)

    def __post_init__(self) -> None:
        compare(Diarization(), Diarization(), collar=self.collar)  # a wrong collar is refused before any work
        self.evaluations = [Evaluation({}, [], {}) for _ in self.configurations]

    def add(self, name: str, outcomes: Sequence[tuple[Diarization, Scores]]) -> None:
        for evaluation, (found, scores) in zip(self.evaluations, outcomes, strict=True):
            evaluation.files[name], evaluation.found[name] = scores, len(found.speakers)

    def run(
        self, file: Path, reference: LabelsOf, segments: LabelsOf | None, uem: Sequence[Span] | None, progress: Progress
    ) -> list[tuple[Diarization, Scores]]:
        """One recording's labels and scores in each configuration. It is decoded and measured once."""
        audio = load_audio(file, channels=self.channels)
        expected = reference(file, audio.duration_ms)
        given = segments(file, audio.duration_ms) if segments else None
        outcomes, count = [], len(self.configurations)
        with audio.remembering():
            for done, options in enumerate(self.configurations):
                share = part_of(progress, done / count, (done + 1) / count)
                values = {
                    name: len(expected.speakers) if value == FROM_REFERENCE else value
                    for name, value in options.items()
                }
                found = run_method(lambda: audio, self.method.name, given, share, values)
                scores = compare(expected, found, uem=uem, collar=self.collar, skip_overlap=self.skip_overlap).scores
                outcomes.append((replace(found, notes=(*expected.notes, *found.notes), details={}), scores))
        return outcomes
