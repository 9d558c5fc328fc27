"""Taking in a folder of recordings that is already on the server, with the labels beside each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.core.files import File
from django.db.models import Q

from clustering.audio.folders import files_in, is_named_as_media
from clustering.errors import LabelError
from clustering.formats import LABEL_SUFFIXES, NoSpeakers, NotLabels, find_file_id, read_uem, stem_of
from diarize_web.operations.uploading import upload_recording
from diarize_web.recordings.intake import fingerprint_of
from diarize_web.recordings.label_files import Files, labels_for, match_labels
from diarize_web.recordings.models import Recording
from diarize_web.recordings.names import tidy_name
from diarize_web.recordings.references import add_reference, apply_uem
from diarize_web.refusals import Invalid, NoSpace, Refusal, TooLarge
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User
from diarize_web.transcripts.files import is_transcript, set_transcript
from diarize_web.transcripts.reading import has_transcript
from diarize_web.transcripts.transcribing import transcription_of

MEANT_AS_LABELS = (".rttm", ".stm", ".eaf", ".textgrid", ".tsv", ".csv", ".xlsx")
# Of several beside one recording, the first that names speakers counts. The last ones are often only transcripts.
LABELS_BY_TRUST = (*MEANT_AS_LABELS, ".txt", ".json", ".vtt", ".srt")
WORDS_BY_DETAIL = (".json", ".vtt", ".srt")


@dataclass(frozen=True)
class Outcome:
    """What became of one file: "added", "already there", "labelled", "limited", "with words", "skipped" or "failed"."""

    name: str
    verdict: str
    cause: str = ""


def import_corpus(user: User, project: Project, folder: Path, methods: Sequence[str] | None) -> Iterator[Outcome]:
    """A recording is named by its path inside `folder`. One that is already there only gets its newer labels."""
    require_role(user, project, Role.REVIEWER)
    paths = files_in(folder)
    started = datetime.now(UTC)
    labels = defaultdict(list)
    for path in paths:
        if path.suffix.lower() in LABELS_BY_TRUST:
            labels[_stem_key(path)].append(path)

    recordings: dict[Path, Recording] = {}
    for path in paths:
        if path.suffix.lower() in LABEL_SUFFIXES:
            continue
        name = tidy_name(path.relative_to(folder).as_posix())
        try:
            recordings[path], verdict = _take(user, project, path, name, methods)
        except NoSpace:
            raise
        except (Refusal, OSError) as error:
            yield Outcome(name, "failed" if is_named_as_media(path) else "skipped", str(error))
            continue
        yield Outcome(name, verdict)
        beside = labels[_key(path)] or labels[_stem_key(path)]
        yield from _label(user, recordings[path], beside)
        yield from _add_words(user, recordings[path], beside)

    stems = {*map(_key, recordings), *map(_stem_key, recordings)}
    for key in sorted(labels.keys() - stems):
        yield from _label_many(user, labels[key], folder, recordings)
    # One that lies beside its recording comes last, and so overrides one for the whole corpus.
    uems = [path for path in paths if path.suffix.lower() == ".uem"]
    for path in sorted(uems, key=lambda path: _stem_key(path) in stems):
        try:
            yield from _follow_uem(user, path, recordings, started)
        except (LabelError, Invalid) as error:
            yield Outcome(tidy_name(path.relative_to(folder).as_posix()), "failed", str(error))


def _take(user: User, project: Project, path: Path, name: str, methods: Sequence[str] | None) -> tuple[Recording, str]:
    source = tidy_name(str(path.absolute()))
    earlier = project.recordings.filter(Q(name=name) | Q(imported_from=source))
    if earlier and (same := earlier.filter(fingerprint=fingerprint_of([path])).first()):
        return same, "already there"
    with path.open("rb") as file:
        return upload_recording(user, project, [File(file)], methods=methods, name=name, imported_from=source), "added"


def _label(user: User, recording: Recording, beside: Sequence[Path]) -> Iterator[Outcome]:
    by_suffix = {path.suffix.lower(): path for path in beside}
    failures = []
    for path in (by_suffix[suffix] for suffix in LABELS_BY_TRUST if suffix in by_suffix):
        try:
            with path.open("rb") as file:
                yield from _follow(user, recording, File(file, path.name), path)
            return
        except (Invalid, TooLarge, OSError) as error:
            if isinstance(error.__cause__, NotLabels | NoSpeakers) and _holds_words(path):
                continue
            failures.append(Outcome(recording.name, "failed", f"Its labels were not taken. {error}"))
            if not isinstance(error.__cause__, NotLabels | NoSpeakers):  # nothing stands in for a damaged file
                break
    yield from failures


def _add_words(user: User, recording: Recording, beside: Sequence[Path]) -> Iterator[Outcome]:
    """A transcript that it has is never replaced."""
    if not recording.has_audio or has_transcript(recording) or transcription_of(recording):
        return
    for path in filter(
        _holds_words, (path for suffix in WORDS_BY_DETAIL for path in beside if path.suffix.lower() == suffix)
    ):
        try:
            with path.open("rb") as file:
                set_transcript(user, recording, File(file, path.name))
        except (Invalid, LabelError, OSError) as error:
            yield Outcome(recording.name, "failed", f"Its transcript was not taken. {error}")
        else:
            yield Outcome(recording.name, "with words", f"From {tidy_name(path.name)}.")
        return


def _holds_words(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return path.suffix.lower() in WORDS_BY_DETAIL and is_transcript(File(file, path.name))
    return False


def _label_many(
    user: User, paths: Sequence[Path], folder: Path, recordings: dict[Path, Recording]
) -> Iterator[Outcome]:
    """A label file that is named after no recording may hold the ids of many, or lie in a folder of its own."""
    for path in paths:
        name = tidy_name(path.relative_to(folder).as_posix())
        if path.suffix.lower() not in MEANT_AS_LABELS:
            yield Outcome(name, "skipped", "No recording beside it has this name.")
            continue
        with path.open("rb") as file:
            pairs, problems = match_labels(_near(path, recordings), [File(file, path.name)])
            yield from (Outcome(name, "skipped", problem) for problem in problems)
            for recording, labels in pairs:
                try:
                    if recording.reference is None or recording.reference.name == tidy_name(path.name):
                        yield from _follow(user, recording, labels, path)
                except (Invalid, TooLarge, OSError) as error:
                    yield Outcome(recording.name, "failed", f"Its labels were not taken. {error}")


def _follow(user: User, recording: Recording, labels: Files, path: Path) -> Iterator[Outcome]:
    """A reference is replaced only by a file that was changed after it was made, so that work done here stays."""
    old = recording.reference
    if old and (_changed_at(path) <= old.created_at or labels_for(recording, labels) == old.diarization):
        return
    notes = add_reference(user, recording, labels).notes
    yield Outcome(recording.name, "labelled", " ".join([f"From {tidy_name(path.name)}.", *notes]))


def _follow_uem(user: User, path: Path, recordings: dict[Path, Recording], started: datetime) -> Iterator[Outcome]:
    """It applies to references that this import made, and to those that are older than it."""
    regions = read_uem(path)
    named = [one for source, one in recordings.items() if _stem_key(path) in (_key(source), _stem_key(source))]
    for recording in named or [one for one in _near(path, recordings) if find_file_id(regions, one.stem)]:
        old = recording.reference
        if old and not _changed_at(path) <= old.created_at < started:
            with path.open("rb") as file:
                if apply_uem(user, recording, File(file, path.name)) != old:
                    yield Outcome(recording.name, "limited", f"It is scored on the regions of {tidy_name(path.name)}.")


def _near(path: Path, recordings: dict[Path, Recording]) -> list[Recording]:
    """Those in or below this file's folder or, if there is none, all."""
    below = [recording for source, recording in recordings.items() if source.is_relative_to(path.parent)]
    return below or list(recordings.values())


def _changed_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _key(path: Path) -> tuple[Path, str]:
    return path.parent, tidy_name(path.name).casefold()


def _stem_key(path: Path) -> tuple[Path, str]:
    return _key(path.with_name(stem_of(path.name)))
