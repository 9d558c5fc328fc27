"""Which recording a file's name, or an id inside a label file, means."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from pathlib import PurePosixPath

LONGEST_NAME_BYTES = 200


def stem_of(name: str) -> str:
    """The name without its file extension. `meeting 10.30` has none, and Zoom's is `.transcript.vtt`."""
    stem, _, extension = name.rpartition(".")
    is_extension = extension.isascii() and extension.isalnum() and not extension.isdigit() and len(extension) <= 8
    return stem.removesuffix(".transcript") if stem and is_extension else name


def plain_spelling(name: str) -> str:
    """What two names share when a file system, or RTTM's file id, would take them for one."""
    return "_".join(unicodedata.normalize("NFC", name).casefold().split())


def unused_name(name: str, taken: set[str]) -> str:
    """A name that any system can unpack, and that differs from those taken by more than its case."""
    safe = re.sub(r'[\s/\\:*?"<>|]', "_", name).encode()[-LONGEST_NAME_BYTES:].decode(errors="ignore").strip(".") or "_"
    unique, number = safe, 1
    while unique.casefold() in taken:
        number += 1
        unique = f"{safe}-{number}"
    taken.add(unique.casefold())
    return unique


def find_file_id(file_ids: Collection[str], recording: str) -> str | None:
    """The id that means this recording. Failing an exact match, case, spaces, folders and extensions are ignored."""
    if recording in file_ids:
        return recording
    whole, stem = _spellings(recording)
    for ours, theirs in (whole, 0), (stem, 0), (whole, 1):
        matches = [file_id for file_id in file_ids if _spellings(file_id)[theirs] == ours]
        if len(matches) == 1:
            return matches[0]
    return None


@lru_cache(maxsize=2**14)
def _spellings(name: str) -> tuple[str, str]:
    whole = plain_spelling(name).replace("\\", "/")
    return whole, stem_of(PurePosixPath(whole).name)
