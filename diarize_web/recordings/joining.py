"""Labels for a recording's tracks or parts, joined on the recording's own timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from clustering.formats import LabelFile, check_length, stem_of
from clustering.formats.coverage import fits
from clustering.formats.source import naming
from clustering.timeline import Diarization, Span, joined
from diarize_web.recordings.matching import Described, Names
from diarize_web.recordings.models import Part, Recording
from diarize_web.refusals import Invalid

Parsed = tuple[str, LabelFile]  # under its file's name


class Placed(NamedTuple):
    """One file's labels for one part or, without a `part`, for the whole recording."""

    source: str
    labels: Diarization
    part: Part | None = None


def join_labels(recording: Recording, files: Sequence[Parsed]) -> Diarization:
    """A consecutive part that no file is for is marked as not to be scored."""
    given = _placed(recording, files)
    pieces = _told_apart(given) if recording.simultaneous else given
    labels = joined((piece.labels, _start_of(recording, piece)) for piece in pieces)
    notes, unscored = list(labels.notes), list(labels.unscored)
    if len(pieces) > 1:
        places = ", ".join(f"{one.source} for {one.part.name}" if one.part else one.source for one in pieces)
        naming_rule = (
            "A name that several of them use is taken for one person."
            if pieces is given
            else "They used the same name, so each speaker is named after their track."
        )
        notes.append(f"Joined from {places}. {naming_rule}")
    missing = [part for part in recording.parts if not any(piece.part in (part, None) for piece in pieces)]
    if not recording.simultaneous:
        unscored += [(start, end) for _, start, end in missing if start is not None and end is not None]
    elif len(pieces) == 1 and len(labels.speakers) > 1:
        missing = []  # it labels everyone, and is only named after a track
    if missing:
        notes.append(f"No labels were given for {', '.join(part.name for part in missing)}.")
    return replace(labels, notes=tuple(notes), unscored=tuple(unscored))


def join_regions(recording: Recording, files: Sequence[Parsed]) -> list[Span]:
    """From UEM files, in which a region often runs past the end of its sound."""
    pieces = _placed(recording, files)
    spans = []
    for piece in pieces:
        start, end = _span_of(piece.part) if piece.part else (0, recording.duration_ms)
        spans += [(start + turn.start_ms, min(start + turn.end_ms, end)) for turn in piece.labels]
    return sorted((start, end) for start, end in spans if start < end)


def place_each(recording: Recording, files: Sequence[tuple[str, Diarization]]) -> list[tuple[Placed, int]]:
    """For files of one recording each, in their order: what each is for, and the moment from which its times count."""
    pieces = _placed(recording, [(name, LabelFile({"": labels})) for name, labels in files])
    return [(one, _start_of(recording, one)) for one in (_told_apart(pieces) if recording.simultaneous else pieces)]


def _placed(recording: Recording, files: Sequence[Parsed]) -> list[Placed]:
    if len(files) > 1 and not recording.parts:
        names = ", ".join(name for name, _ in files)
        raise Invalid(f"{recording.name} is one file, so it takes only one of {names}. Choose one.")
    pieces = [piece for name, parsed in files for piece in _pieces_in(recording, name, parsed)]
    if len(pieces) == 1:
        # A recording is named after its first file, and so are labels for the whole of it.
        _, labels, part = pieces[0]
        start, end = (part.start_ms, part.end_ms) if part else (None, None)
        overruns = start is not None and (end is None or not fits(labels.end_ms, end - start))
        return [pieces[0]._replace(part=None)] if overruns else pieces
    taken = [piece.part for piece in pieces if piece.part]
    if twice := next((part for part in taken if taken.count(part) > 1), None):
        raise Invalid(f"Several of the files are for {twice.name}. Choose one of them.")
    if len(pieces) == len(recording.parts):
        free = (part for part in recording.parts if part not in taken)
        return [piece._replace(part=piece.part or next(free)) for piece in pieces]
    if not recording.simultaneous and (stray := next((piece for piece in pieces if not piece.part), None)):
        names = ", ".join(part.name for part in recording.parts)
        raise Invalid(f"{stray.source} is named after none of the parts, which are {names}. Rename it after its part.")
    return pieces


def _pieces_in(recording: Recording, name: str, parsed: LabelFile) -> Iterator[Placed]:
    parts, file = recording.parts, Described(name, parsed.recordings)
    matches = Names([part.name for part in parts]).labelled_by(file)
    ids = {match.file_id for match in matches}
    has_id_of_its_own = len(file.ids) > 1 and any(
        match.file_id not in ids for match in Names([recording.name]).labelled_by(file)
    )
    if matches and len(ids) == len(matches) and not has_id_of_its_own:
        for match in sorted(matches):
            yield Placed(name, parsed.recordings.get(match.file_id, Diarization()), parts[match.place])
    else:
        with naming(name):
            yield Placed(name, parsed.pick(recording.stem))


def _told_apart(tracks: list[Placed]) -> list[Placed]:
    """Where each track has one speaker, a name that they share, such as "speech", is nobody's."""
    speakers = [track.labels.speakers for track in tracks if track.labels.turns]
    if any(len(names) > 1 for names in speakers) or len({names[0] for names in speakers}) == len(speakers):
        return tracks
    own = [stem_of(track.part.name if track.part else track.source) for track in tracks]
    own = [f"{name} {number}" if own.count(name) > 1 else name for number, name in enumerate(own, 1)]
    return [
        track._replace(labels=track.labels.renamed(dict.fromkeys(track.labels.speakers, name)))
        for track, name in zip(tracks, own, strict=True)
    ]


def _start_of(recording: Recording, piece: Placed) -> int:
    """The moment of the recording from which its times count."""
    start, end = _span_of(piece.part) if piece.part else (0, recording.duration_ms)
    labels = piece.labels
    if not fits(labels.end_ms, end - start) and fits(start, labels.turns[0].start_ms):
        start = 0  # they have been moved to their place already
    with naming(piece.source):
        check_length(labels, end - start)
    return start


def _span_of(part: Part) -> Span:
    if part.start_ms is None or part.end_ms is None:
        raise Invalid(
            f"Where {part.name} begins was not kept when it was uploaded. "
            "Upload the parts again, or give one label file for the whole recording."
        )
    return part.start_ms, part.end_ms
