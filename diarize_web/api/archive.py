"""A project's export: a zip that is sent while it is made, since a large project takes a while."""

import io
import json
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from clustering.formats import Format
from clustering.timeline import Diarization
from clustering.transcripts import format_transcript
from diarize_web.api.downloads import ExportOptions, labels_content, stem_for
from diarize_web.api.recordings import RecordingOut, describe_recordings, in_full
from diarize_web.jobs.models import State
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict, Refusal
from diarize_web.review import transcripts
from diarize_web.review.export import review_record
from diarize_web.review.labels import current_labels
from diarize_web.runs.models import IMPORTED, Run
from diarize_web.runs.results import Results, System
from diarize_web.teams.models import Project, User

Entry = tuple[str, bytes]

LONGEST_NAME_BYTES = 200
# Wherever these stand in a record, they may hold an account's or a speaker's name.
NAMING_PEOPLE = {
    **dict.fromkeys(["name", "uploaded_by", "assignee", "files", "channels", "notes"], True),
    "reference": {"name", "tiers", "notes"},
    "runs": {"__all__": {"title", "notes", "error"}},
}


def project_archive(user: User, project: Project, known: Format, options: ExportOptions) -> Iterator[bytes]:
    pipe, names = _Pipe(), _Names(options.anonymous)
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("scores.csv", Results(user, project).as_csv(names.of_recording, names.of_system))
        stems: set[str] = set()
        recordings = in_full(Recording.objects.visible_to(user).filter(project=project)).order_by("created_at")
        for recording in list(recordings):
            stem = _unused(stem_for(recording, options.anonymous), stems)
            with suppress(Refusal):  # it was deleted meanwhile
                for name, content in _entries(user, recording, stem, known, options, names):
                    archive.writestr(name, content)
            yield pipe.take()
    yield pipe.take()


class _Names:
    """What recordings and systems are called throughout one zip. An imported run may be named after its author."""

    def __init__(self, anonymous: bool) -> None:
        self._anonymous = anonymous
        self._imported: dict[str, str] = {}

    def of_recording(self, recording: Recording) -> str:
        return stem_for(recording, anonymous=True) if self._anonymous else recording.name

    def of_system(self, system: System | Run) -> str:
        if self._anonymous and system.method == IMPORTED:
            return self._imported.setdefault(system.name, f"imported{len(self._imported) + 1}")
        return system.title


def _entries(
    user: User, recording: Recording, stem: str, known: Format, options: ExportOptions, names: _Names
) -> Iterator[Entry]:
    """One folder for each kind of labels, so that `diarize score` takes any two as they are."""

    def labels(folder: str, diarization: Diarization) -> Entry:
        return f"{folder}/{stem}.{known.extension}", labels_content(recording, diarization, known, options, stem)

    described = RecordingOut.model_validate(describe_recordings([recording])[0])
    exclude: Any = NAMING_PEOPLE if options.anonymous else None
    record = described.model_dump(mode="json", exclude=exclude)
    record["labels"] = None
    with suppress(Conflict):
        current = current_labels(user, recording)
        record["labels"] = {"revision" if current.revision else "run": current.key}
        yield labels("labels", current.diarization)
    if reference := recording.reference:
        yield labels("reference", reference.diarization)
    if not options.anonymous and transcripts.has_transcript(recording):
        speakers, _ = transcripts.labels_so_far(user, recording)
        lines = transcripts.named_lines(transcripts.get_transcript(user, recording), speakers.diarization)
        yield f"transcripts/{stem}.vtt", format_transcript(lines, "vtt")

    folders: set[str] = set()
    runs = {run["id"]: run for run in record["runs"]}
    for run in recording.runs.filter(state=State.FINISHED, id__in=runs).order_by("-created_at"):
        system = names.of_system(run) if run.method == IMPORTED else run.method
        folder = _unused(system + ("-given-segments" if run.on_reference_segments else ""), folders)
        entry = labels(f"runs/{folder}", run.diarization)
        runs[str(run.id)] |= {"file": entry[0], "details": run.details}
        yield entry
    record["review"] = review_record(user, recording, options.anonymous)
    yield f"records/{stem}.json", json.dumps(record, indent=1, ensure_ascii=False, default=str).encode()


def _unused(name: str, taken: set[str]) -> str:
    """A name that any system can unpack, and that differs from those taken by more than its case."""
    safe = re.sub(r'[\s/\\:*?"<>|]', "_", name).encode()[-LONGEST_NAME_BYTES:].decode(errors="ignore").strip(".") or "_"
    unique, number = safe, 1
    while unique.casefold() in taken:
        number += 1
        unique = f"{safe}-{number}"
    taken.add(unique.casefold())
    return unique


class _Pipe(io.RawIOBase):
    """Holds what was written until it is taken. That it cannot seek makes zipfile write strictly forwards."""

    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: Any) -> int:
        self._written += data
        return len(data)

    def take(self) -> bytes:
        taken, self._written = bytes(self._written), bytearray()
        return taken
