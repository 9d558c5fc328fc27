"""The stretches of sound that are recognised: one voice each where the microphones allow, and else one channel's."""

from dataclasses import dataclass, replace

import numpy as np

from clustering.audio.sound import Audio
from clustering.timeline import RATE, Diarization, Span, Turn
from clustering.transcription.separation.microphones import Microphones, choose_microphones
from clustering.transcription.separation.voices import PER_MS, separate

JOIN_MS = 600
PAD_MS = 150
LONGEST_MS = 45_000
QUIET_SAMPLES = RATE // 5


@dataclass(frozen=True, eq=False)
class Utterance:
    """`speakers` are those whose words it may hold."""

    start_ms: int
    sound: np.ndarray
    speakers: tuple[str, ...]

    @property
    def end_ms(self) -> int:
        return self.start_ms + len(self.sound) // PER_MS

    def part(self, start: int, stop: int) -> "Utterance":
        """Between two of its samples."""
        return replace(self, start_ms=self.start_ms + start // PER_MS, sound=self.sound[start:stop])


def cut_utterances(audio: Audio, labels: Diarization, span: Span) -> list[Utterance]:
    """The speech inside `span`, one speaker or channel after another.

    Those who share a single microphone stay together: cut apart, an overlap's words would be heard twice.
    """
    chosen = choose_microphones(audio, labels)
    utterances = []
    for microphones in dict.fromkeys(chosen.values()):
        group = tuple(speaker for speaker in chosen if chosen[speaker] == microphones)
        mixed = microphones.count == 1
        own = Diarization(replace(turn, speaker="") if mixed else turn for turn in labels if turn.speaker in group)
        turns = sorted(part for turn in own.merged(JOIN_MS) for part in _parts(audio, microphones, turn, span))
        for turn, sound in zip(turns, separate(audio, labels, turns, microphones), strict=True):
            utterances.append(Utterance(turn.start_ms, sound, group if mixed else (turn.speaker,)))
    return sorted(utterances, key=lambda utterance: (utterance.speakers, utterance.start_ms))


def quietest(sound: np.ndarray) -> int:
    """The sample in the middle of the quietest fifth of a second; of equals, the last."""
    energy = np.cumsum(np.diff(sound, prepend=sound[:1]).astype(np.float64) ** 2)
    sums = energy[QUIET_SAMPLES:] - energy[:-QUIET_SAMPLES]
    return len(sums) - 1 - int(sums[::-1].argmin()) + QUIET_SAMPLES // 2


def _parts(audio: Audio, microphones: Microphones, turn: Turn, span: Span) -> list[Turn]:
    """A turn with its margins, cut where it is quiet into parts that are short enough to separate."""
    start, end = max(turn.start_ms - PAD_MS, span[0]), min(turn.end_ms + PAD_MS, span[1])
    if min(turn.end_ms, end) <= max(turn.start_ms, start):
        return []
    parts = []
    while microphones.count > 1 and end - start > LONGEST_MS:
        first = start + LONGEST_MS // 2
        cut = first + quietest(microphones.read(audio, first * PER_MS, (first + 10_000) * PER_MS)[0]) // PER_MS
        parts.append(Turn(start, start := cut, turn.speaker))
    return [*parts, Turn(start, end, turn.speaker)]
