"""Which file of a folder holds each recording's labels."""

from functools import cached_property
from pathlib import Path

from clustering.errors import LabelError
from clustering.formats.coverage import check_length
from clustering.formats.file_ids import find_file_id, stem_of
from clustering.formats.files import label_files_in, read_label_file, read_labels
from clustering.formats.label_file import NotLabels
from clustering.formats.source import naming
from clustering.timeline import Diarization


class LabelFolder:
    """A label file, or a folder of them, that gives recordings their `kind`, such as "segments" or "reference".

    With `several` recordings, a single file must name those that it is for. `notes` say which files are passed over.
    """

    def __init__(self, path: Path, kind: str, several: bool, encoding: str | None = None) -> None:
        self.notes: list[str] = []
        self._path, self._kind, self._several, self._encoding = path, kind, several, encoding
        self._files = label_files_in(path, self.notes) if path.is_dir() else {path.stem: path}

    def includes(self, file: Path) -> bool:
        return file.resolve() in self._resolved

    def of(self, recording: Path, duration_ms: int) -> Diarization:
        file = self._named_for(recording)
        if file is None and (file_id := find_file_id(self._by_id, recording.name)) is not None:
            with naming(f"{self._path}, {file_id}"):
                check_length(self._by_id[file_id], duration_ms)
            return self._by_id[file_id]
        if file is None:
            raise LabelError(f"{self._path} has no {self._kind} for {stem_of(recording.name)}.")
        return read_labels(
            file,
            file_id=recording.name,
            duration_ms=duration_ms,
            encoding=self._encoding,
            need_speakers=self._kind != "segments",
        )

    def _named_for(self, recording: Path) -> Path | None:
        if not (self._several or self._path.is_dir()):
            return self._path
        parts = [*recording.parent.resolve().parts, stem_of(recording.name)]
        tails = ("/".join(parts[start:]) for start in range(len(parts)))
        name = next((tail for tail in tails if tail in self._files), None) or find_file_id(self._files, recording.name)
        return self._files[name] if name else None

    @cached_property
    def _resolved(self) -> set[Path]:
        return {file.resolve() for file in self._files.values()}

    @cached_property
    def _by_id(self) -> dict[str, Diarization]:
        """The recordings that the files name inside them. An id that two files use, as many tools do, names none."""
        found: dict[str, list[Diarization]] = {}
        for file in self._files.values():
            try:
                labels = read_label_file(file, encoding=self._encoding, need_speakers=self._kind != "segments")
            except NotLabels:
                if file == self._path:
                    raise
                continue
            for file_id, turns in labels.recordings.items():
                found.setdefault(file_id, []).append(turns)
        return {file_id: each[0] for file_id, each in found.items() if file_id and len(each) == 1}
