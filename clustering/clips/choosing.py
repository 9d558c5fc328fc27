"""Which stretches of a recording become clips, what they are called, and which words they hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from clustering.errors import OptionError
from clustering.formats.file_ids import unused_name
from clustering.scoring.stretches import cut
from clustering.timeline import Diarization, Turn
from clustering.transcription.paragraphs import Paragraph
from clustering.transcription.placing import TurnIndex, shared_ms
from clustering.transcription.words import Word

MANIFEST = "manifest.jsonl"
MAX_CLIPS = 50_000


@dataclass(frozen=True)
class Clip:
    """`path` is inside the folder of clips. It is `overlapped` if somebody else speaks during it."""

    turn: Turn
    path: str
    overlapped: bool
    words: tuple[Word, ...] | None = None


def choose_clips(
    labels: Diarization, stem: str, duration_ms: int, min_duration: float, may_overlap: Callable[[str, str], bool]
) -> list[Clip]:
    """In time order: each turn, less the time in which someone speaks whom its speaker may not overlap."""
    if not 0 <= min_duration < 1e6:
        raise OptionError(f"The shortest clip must be 0 seconds or more, not {min_duration:g}.")
    pieces: dict[int, list[tuple[Turn, bool]]] = defaultdict(list)
    for stretch in cut(Diarization(labels), Diarization(), [(0, duration_ms)], 0):
        for number, speaker in zip(stretch.reference_turns, stretch.reference, strict=True):
            if all(other == speaker or may_overlap(speaker, other) for other in stretch.reference):
                own, start, overlapped = pieces[number], stretch.start_ms, len(stretch.reference) > 1
                if own and own[-1][0].end_ms == start:
                    earlier, was_overlapped = own.pop()
                    start, overlapped = earlier.start_ms, overlapped or was_overlapped
                own.append((Turn(start, stretch.end_ms, speaker), overlapped))
    kept = sorted(
        piece for own in pieces.values() for piece in own if piece[0].duration_ms >= round(1000 * min_duration)
    )
    if len(kept) > MAX_CLIPS:
        raise OptionError(f"That makes {len(kept):,} clips, and the limit is {MAX_CLIPS:,}. Leave out short ones.")
    taken = {MANIFEST}
    folders = {speaker: unused_name(speaker, taken) for speaker in labels.speakers}
    stem = unused_name(stem, set())
    return [
        Clip(turn, f"{folders[turn.speaker]}/{stem}_{turn.start_ms:08}-{turn.end_ms:08}.flac", overlapped)
        for turn, overlapped in kept
    ]


def with_words(clips: list[Clip], labels: Diarization, paragraphs: Iterable[Paragraph]) -> list[Clip]:
    """A word goes to the clip of its speaker that holds most of it, unless most of it was cut away."""
    turns, cuts = TurnIndex(labels), TurnIndex(clip.turn for clip in clips)
    said: dict[Turn, list[Word]] = defaultdict(list)
    for paragraph in paragraphs:
        for word in paragraph.words:
            span = word.start_ms, max(word.end_ms, word.start_ms + 1)
            spoken = sum(shared_ms(turn, *span) for turn in turns.during(*span) if turn.speaker == paragraph.speaker)
            held = {turn: shared_ms(turn, *span) for turn in cuts.during(*span) if turn.speaker == paragraph.speaker}
            if held and 2 * sum(held.values()) >= spoken:
                said[max(held, key=held.__getitem__)].append(word)
    return [replace(clip, words=tuple(sorted(said[clip.turn], key=lambda word: word.start_ms))) for clip in clips]
