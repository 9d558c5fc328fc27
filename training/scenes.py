"""Training meetings, more varied than the benchmark's: other rigs, voices, levels, noises and codecs."""

from dataclasses import dataclass

import numpy as np
from scipy import signal

from benchmarks.simulate import MATERIAL, RATE, Rng, Scene, Turn, natural_turns, polite_turns
from training import devices, material
from training.material import MARGIN
from training.rooms import close_scene, line_scene, table_scene
from training.speaking import Speaker, sung

SETTINGS = ("table", "moving", "line", "close", "panned")


@dataclass(frozen=True)
class Style:
    settings: tuple[float, ...]  # the odds of each of SETTINGS
    seconds: dict[int, float]  # lengths, and their odds
    speakers: tuple[int, ...]  # the odds of one, two, ...
    voices: dict[str, float]  # how much each kind of voice is favoured
    noise_under_speech: tuple[float, float]  # decibels


FLUENT = Style(
    (52, 17, 14, 15, 2),
    {40: 2, 100: 4, 260: 4},
    (3, 13, 17, 18, 16, 14, 11, 4, 2, 2),
    {"talkers": 0.5, "readers": 2, "prompters": 1},
    (12, 34),
)
HALTING = Style(
    (38, 4, 8, 42, 8),
    {30: 4.5, 100: 3.5, 200: 2},
    (10, 24, 19, 27, 11, 6, 3),
    {"talkers": 3, "readers": 1, "prompters": 1},
    (13, 48),
)


@dataclass(frozen=True)
class Meeting:
    """`speech` has a turn for each phrase of people who halt, and for each whole turn of those who don't."""

    mix: np.ndarray
    speech: list[Turn]
    halting: bool
    gated: bool


def training_meeting(seed: int) -> Meeting:
    rng = np.random.default_rng([7, seed])
    halting = seed % 5 < 3
    style = HALTING if halting else FLUENT
    setting, seconds = SETTINGS[_drawn(rng, style.settings)], list(style.seconds)[_drawn(rng, style.seconds.values())]
    count = max(1 + _drawn(rng, style.speakers), 1 + (setting in ("line", "moving")))
    lively = halting or setting == "close" or rng.random() < 0.3
    noise_decibels = -rng.uniform(*style.noise_under_speech)

    if setting == "line":
        scene = line_scene(rng, count)
    elif setting in ("close", "panned"):
        scene = close_scene(rng, count, panned=setting == "panned")
    else:
        scene = table_scene(rng, count + (setting == "moving"))
    stage = Stage(rng, scene, seconds)
    speakers = _cast(rng, style, count, lively, noise_decibels)
    breaks = _breaks(rng, seconds) if rng.random() < (0.45 if lively else 0.2) else []
    turns = [t for t in _turns(rng, count, seconds) if not any(t.end > a and t.start < b for a, b in breaks)]
    first_move, second_move = np.sort(rng.uniform(0.2, 0.8, 2)) * seconds
    moves = {0: (first_move, count), 1: (second_move, 0)} if setting == "moving" else {}

    speech, pause_seconds = [], rng.uniform(0.15, 0.6)
    for turn in turns:
        moved_at, new_seat = moves.get(turn.speaker, (np.inf, turn.speaker))
        seat, speaker = new_seat if turn.start >= moved_at else turn.speaker, speakers[turn.speaker]
        start, length = int(turn.start * RATE), int((turn.end - turn.start) * RATE)
        if halting:
            for offset, phrase in speaker.haltingly(length, pause_seconds):
                stage.play(start + offset, phrase, seat)
                edges = start + offset + np.array([MARGIN, len(phrase) - MARGIN])
                speech.append(Turn(*edges / RATE, turn.speaker))
        else:
            sound, still = speaker.fluently(length), int(rng.uniform(1, 4) * RATE) if lively else length
            for offset in range(0, length, still):
                stage.play(start + offset, sound[offset : offset + still], seat)
            speech.append(turn)

    if lively:
        _add_small_sounds(rng, stage, speakers if halting else [])
    for first, last in breaks:
        _add_interlude(rng, stage, first, last, rng.uniform(-20, 15))
    if lively and rng.random() < 0.15:
        _add_interlude(rng, stage, rng.uniform(0, seconds / 3), rng.uniform(seconds / 2, seconds), -rng.uniform(8, 25))
    noise = stage.noise() * np.float32(10 ** (noise_decibels / 20))
    mix = (stage.mix + noise)[:, : 1 if setting == "close" else 2]
    gated = halting and noise_decibels < -22 and rng.random() < 0.3
    if gated:
        mix = devices.with_noise_gate(rng, mix, float(noise.var()))
    return Meeting(_recorded(rng, mix, lively), speech, halting, gated)


class Stage:
    """A mix in the making, in which sound of unit power from a usual seat has unit power."""

    def __init__(self, rng: Rng, scene: Scene, seconds: int) -> None:
        self.rng, self.scene, self.seconds = rng, scene, seconds
        self.mix = np.zeros((seconds * RATE, 2), dtype=np.float32)
        self._gain = np.sqrt(2) / np.median([np.linalg.norm(heads[0]) for heads in scene.seats])

    def play(self, start: int, sound: np.ndarray, seat: int | None = None) -> None:
        heads = self.scene.seats[self.rng.integers(len(self.scene.seats)) if seat is None else seat]
        response = (heads[self.rng.integers(len(heads))] * self._gain).astype(np.float32)
        wet = signal.oaconvolve(sound[:, None].astype(np.float32), response, axes=0)
        self.splice(start - int(np.abs(response).max(axis=1).argmax()), wet)

    def splice(self, start: int, sound: np.ndarray) -> None:
        """Add sound that was never in the room."""
        sound = sound[max(-start, 0) : max(len(self.mix) - start, 0)]
        self.mix[max(start, 0) :][: len(sound)] += sound

    def noise(self) -> np.ndarray:
        rng, fan = self.rng, self.scene.fan
        white = rng.standard_normal((3, len(self.mix)), dtype=np.float32)
        noise = signal.lfilter([1], [1, -rng.choice([0, 0.7, 0.9, 0.9, 0.97])], white[:2]).T.astype(np.float32)
        if fan is not None and rng.random() < 0.8:
            hum = signal.lfilter([1], [1, -0.97], white[2]).astype(np.float32)
            hum = signal.oaconvolve(hum[:, None], fan, axes=0)[: len(self.mix)]
            noise = 0.4 * noise / noise.std() + hum / hum.std()
        return noise / noise.std()


def _drawn(rng: Rng, odds: object) -> int:
    weights = np.fromiter(odds, float)
    return int(rng.choice(len(weights), p=weights / weights.sum()))


def _cast(rng: Rng, style: Style, count: int, lively: bool, noise_decibels: float) -> list[Speaker]:
    voices = [(voice, style.voices[kind]) for kind, some in material.voices().items() for voice in some]
    odds = np.array([favour for _, favour in voices])
    decibels = rng.uniform(-1, 1, count) * rng.uniform(2, 6)
    if lively and count > 1 and rng.random() < 0.15:  # someone far from the microphone
        decibels[rng.integers(count)] = rng.uniform(0.3, 1) * min(noise_decibels + 12, 0)
    chosen = rng.choice(len(voices), count, replace=False, p=odds / odds.sum())
    return [Speaker(rng, voices[index][0], level, lively) for index, level in zip(chosen, decibels, strict=True)]


def _turns(rng: Rng, count: int, seconds: int) -> list[Turn]:
    if count < 4 and rng.random() < 0.5:
        turns = polite_turns(rng, max(count, 2), seconds, short=rng.random() < 0.35)
        return [Turn(turn.start, turn.end, turn.speaker % count) for turn in turns]
    return natural_turns(rng, count, seconds, MATERIAL / "timing")


def _breaks(rng: Rng, seconds: int) -> list[tuple[float, float]]:
    """Stretches before, within or after the talk in which nobody speaks."""
    lengths = rng.uniform(5, min(seconds / 2.5, 25), 1 + seconds // 90)
    starts = np.clip(rng.uniform(-0.2, 1.2, len(lengths)), 0, 1) * (seconds - lengths)
    return list(zip(starts, starts + lengths, strict=True))


def _add_small_sounds(rng: Rng, stage: Stage, speakers: list[Speaker]) -> None:
    """Knocks and paper, things in the house, and the speakers' laughs and breaths."""

    def moments(most_a_second: float) -> np.ndarray:
        return rng.integers(len(stage.mix), size=int(stage.seconds * rng.uniform(0, most_a_second)))

    for start in moments(0.5):
        length, low = int(rng.uniform(0.05, 1.2) * RATE), rng.uniform(60, 2000)
        colour = signal.butter(1, [low, min(low * rng.uniform(1.5, 10), 7500)], "bandpass", fs=RATE)
        shape = np.hanning(length) if rng.random() < 0.5 else np.exp(-np.linspace(0, rng.uniform(4, 20), length))
        burst = signal.lfilter(*colour, rng.standard_normal(length)) * shape
        stage.play(start, burst / burst.std() * 10 ** (rng.uniform(-28, -2) / 20))
    for start in moments(0.06):
        stage.play(start, _one_of(rng, material.effects())[: 3 * RATE] * 10 ** (rng.uniform(-25, 0) / 20))
    for sound, most_a_second in ((Speaker.laugh, 0.1), (Speaker.breath, 0.25)) if speakers else ():
        for start in moments(most_a_second):
            seat = int(rng.integers(len(speakers)))
            stage.play(start, sound(speakers[seat]), seat)


def _add_interlude(rng: Rng, stage: Stage, first: float, last: float, decibels: float) -> None:
    """Music, a tune, one effect again and again, many of them, or nothing."""
    sound = interlude(rng, int((last - first) * RATE)) * 10 ** (decibels / 20)
    if rng.random() < 0.5:
        stage.play(int(first * RATE), sound)
    else:
        stage.splice(int(first * RATE), np.stack([sound, np.roll(sound, rng.choice([0, 200]))], axis=1))


def interlude(rng: Rng, length: int) -> np.ndarray:
    kind = rng.choice(["music", "tune", "one effect", "effects", "nothing"], p=[0.36, 0.14, 0.28, 0.1, 0.12])
    speed, effect = rng.integers(7, 14), _one_of(rng, material.effects())
    parts = [np.zeros(length if kind == "nothing" else 1)]
    while sum(map(len, parts)) < length:
        if kind == "music":
            piece = _one_of(rng, material.music())
            parts.append(signal.resample_poly(piece[rng.integers(len(piece) // 2) :][: 2 * length], 10, speed))
        elif kind == "tune":
            parts.append(sung(rng, _one_of(rng, material.voices()["readers"])))
        else:
            sound = effect if kind == "one effect" else _one_of(rng, material.effects())
            sound = signal.resample_poly(sound, 30, 3 * speed + rng.integers(-2, 3)) * rng.uniform(0.5, 1.2)
            parts += [sound, np.zeros(int(rng.exponential(0.4) * RATE))]
    return np.concatenate(parts)[:length].astype(np.float32)


def _one_of(rng: Rng, choices: list) -> np.ndarray:
    return choices[rng.integers(len(choices))]


def _recorded(rng: Rng, mix: np.ndarray, lively: bool) -> np.ndarray:
    if lively and rng.random() < 0.25:
        mix = devices.with_automatic_gain(rng, mix)
    if lively and rng.random() < 0.12:
        mix = devices.over_a_telephone(mix)
    mix = mix * 10 ** (rng.uniform(-2, 2, mix.shape[1]) / 20)
    mix = (mix / np.abs(mix).max() * rng.uniform(0.05, 0.9)).astype(np.float32)
    if rng.random() < 0.15:
        codec = str(rng.choice(list(devices.CONTAINERS)))
        mix = devices.through_codec(mix, codec, int(rng.choice([16_000, 24_000, 32_000])) * mix.shape[1])
    return mix
