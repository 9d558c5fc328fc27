"""Which recording, or which of its parts, a label file is for."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from clustering.formats import find_file_id, plain_spelling, stem_of


class Described(NamedTuple):
    """A label file's name, and the file ids inside it."""

    name: str
    ids: Collection[str]
    is_transcript: bool = False


class Match(NamedTuple):
    place: int
    file_id: str
    by_name: bool


class Partners(NamedTuple):
    """Places in a list of label files."""

    reference: int | None
    uem: int | None
    transcript: int | None


class Names:
    """The names of recordings or of their files, indexed so that thousands of label files are matched at once."""

    def __init__(self, names: Sequence[str]) -> None:
        self._alike = defaultdict(list)
        for index, name in enumerate(names):
            self._alike[_beginning(name)].append((index, stem_of(name)))

    def labelled_by(self, file: Described) -> list[Match]:
        """A file of one recording goes by its own name or, failing that, by its id. A file of several goes by ids."""
        named = self._among([stem_of(PurePosixPath(file.name).name)]) if len(file.ids) <= 1 else []
        only_id = next(iter(file.ids), "")
        return [Match(match.place, only_id, by_name=True) for match in named] or self._among(file.ids)

    def _among(self, ids: Collection[str]) -> list[Match]:
        groups = defaultdict(list)
        for file_id in filter(None, ids):
            groups[_beginning(file_id)].append(file_id)
        return [
            Match(index, found, by_name=False)
            for beginning, group in groups.items()
            for index, stem in self._alike.get(beginning, [])
            if (found := find_file_id(group, stem))
        ]


def suggest(media: Sequence[str], files: Sequence[Described], joined: bool) -> list[Partners]:
    """For each media file. A tie is left to the user, and a lone file needn't match a lone recording."""
    names = Names(media)

    def among(places: Sequence[int]) -> list[int | None]:
        candidates = defaultdict(list)
        for place in places:
            for match in names.labelled_by(files[place]):
                candidates[match.place, match.by_name].append(place)
        if (joined or len(media) == 1) and len(places) == 1 and not candidates:
            candidates[0, True] = list(places)
        best = (candidates[index, True] or candidates[index, False] for index in range(len(media)))
        return [found[0] if len(found) == 1 else None for found in best]

    uems = {place for place, file in enumerate(files) if file.name.lower().endswith(".uem")}
    transcripts = [place for place, file in enumerate(files) if file.is_transcript]
    references = [place for place, file in enumerate(files) if place not in uems and not file.is_transcript]
    return list(map(Partners, among(references), among(sorted(uems)), among(transcripts)))


def _beginning(name: str) -> str:
    """What a name keeps whatever folders and extensions are taken off."""
    return PurePosixPath(plain_spelling(name).replace("\\", "/")).name.partition(".")[0]
