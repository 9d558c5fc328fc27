"""Turns as transcribers want them: without short gaps, not too long, and without real names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from clustering.errors import OptionError
from clustering.formats.times import MAX_SECONDS
from clustering.timeline import Diarization, Turn, speaker_name

SHORTEST_CUT_SECONDS = 1
MAX_CUTS = 50_000  # enough to cut the longest recording every second


def shape(
    diarization: Diarization, *, bridge: float | None = None, max_turn: float | None = None, anonymous: bool = False
) -> Diarization:
    """Bridge a speaker's pauses under `bridge` seconds, and keep turns to `max_turn` seconds.

    A turn that is too long is cut at its longest pauses; speech with no pause is cut into equal parts.
    `anonymous` replaces the names with S1, S2, ...
    """
    if bridge is not None and not 0 <= bridge <= MAX_SECONDS:
        raise OptionError(f"The pauses to bridge must be 0 seconds or more, not {bridge:g}.")
    if max_turn is not None and not SHORTEST_CUT_SECONDS <= max_turn <= MAX_SECONDS:
        raise OptionError(f"The longest turn must be {SHORTEST_CUT_SECONDS} second or more, not {max_turn:g}.")
    if anonymous:
        diarization = diarization.renamed({name: speaker_name(i) for i, name in enumerate(diarization.speakers)})
    if not bridge and not max_turn:
        return diarization
    bridge_ms, longest_ms = round((bridge or 0) * 1000), round((max_turn or MAX_SECONDS) * 1000)
    joined = [turn for turns in turns_by_speaker(diarization).values() for turn in _join(turns, bridge_ms, longest_ms)]
    if (cuts := sum((turn.duration_ms - 1) // longest_ms for turn in joined)) > MAX_CUTS:
        raise OptionError(
            f"A longest turn of {longest_ms / 1000:g} s would make {cuts:,} cuts, and the limit is {MAX_CUTS:,}. "
            "Choose a longer one."
        )
    return replace(diarization, turns=tuple(part for turn in joined for part in equal_parts(turn, longest_ms)))


def turns_by_speaker(diarization: Diarization) -> dict[str, list[Turn]]:
    """Each speaker's turns in order, with those that overlap merged."""
    by_speaker = defaultdict(list)
    for turn in diarization.merged(gap_ms=-1):
        by_speaker[turn.speaker].append(turn)
    return by_speaker


def _join(turns: list[Turn], bridge_ms: int, longest_ms: int) -> Iterator[Turn]:
    """Close the shortest pauses first, so that those left open in a long turn are its longest."""
    last_of = {index: index for index in range(len(turns))}  # a run of joined turns, by its first
    first_of = dict(last_of)
    for pause, index in sorted((turns[i + 1].start_ms - turns[i].end_ms, i) for i in range(len(turns) - 1)):
        first, last = first_of[index], last_of[index + 1]
        if pause < bridge_ms and turns[last].end_ms - turns[first].start_ms <= longest_ms:
            del last_of[index + 1]
            last_of[first], first_of[last] = last, first
    return (replace(turns[first], end_ms=turns[last].end_ms) for first, last in last_of.items())


def equal_parts(turn: Turn, longest_ms: int) -> Iterator[Turn]:
    parts = -(-turn.duration_ms // longest_ms)
    edges = [turn.start_ms + turn.duration_ms * part // parts for part in range(parts + 1)]
    return (replace(turn, start_ms=start, end_ms=end) for start, end in pairwise(edges))
