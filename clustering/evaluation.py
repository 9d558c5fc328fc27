"""Score label files, or folders of them, against each other."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from clustering.errors import LabelError
from clustering.formats import find_file_id, label_files_in, read_label_file, read_uem
from clustering.formats.label_file import NotLabels
from clustering.formats.registry import WHAT_IS_READ
from clustering.reports.scores import by_recording
from clustering.reports.tables import html_table
from clustering.scoring import Scores, compare, mean, total
from clustering.timeline import Diarization, Span

Labels = str | Path | Diarization


@dataclass(frozen=True)
class Evaluation:
    """Each recording's scores, and what the user should know about how files were read and paired."""

    files: dict[str, Scores]
    warnings: list[str]
    found: dict[str, int]  # how many speakers the hypothesis has in each

    @property
    def total(self) -> Scores:
        return total(self.files.values())

    @property
    def mean(self) -> dict[str, float | None]:
        return mean(self.files.values())

    def overall(self, as_mean: bool) -> dict[str, float | None]:
        return self.mean if as_mean else self.total.as_dict()

    def _repr_html_(self) -> str:
        return html_table(by_recording(self.files))


def score(
    reference: Labels,
    hypothesis: Labels,
    *,
    uem: str | Path | None = None,
    collar: float = 0.0,
    skip_overlap: bool = False,
    encoding: str | None = None,
) -> Scores:
    """The scores of a hypothesis, in total. Each side is a `Diarization`, a label file or a folder of them."""
    evaluation = evaluate(reference, hypothesis, uem=uem, collar=collar, skip_overlap=skip_overlap, encoding=encoding)
    for warning in evaluation.warnings:
        warnings.warn(warning, stacklevel=2)
    return evaluation.total


def evaluate(
    reference: Labels,
    hypothesis: Labels,
    *,
    uem: str | Path | None = None,
    collar: float = 0.0,
    skip_overlap: bool = False,
    encoding: str | None = None,
) -> Evaluation:
    """Pair the recordings of both sides, by file name or else by file id, and score each pair."""
    notes: list[str] = []
    references, hypotheses = _recordings(reference, encoding, notes), _recordings(hypothesis, encoding, notes)
    if not references:
        raise LabelError(f"There are no label files in {reference}.")
    regions = None if uem is None else regions_in(Path(uem), encoding)
    if uem is None and _is_folder(reference) and (unused := next(Path(str(reference)).rglob("*.uem"), None)):
        notes.append(f"{unused} is not used, so everything is scored. Pass the folder as the UEM too (--uem).")
    one_pair = len(references) == len(hypotheses) == 1 and not (_is_folder(reference) or _is_folder(hypothesis))
    partners = dict(zip(references, hypotheses, strict=True)) if one_pair else _pair(references, hypotheses)

    files, counts = {}, {}
    for name, expected in references.items():
        spans = None
        if regions is not None:
            listed = _find(regions, name, expected.file_id)
            if listed is None and len(regions) == len(references) == 1:
                listed = next(iter(regions))
            if listed is None:
                notes.append(f"{name} is not in the UEM, so nothing of it is scored.")
            spans = [] if listed is None else regions[listed]
        found = hypotheses[partners[name]].turns if name in partners else Diarization()
        if not found.turns:
            cause = "an empty" if name in partners else "no"
            notes.append(f"{name} has {cause} hypothesis, so all its speech counts as missed.")
        if found.unscored and found.unscored != expected.turns.unscored:
            notes.append(f"{name}: the hypothesis marks regions as not to be scored, but only the reference's count.")
        files[name] = compare(expected.turns, found, uem=spans, collar=collar, skip_overlap=skip_overlap).scores
        counts[name] = len(found.speakers)
    paired = set(partners.values())
    notes += [f"{name} has no reference, and is not scored." for name in hypotheses if name not in paired]
    return Evaluation(files, notes, counts)


@dataclass(frozen=True)
class _Recording:
    file_id: str
    turns: Diarization


def _is_folder(labels: Labels) -> bool:
    return not isinstance(labels, Diarization) and Path(labels).is_dir()


def _recordings(labels: Labels, encoding: str | None, notes: list[str]) -> dict[str, _Recording]:
    """A file of one recording goes by its own name; the recordings in a file of several go by their ids."""
    if isinstance(labels, Diarization):
        return {"recording": _Recording("", labels)}
    root = Path(labels)
    recordings: dict[str, _Recording] = {}
    for name, path in (label_files_in(root, notes) if root.is_dir() else {root.stem: root}).items():
        try:
            found = read_label_file(path, str(path), encoding=encoding).recordings or {"": Diarization()}
        except NotLabels as error:
            if path == root:
                raise
            notes.append(
                f"Skipped {error}".removesuffix(f" {WHAT_IS_READ}")
            )  # a folder's README, settings or table of results
            continue
        notes += dict.fromkeys(f"{path.name}: {note}" for turns in found.values() for note in turns.notes)
        for file_id, turns in found.items():
            key = name if len(found) == 1 else file_id
            if key in recordings and recordings[key].turns != turns:
                raise LabelError(f"{root} labels {key} twice, and differently. Keep one of the two.")
            recordings[key] = _Recording(file_id, turns)
    return recordings


def regions_in(uem: Path, encoding: str | None) -> dict[str, list[Span]]:
    regions: dict[str, list[Span]] = {}
    for path in sorted(uem.rglob("*.uem")) if uem.is_dir() else [uem]:
        for file_id, spans in read_uem(path, encoding=encoding).items():
            regions.setdefault(file_id, []).extend(spans)
    return regions


def _pair(references: Mapping[str, _Recording], hypotheses: Mapping[str, _Recording]) -> dict[str, str]:
    """Each reference's hypothesis. Ids come second, because many tools write the same id into every file."""
    partners = {name: name for name in references if name in hypotheses}
    for flat, name in _flat_names(references).items():
        if name not in partners and flat in hypotheses and flat not in partners:
            partners[name] = flat
    paired = set(partners.values())
    free = {name: name for name in hypotheses if name not in paired}
    for file_id, name in _unique_ids(hypotheses).items():
        if name in free:
            free.setdefault(file_id, name)
    own_ids = {name: file_id for file_id, name in _unique_ids(references).items()}
    for name in references:
        if name not in partners and (key := _find(free, name, own_ids.get(name, ""))):
            partners[name] = free[key]
            free = {alias: other for alias, other in free.items() if other != partners[name]}
    return partners


def _flat_names(paths: Collection[str]) -> dict[str, str]:
    """`diarize run` writes `day1_a` for `corpus/day1/a`. Each such name that only one of the paths can have."""
    names = [
        ("_".join(parts[start:]), path)
        for path in paths
        for parts in [path.split("/")]
        for start in range(len(parts) - 1)
    ]
    uses = Counter(flat for flat, _ in names)
    return {flat: path for flat, path in names if uses[flat] == 1}


def _unique_ids(recordings: Mapping[str, _Recording]) -> dict[str, str]:
    uses = Counter(recording.file_id for recording in recordings.values())
    return {one.file_id: name for name, one in recordings.items() if one.file_id and uses[one.file_id] == 1}


def _find(keys: Collection[str], name: str, file_id: str) -> str | None:
    return find_file_id(keys, name) or (find_file_id(keys, file_id) if file_id else None)
