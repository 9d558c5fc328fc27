"""The clips' sound, made in one pass over the recording, and their manifest."""

from __future__ import annotations

import tempfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import numpy as np
import soundfile
from threadpoolctl import threadpool_limits

from clustering.audio.decode import load_audio
from clustering.audio.original import OriginalSound
from clustering.clips.choosing import Clip, choose_clips, with_words
from clustering.errors import AudioError, NotApplicable, OptionError
from clustering.formats.coverage import check_length
from clustering.formats.shaping import equal_parts
from clustering.timeline import RATE, Diarization
from clustering.transcription.paragraphs import Paragraph
from clustering.transcription.separation.microphones import Microphones, choose_microphones
from clustering.transcription.words import join_words

FLAC_CHANNELS = 8
IN_MEMORY_BYTES = 8 * 2**20
SEPARATED_AT_ONCE = 16  # clips
LONGEST_SEPARATED_MS = 45_000  # a longer turn is separated in parts


class Cutter:
    """Everything that can be refused is, as it is made. `clips` are then known, and `files` makes their sound."""

    def __init__(
        self,
        original: OriginalSound,
        duration_ms: int,
        labels: Diarization,
        stem: str,
        *,
        min_duration: float = 0,
        keep_overlap: bool = False,
        separate: bool = False,
        paragraphs: Iterable[Paragraph] | None = None,
    ) -> None:
        if keep_overlap and separate:
            raise OptionError("Overlap is either kept as it is or separated. Choose one.")
        if original.channels > FLAC_CHANNELS:
            raise AudioError(f"FLAC holds {FLAC_CHANNELS} channels, and this has {original.channels}. Choose some.")
        check_length(labels, duration_ms)
        self._original, self._labels, self._stem = original, labels, stem
        self._microphones = self._listen() if separate and labels.turns else {}
        self.clips = choose_clips(
            labels, stem, duration_ms, min_duration, self._can_part if separate else lambda *_: keep_overlap
        )
        if paragraphs is not None:
            self.clips = with_words(self.clips, labels, paragraphs)

    def manifest(self) -> list[dict[str, Any]]:
        """A row for each clip, with the keys of NeMo's manifests among its own."""
        return [self._row(clip) for clip in self.clips]

    def files(self) -> Iterator[tuple[Clip, IO[bytes]]]:
        """Each clip as FLAC, in the order in which they are finished."""
        yield from self._plain([clip for clip in self.clips if not self._is_separated(clip)])
        for microphones in dict.fromkeys(self._microphones.values()):
            own = [c for c in self.clips if self._is_separated(c) and self._microphones[c.turn.speaker] == microphones]
            for first in range(0, len(own), SEPARATED_AT_ONCE):
                yield from self._separated(own[first : first + SEPARATED_AT_ONCE], microphones)

    def _listen(self) -> dict[str, Microphones]:
        original = self._original
        if original.channels > 1:
            self._audio = load_audio(
                *original.files, simultaneous=original.simultaneous, channels=original.chosen, fold=False
            )
            chosen = choose_microphones(self._audio, self._labels)
            if not all(microphones.weights for microphones in chosen.values()):
                return chosen
        raise NotApplicable("Separating voices takes several microphones, and this recording has one signal.")

    def _can_part(self, speaker: str, other: str) -> bool:
        """Two people who share one side of a call can't be parted, so their overlap is left out."""
        own = self._microphones[speaker]
        return own.count > 1 or own != self._microphones[other]

    def _is_separated(self, clip: Clip) -> bool:
        return clip.overlapped and bool(self._microphones)

    def _row(self, clip: Clip) -> dict[str, Any]:
        turn, is_separated = clip.turn, self._is_separated(clip)
        row = {
            "audio_filepath": clip.path,
            "recording": self._stem,
            "speaker": turn.speaker,
            "start": turn.start_ms / 1000,
            "end": turn.end_ms / 1000,
            "duration": turn.duration_ms / 1000,
            "rate": RATE if is_separated else self._original.rate,
            "overlapped": clip.overlapped,
            "separated": is_separated,
        }
        return row if clip.words is None else {**row, "text": join_words(clip.words)}

    def _plain(self, clips: Sequence[Clip]) -> Iterator[tuple[Clip, IO[bytes]]]:
        original, waiting, position = self._original, deque(clips), 0
        under_way: list[_Flac] = []
        for block in _then_silence(original.blocks(), original.channels):
            if not (waiting or under_way):
                return
            end = position + len(block)
            while waiting and _sample(waiting[0].turn.start_ms, original.rate) < end:
                under_way.append(_Flac(waiting.popleft(), original.rate, original.channels, original.bits))
            for flac in under_way:
                flac.write(block[max(flac.start - position, 0) : flac.stop - position])
                if flac.stop <= end:
                    yield from flac.finished()
            under_way, position = [flac for flac in under_way if flac.stop > end], end

    def _separated(self, clips: Sequence[Clip], microphones: Microphones) -> Iterator[tuple[Clip, IO[bytes]]]:
        from clustering.transcription.separation.voices import separate  # here, so that plain clips don't wait for it

        turns = sorted(part for clip in clips for part in equal_parts(clip.turn, LONGEST_SEPARATED_MS))
        with threadpool_limits(1):
            sounds = dict(zip(turns, separate(self._audio, self._labels, turns, microphones), strict=True))
        for clip in clips:
            flac = _Flac(clip, RATE, 1, 16)
            for part in equal_parts(clip.turn, LONGEST_SEPARATED_MS):
                heard = microphones.read(self._audio, _sample(part.start_ms, RATE), _sample(part.end_ms, RATE))
                sound = sounds[part]  # it comes at no particular level, and gets the nearest microphone's
                gain = min(heard.std(axis=1).max() / (sound.std() + 1e-12), 0.99 / (np.abs(sound).max() + 1e-12))
                flac.write(gain * sound)
            yield from flac.finished()


class _Flac:
    """One clip as it is written."""

    def __init__(self, clip: Clip, rate: int, channels: int, bits: int) -> None:
        self.start, self.stop = _sample(clip.turn.start_ms, rate), _sample(clip.turn.end_ms, rate)
        self._clip, self._bits = clip, bits
        self._file = tempfile.SpooledTemporaryFile(IN_MEMORY_BYTES)  # noqa: SIM115 (`finished` closes it)
        try:
            self._sound = soundfile.SoundFile(self._file, "w", rate, channels, f"PCM_{bits}", format="FLAC")
        except soundfile.SoundFileError as error:
            raise AudioError(f"FLAC cannot hold sound with {rate:,} samples a second.") from error

    def write(self, samples: np.ndarray) -> None:
        """As integers, so that a lossless original's samples come back exactly."""
        full_scale = 2 ** (self._bits - 1)
        whole = np.clip(np.rint(np.nan_to_num(samples) * full_scale), -full_scale, full_scale - 1).astype(np.int32)
        self._sound.write(whole << (32 - self._bits))

    def finished(self) -> Iterator[tuple[Clip, IO[bytes]]]:
        self._sound.close()
        with self._file as file:
            file.seek(0)
            yield self._clip, file


def _sample(ms: int, rate: int) -> int:
    return round(ms * rate / 1000)


def _then_silence(blocks: Iterator[np.ndarray], channels: int) -> Iterator[np.ndarray]:
    """The last clip may end a moment after the sound does, as a lossy file's stated length can."""
    yield from blocks
    while True:
        yield np.zeros((RATE, channels), np.float32)
