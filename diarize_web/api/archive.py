"""A project's export: a zip that is sent while it is made, since a large project takes a while."""

import json
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.core.exceptions import ObjectDoesNotExist

from clustering.formats import Format
from clustering.formats.file_ids import unused_name
from clustering.timeline import Diarization
from diarize_web.api.downloads import ExportOptions, Pipe, labels_content, stem_for
from diarize_web.api.recordings import RecordingOut, describe_recordings, in_full
from diarize_web.jobs.models import State
from diarize_web.recordings.access import get_recordings
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict, Refusal
from diarize_web.review.export import review_record
from diarize_web.review.labels import current_labels, find_labels
from diarize_web.runs.configurations import IMPORTED, Configuration
from diarize_web.runs.results import Results
from diarize_web.runs.tables import results_csv
from diarize_web.teams.models import Project, User
from diarize_web.transcripts.reading import has_transcript, read

Entry = tuple[str, bytes]

# Wherever these stand in a record, they may hold an account's or a speaker's name.
NAMING_PEOPLE = {
    **dict.fromkeys(["name", "uploaded_by", "assignee", "files", "channels", "notes"], True),
    "reference": {"name", "tiers", "notes"},
    "runs": {"__all__": {"title", "configuration", "notes", "error"}},
}


def project_archive(user: User, project: Project, known: Format, options: ExportOptions) -> Iterator[bytes]:
    pipe, names = Pipe(), _Names(options.anonymous)
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("scores.csv", results_csv(Results(user, project), names.of_recording, names.of_column))
        if hidden := project.recordings.filter(hidden_from=user).order_by("name"):
            lines = [
                "These recordings are left out until you finish your blind pass:",
                *map(names.of_recording, hidden),
            ]
            archive.writestr("LEFT-OUT.txt", "".join(f"{line}\n" for line in lines))
        stems: set[str] = set()
        regions = []
        recordings = in_full(get_recordings(user, project)).order_by("created_at")
        for recording in list(recordings):
            stem = unused_name(stem_for(recording, options.anonymous), stems)
            with suppress(Refusal, ObjectDoesNotExist):  # it was deleted meanwhile
                for name, content in _entries(user, recording, stem, known, options, names):
                    archive.writestr(name, content)
                for reference in recording.newest_reference:  # type: ignore[attr-defined]  # added by `in_full`
                    spans = reference.counted_spans or [(0, max(recording.duration_ms, reference.diarization.end_ms))]
                    regions += [f"{stem} 1 {start / 1000:.3f} {end / 1000:.3f}\n" for start, end in spans]
            yield pipe.take()
        if regions:
            archive.writestr("reference.uem", "".join(regions))
    yield pipe.take()


class _Names:
    """What things are called throughout one zip. An imported run may be named after its author."""

    def __init__(self, anonymous: bool) -> None:
        self._anonymous = anonymous
        self._imported: dict[str, str] = {}
        self._folders: dict[tuple[Configuration, int], str] = {}
        self._taken: set[str] = set()
        self.accounts: dict[str, str] | None = {} if anonymous else None

    def of_recording(self, recording: Recording) -> str:
        return stem_for(recording, anonymous=True) if self._anonymous else recording.name

    def of_column(self, configuration: Configuration) -> tuple[str, str]:
        return self._shown(configuration).title, self.of_folder(configuration)

    def of_folder(self, configuration: Configuration, newer_runs: int = 0) -> str:
        if (configuration, newer_runs) not in self._folders:
            name = self._shown(configuration).key + (f"-older{newer_runs}" if newer_runs else "")
            self._folders[configuration, newer_runs] = unused_name(name, self._taken)
        return self._folders[configuration, newer_runs]

    def _shown(self, configuration: Configuration) -> Configuration:
        if self._anonymous and configuration.method == IMPORTED:
            alias = self._imported.setdefault(configuration.name, f"imported{len(self._imported) + 1}")
            return configuration._replace(name=alias)
        return configuration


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
    if not options.anonymous and has_transcript(recording):
        reading = read(user, recording)
        part = "" if reading.transcript.is_complete else ".partial"
        for extension in "vtt", "json":
            yield f"transcripts/{stem}{part}.{extension}", reading.document(stem).write(extension)

    newer_runs: Counter[Configuration] = Counter()
    runs = {run["id"]: run for run in record["runs"]}
    for run in recording.runs.filter(state=State.FINISHED, id__in=runs).order_by("-created_at"):
        folder = names.of_folder(run.configuration, newer_runs[run.configuration])
        newer_runs[run.configuration] += 1
        entry = labels(f"runs/{folder}", run.diarization)
        runs[str(run.id)] |= {"file": entry[0], "details": run.details}
        yield entry
    record["review"] = review_record(user, recording, names.accounts)
    folders: set[str] = set()
    for about in record["review"]["blind_passes"]:
        folder = "blind-passes/" + unused_name(about["reviewer"], folders)
        about["file"], content = labels(folder, find_labels(user, recording, about["revision"]).diarization)
        yield about["file"], content
    yield f"records/{stem}.json", json.dumps(record, indent=1, ensure_ascii=False, default=str).encode()
