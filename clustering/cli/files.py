"""Which label files a command writes, and which hold each recording's segments."""

import os
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import click

from clustering.errors import LabelError
from clustering.formats import find_file_id, label_files_in, plain_spelling, read_label_file, read_labels, stem_of
from clustering.timeline import Diarization

encoding_option = click.option(
    "--encoding", metavar="NAME", help="The encoding of files that are not UTF-8, such as cp1251. Default: cp1252."
)


def output_names(files: Iterable[Path]) -> dict[Path, str]:
    """Each file's stem. Files that share one are told apart by their folders, or else by a number."""
    distinct = list({os.path.abspath(file): file for file in files}.values())  # noqa: PTH100 (a link keeps its name)
    stems = {file: stem_of(file.name) for file in distinct}
    keys = {file: plain_spelling(stem) for file, stem in stems.items()}
    sharing = Counter(keys.values())
    names = {file: stems[file] for file in distinct if sharing[keys[file]] == 1}
    taken = {keys[file] for file in names}
    for file in distinct:
        if file not in names:
            common = os.path.commonpath([_folder(twin) for twin in distinct if keys[twin] == keys[file]])
            base = "_".join([*_folder(file).relative_to(common).parts, stems[file]])
            candidates = (base if number == 1 else f"{base}-{number}" for number in count(1))
            names[file] = next(name for name in candidates if plain_spelling(name) not in taken)
            taken.add(plain_spelling(names[file]))
    return {file: names[file] for file in distinct}


def refuse_to_replace(out: Path, *inputs: Path) -> None:
    """What is written holds less than what was read: other tiers, words and columns would be lost."""
    if out.exists() and any(map(out.samefile, inputs)):
        raise LabelError(f"{out} is also an input. Choose another name to write to.")


def _folder(file: Path) -> Path:
    return file.parent.resolve()


class GivenSegments:
    """A label file, or a folder of them. With `several` recordings, a file must name those that it is for."""

    def __init__(self, path: Path, several: bool, encoding: str | None = None) -> None:
        self._encoding = encoding
        self.notes: list[str] = []
        self._path = path
        self._several = several
        self._files = label_files_in(path, self.notes) if path.is_dir() else {path.stem: path}

    def includes(self, file: Path) -> bool:
        return any(file.samefile(each) for each in self._files.values())

    def of(self, recording: Path, duration_ms: int) -> Diarization:
        file = self._file_for(recording)
        return read_labels(
            file, file_id=recording.name, duration_ms=duration_ms, encoding=self._encoding, need_speakers=False
        )

    def _file_for(self, recording: Path) -> Path:
        if self._path.is_dir():
            parts = [*_folder(recording).parts, stem_of(recording.name)]
            tails = ("/".join(parts[start:]) for start in range(len(parts)))
            name = next((tail for tail in tails if tail in self._files), None)
            name = name or find_file_id(self._files, recording.name)
        elif self._several:
            ids = read_label_file(self._path, encoding=self._encoding, need_speakers=False).recordings
            name = self._path.stem if find_file_id({*ids, self._path.stem}, recording.name) else None
        else:
            name = self._path.stem
        if name is None:
            raise LabelError(f"{self._path} has no segments for {stem_of(recording.name)}.")
        return self._files[name]
