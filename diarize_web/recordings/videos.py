"""The uploaded files whose picture a browser may be able to show. Only the browser knows its codecs."""

from pathlib import PurePath
from typing import NamedTuple

from diarize_web.recordings.models import Original, Recording

# Browsers that play QuickTime and Matroska files at all, play them as their near relatives.
MEDIA_TYPES = dict.fromkeys([".mp4", ".m4v", ".mov"], "video/mp4") | dict.fromkeys([".webm", ".mkv"], "video/webm")


class Video(NamedTuple):
    original: Original
    media_type: str
    start_ms: int
    end_ms: int


def videos_of(recording: Recording) -> dict[int, Video]:
    """By the file's number, from 1, with where in the recording each belongs."""
    if not recording.has_audio:
        return {}
    whole, videos = (0, recording.duration_ms), {}
    for original in recording.originals.all():
        media_type = MEDIA_TYPES.get(PurePath(original.name).suffix.lower())
        is_part = recording.parts and not recording.simultaneous
        start_ms, end_ms = recording.parts[original.position][1:] if is_part else whole
        if media_type and start_ms is not None and end_ms is not None:
            videos[original.position + 1] = Video(original, media_type, start_ms, end_ms)
    return videos
