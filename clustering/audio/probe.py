"""A quick look at a recording's files: how long it is and which channels it has, or why it cannot be used."""

import io
import json
import resource
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

from clustering.audio.container import Media, Track, opened, title_of, tracks_by_part
from clustering.audio.track import MAX_HOURS, TrackReader, check_hours
from clustering.errors import AudioError

MEMORY_LIMIT = 2 << 30
TIME_LIMIT_SECONDS = 600


@dataclass(frozen=True)
class Probe:
    """What a quick look at a recording's files shows. Channel number 1 is the first of `channel_names`."""

    part_ends_ms: list[int]  # tracks that sound together are one part
    channel_names: list[str]

    @property
    def duration_ms(self) -> int:
        return self.part_ends_ms[-1]


def probe(*sources: Media, simultaneous: bool = False, max_hours: float = MAX_HOURS) -> Probe:
    """Measure a recording without decoding it, and refuse what `load_audio` plainly would."""
    with ExitStack() as stack:
        parts = tracks_by_part([stack.enter_context(opened(source)) for source in sources], simultaneous)
        seconds, ends_ms = 0.0, []
        for tracks in parts:
            seconds += max(TrackReader(track, max_hours).measure() for track in tracks)
            check_hours(seconds, max_hours)
            ends_ms.append(round(seconds * 1000))
    return Probe(ends_ms, min((_channel_names(tracks) for tracks in parts), key=len))


def probe_apart(files: Sequence[tuple[str, Path]], simultaneous: bool, max_hours: float) -> Probe:
    """`probe` in a process of its own, which is all that a file can crash. Each file is a name and a path."""
    request = json.dumps([[[name, str(path)] for name, path in files], simultaneous, max_hours])
    command = [sys.executable, "-P", "-m", __name__]
    try:
        reply = json.loads(subprocess.check_output(command, input=request, text=True, timeout=TIME_LIMIT_SECONDS))
    except subprocess.SubprocessError as error:
        raise AudioError(f"{', '.join(name for name, _ in files)} cannot be read: it stopped the decoder.") from error
    if "error" in reply:
        raise AudioError(reply["error"])
    return Probe(**reply)


def _channel_names(tracks: Sequence[Track]) -> list[str]:
    names = []
    for track in tracks:
        siblings = [other for other in tracks if other.file is track.file]
        place = [title_of(track.file)] if len(siblings) < len(tracks) else []
        if len(siblings) > 1:
            place.append(track.title or f"track {siblings.index(track) + 1}")
        if track.channels == 1:
            names.append(", ".join(place) or "mono")
        else:
            sides = ["left", "right"] if track.channels == 2 else [f"channel {n + 1}" for n in range(track.channels)]
            names += [", ".join([*place, side]) for side in sides]
    return names


def _answer_probe_apart() -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    named_paths, simultaneous, max_hours = json.load(sys.stdin)
    files = [io.FileIO(path) for _, path in named_paths]
    for file, (name, _) in zip(files, named_paths, strict=True):
        file.name = name
    try:
        print(json.dumps(asdict(probe(*files, simultaneous=simultaneous, max_hours=max_hours))))
    except AudioError as error:
        print(json.dumps({"error": str(error)}))


if __name__ == "__main__":
    _answer_probe_apart()
