"""The label files that commands read and write."""

import os
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import click

from clustering.errors import LabelError
from clustering.formats import plain_spelling, stem_of

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)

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
