"""How a simulated person speaks: fluently or with pauses, in a voice that varies, and now and then in a whisper."""

import itertools
from collections.abc import Iterator

import numpy as np
from scipy import ndimage, signal

from benchmarks.simulate import RATE, Rng
from training.material import MARGIN, Voice

SPECTRUM = signal.ShortTimeFFT(signal.windows.hann(512, sym=False), 128, RATE)


class Speaker:
    """A `lively` one varies their pitch, tone and level from turn to turn, as readers don't."""

    def __init__(self, rng: Rng, voice: Voice, decibels: float, lively: bool) -> None:
        self._rng, self._decibels, self._lively = rng, decibels, lively
        first = rng.integers(len(voice))
        self._phrases = itertools.cycle(voice[first:] + voice[:first])
        self._remarks = sorted(voice, key=len)[: len(voice) // 4]
        self._speed = int(rng.choice([44, 46, 48, 50, 50, 50, 52, 54, 56]))  # in fiftieths: more voices than we have
        self._whispers = rng.uniform(0.05, 0.3) if lively and rng.random() < 0.1 else 0

    def fluently(self, length: int) -> np.ndarray:
        """A turn that is all speech."""
        parts = [next(self._phrases)[MARGIN:]]
        while sum(map(len, parts)) < 1.3 * length:
            parts.append(next(self._phrases))
        return _faded(self._voiced(np.concatenate(parts)[: int(1.3 * length)], self._manner(length))[:length])

    def haltingly(self, length: int, pause_seconds: float) -> Iterator[tuple[int, np.ndarray]]:
        """A turn's phrases, and the sample at which each begins. They have `MARGIN` at each end."""
        rng, manner, at = self._rng, self._manner(length), 0
        while not at or length - at > RATE // 5:
            left = length - at + 2 * MARGIN
            phrase = self._remarks[rng.integers(len(self._remarks))] if left < RATE else next(self._phrases)
            phrase = self._voiced(_until_a_dip(phrase, max(left, RATE // 2)), manner)
            yield at - MARGIN, _faded(phrase) * 10 ** (rng.normal(0, 2.5) / 20)
            at += len(phrase) + int(RATE * rng.exponential(pause_seconds) * (rng.random() < 0.7))

    def laugh(self) -> np.ndarray:
        """A sound from a mouth that no transcriber would label: one raised, breathy syllable, over and over."""
        rng = self._rng
        syllable = signal.resample_poly(next(self._phrases)[MARGIN : MARGIN + 4000], 10, rng.integers(11, 17))
        pulses = np.tile(syllable * np.hanning(len(syllable)) ** 2, rng.integers(2, 12))
        breathy = pulses + rng.uniform(0.3, 3) * _whispered(rng, pulses)
        return breathy / breathy.std() * np.linspace(1, 0.3, len(pulses)) * 10 ** (rng.uniform(-16, 2) / 20)

    def breath(self) -> np.ndarray:
        """A sigh, a sniff or a cough."""
        rng = self._rng
        held = _whispered(rng, np.tile(next(self._phrases)[MARGIN : MARGIN + 1600], rng.integers(3, 12)))
        shape = np.hanning(len(held)) if rng.random() < 0.7 else np.exp(-np.linspace(0, 5, len(held)))
        return held * shape * 10 ** (rng.uniform(-25, -3) / 20)

    def _manner(self, length: int) -> tuple[int, float, float, bool]:
        """A turn's speed, tilt, level, and whether it is whispered."""
        rng = self._rng
        decibels = self._decibels + rng.normal(0, 1.5)
        if not self._lively:
            return self._speed, 0, decibels, False
        decibels += rng.normal(0, 2) - (rng.uniform(0, 9) if length < RATE else 0)
        turned_away = rng.random() < 0.08
        tilt = rng.uniform(0.6, 0.9) if turned_away else rng.uniform(-0.4, 0.4)
        return self._speed + round(rng.normal(0, 0.9)), tilt, decibels - 4 * turned_away, rng.random() < self._whispers

    def _voiced(self, sound: np.ndarray, manner: tuple[int, float, float, bool]) -> np.ndarray:
        speed, tilt, decibels, whispered = manner
        sound = signal.lfilter([1 - max(tilt, 0)], [1, -tilt], signal.resample_poly(sound, 50, speed))
        if whispered:
            sound = _whispered(self._rng, sound) * self._rng.uniform(0.15, 0.8)
        return (sound * 10 ** (decibels / 20)).astype(np.float32)


def sung(rng: Rng, voice: Voice) -> np.ndarray:
    """A tune of held or gliding notes, each coloured like one of the voice's vowels: a singer, a violin or a howl."""
    notes, key, vibrato = [], rng.uniform(130, 600), rng.uniform(0, 0.03) * (rng.random() < 0.6)
    longest, glide = rng.choice([1.4, 4]), rng.choice([0, 0.1])
    for _ in range(rng.integers(3, 8)):
        times = np.arange(int(rng.uniform(0.25, longest) * RATE)) / RATE
        hertz = key * 2 ** (rng.integers(-5, 8) / 12) * (1 + vibrato * np.sin(2 * np.pi * 5.5 * times))
        hertz *= np.exp(np.interp(times, np.linspace(0, times[-1], 4), rng.normal(0, glide, 4)))
        phrase = voice[rng.integers(len(voice))]
        loudest = np.clip(np.abs(phrase).argmax(), 256, len(phrase) - 256)
        vowel = ndimage.uniform_filter1d(np.abs(np.fft.rfft(phrase[loudest - 256 : loudest + 256])), 9)
        buzz = np.diff(np.cumsum(hertz / RATE) % 1, prepend=0)
        note = signal.oaconvolve(buzz, np.fft.fftshift(np.fft.irfft(vowel)), "same")
        notes.append(note / note.std() * signal.windows.tukey(len(note), 0.3))
    return np.concatenate(notes)


def _whispered(rng: Rng, sound: np.ndarray) -> np.ndarray:
    """The same spectral envelope, on noise, with little below 500 Hz."""
    envelope = ndimage.uniform_filter1d(np.abs(SPECTRUM.stft(sound)), 9, axis=0)
    envelope *= np.minimum(SPECTRUM.f / rng.uniform(300, 1200), 1)[:, None] ** 2
    noise = SPECTRUM.istft(envelope * SPECTRUM.stft(rng.standard_normal(len(sound))), k1=len(sound))
    return noise * sound.std() / (noise.std() + 1e-9)


def _until_a_dip(phrase: np.ndarray, length: int) -> np.ndarray:
    if len(phrase) < length + 3200:
        return phrase
    start = length - 3200
    return phrase[: start + 160 * int(phrase[start : start + 6400].reshape(-1, 160).std(axis=1).argmin()) + 160]


def _faded(sound: np.ndarray) -> np.ndarray:
    from_an_end = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
    return sound * np.minimum(from_an_end / 240, 1, dtype=np.float32)
