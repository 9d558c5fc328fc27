"""Finding the recordings in a folder, without opening its files."""

import mimetypes
from pathlib import Path

# Beside those that Python knows as audio or video.
MEDIA = set("3gp aac ac3 al alaw amr ape asf avi caf dss flac flv m2ts m4a m4b m4v mka mkv mts mulaw mxf oga".split())  # noqa: SIM905
MEDIA |= set("ogg ogv opus rf64 sph ts tta ul ulaw w64 webm wma wmv wv".split())  # noqa: SIM905
PLAYLISTS = {"m3u", "m3u8", "pls", "cue"}


def files_in(folder: Path) -> list[Path]:
    """In order and at any depth, without the hidden ones and those that macOS adds to a zip."""

    def is_hidden(path: Path) -> bool:
        return any(part.startswith(".") or part == "__MACOSX" for part in path.relative_to(folder).parts)

    return [path for path in sorted(folder.rglob("*")) if path.is_file() and not is_hidden(path)]


def is_named_as_media(file: Path) -> bool:
    suffix = file.suffix.lower()[1:]
    is_known = suffix in MEDIA or (mimetypes.guess_type(f"a.{suffix}")[0] or "").startswith(("audio/", "video/"))
    return is_known and suffix not in PLAYLISTS
