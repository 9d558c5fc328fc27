"""Uploaded label files: which recording each is for, and its turns there."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from django.core.files import File

from clustering.errors import LabelError, OptionError
from clustering.formats import MAX_BYTES, LabelFile, Tier, read_label_file, read_uem
from clustering.timeline import Diarization, Span, Turn
from diarize_web.recordings.joining import join_labels, join_regions
from diarize_web.recordings.matching import Described, Names
from diarize_web.recordings.models import Recording
from diarize_web.recordings.names import tidy_name
from diarize_web.refusals import Invalid, TooLarge

Files = File | Sequence[File]  # several, for a recording of several tracks or parts


class CorpusLabels(File):
    """A file with several file ids, parsed once for all its recordings."""

    def __init__(self, file: File, parsed: LabelFile) -> None:
        super().__init__(file, file.name)
        self.parsed = parsed


class ReadLabels(NamedTuple):
    diarization: Diarization
    tiers: Sequence[Tier]
    assumed_encoding: bool


class UemRefused(Invalid):
    """The labels themselves may be good."""


def each_of(files: Files) -> Sequence[File]:
    return [files] if isinstance(files, File) else files


def name_of(files: Files) -> str:
    return tidy_name(", ".join(tidy_name(file.name) for file in each_of(files)))


def labels_for(recording: Recording, files: Files, **how: Any) -> Diarization:
    """This recording's turns in the files. Labels that run well past its end are refused."""
    return read_for(recording, files, **how).diarization


def read_for(
    recording: Recording, files: Files, tiers: Collection[str] | None = None, encoding: str | None = None
) -> ReadLabels:
    """`encoding` is for files that are not Unicode."""
    files = each_of(files)
    one_a_track = recording.simultaneous and len(files) > 1  # which says who speaks, if the file does not
    how = {"tiers": tiers or None, "encoding": encoding or None, "need_speakers": not one_a_track}
    with _refusing():
        parsed = [(name_of(file), _parse(file, duration_ms=recording.duration_ms, **how)) for file in files]
        labels = join_labels(recording, parsed)
    only = parsed[0][1] if len(parsed) == 1 else LabelFile()
    return ReadLabels(labels, only.tiers, only.assumed_encoding)


def region_for(recording: Recording, uems: Files) -> list[Span]:
    """The spans of this recording that UEM files say to score."""
    try:
        spans = join_regions(recording, [(name_of(uem), _parse_uem(uem)) for uem in each_of(uems)])
    except (LabelError, Invalid, TooLarge) as error:
        raise UemRefused(str(error)) from error
    if not spans:
        raise UemRefused(f"{name_of(uems)} has no region of {recording.name}.")
    return spans


def ids_in(file: File) -> list[str]:
    """What a file is refused for is told when it is used, with its recording at hand."""
    with suppress(LabelError, TooLarge):
        return list(_parse(file, need_speakers=False).recordings)
    return []


def match_labels(
    recordings: Sequence[Recording], files: Sequence[File], encoding: str | None = None
) -> tuple[list[tuple[Recording, list[File]]], list[str]]:
    """Each recording's label file, or one for each of its tracks or parts, and sentences on what was left over."""
    slots = [(one, name) for one in recordings for name in dict.fromkeys([one.name, *(p.name for p in one.parts)])]
    names = Names([name for _, name in slots])
    taken: dict[int, File] = {}
    problems = []
    for file in files:
        try:
            labels, indices = _slots_of(file, names, slots, encoding or None)
        except (Invalid, TooLarge) as refusal:
            problems.append(str(refusal))
            continue
        for index in indices:
            if (first := taken.setdefault(index, labels)) is not labels:
                problems.append(f"{name_of(file)} was left out for {slots[index][1]}, which {first.name} labels too.")
    found: dict[Recording, list[File]] = defaultdict(list)
    for index, labels in taken.items():
        if labels not in found[slots[index][0]]:
            found[slots[index][0]].append(labels)
    return list(found.items()), problems


def _slots_of(
    file: File, names: Names, slots: Sequence[tuple[Recording, str]], encoding: str | None
) -> tuple[File, list[int]]:
    name = name_of(file)
    named = [slots[match.place] for match in names.labelled_by(Described(name, []))]
    with _refusing():
        longest = max((recording.duration_ms for recording, _ in named or slots), default=None)
        parsed = _parse(file, duration_ms=longest, encoding=encoding, need_speakers=False)
    matches = names.labelled_by(Described(name, parsed.recordings))
    if not matches:
        raise Invalid(f"{name} matches no recording, by its name or by a file id inside it.")
    by_id: dict[str, Recording] = {}
    for match in matches:
        recording = slots[match.place][0]
        if (other := by_id.setdefault(match.file_id, recording)).fingerprint != recording.fingerprint:
            raise Invalid(f"{name} could be for {other.name} or {recording.name}. Add it on the recording's page.")
    shared = len(parsed.recordings) > 1 and not parsed.without_speakers
    return CorpusLabels(file, parsed) if shared else file, [match.place for match in matches]


def _parse(file: File, **how: Any) -> LabelFile:
    return file.parsed if isinstance(file, CorpusLabels) else read_label_file(_content(file), name_of(file), **how)


def _parse_uem(file: File) -> LabelFile:
    regions = read_uem(_content(file), name_of(file))
    return LabelFile({name: Diarization(Turn(*span, "") for span in spans) for name, spans in regions.items()})


def _content(file: File) -> bytes:
    if file.size > MAX_BYTES:
        raise TooLarge(f"{name_of(file)} is larger than {MAX_BYTES >> 20} MB, the limit for a label file.")
    file.seek(0)
    return file.read()


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except (LabelError, OptionError) as error:
        raise Invalid(str(error)) from error
