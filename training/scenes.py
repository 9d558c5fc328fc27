"""Training meetings, more varied than the benchmark's: other rigs, voices, levels, noises and codecs."""

import argparse
import io

import av
import numpy as np
from scipy import signal

from benchmarks.simulate import MATERIAL, RATE, Rng, Scene, Turn, meeting, natural_turns, polite_turns, read_voice
from clustering import timeline
from training.rooms import close_scene, line_scene, table_scene

CONTAINERS = {"aac": "adts", "libmp3lame": "mp3", "libopus": "ogg"}


def training_meeting(seed: int, spontaneous: bool) -> tuple[np.ndarray, timeline.Diarization]:
    """Spontaneous speakers hesitate, trail off and laugh, and their labels run through their pauses."""
    rng = np.random.default_rng([7, seed])
    odds = [0.43, 0.1, 0.14, 0.31, 0.02] if spontaneous else [0.53, 0.17, 0.12, 0.15, 0.03]
    setting = rng.choice(["table", "moving", "line", "close", "panned"], p=odds)
    speakers = int(rng.choice(np.arange(2, 12), p=np.array([14, 17, 19, 16, 13, 11, 4, 2, 2, 2]) / 100))
    seconds = float(rng.choice([100, 200, 300], p=[0.35, 0.4, 0.25])) + 100 * (speakers > 7)
    if rng.random() < (0.5 if speakers < 4 else 0.05):
        turns = polite_turns(rng, speakers, seconds, short=rng.random() < 0.3)
    else:
        turns = natural_turns(rng, speakers, seconds, MATERIAL / "timing")
    moves = {}
    if setting == "line":
        scene = line_scene(rng, speakers)
    elif setting in ("close", "panned"):
        scene = close_scene(rng, speakers, panned=setting == "panned")
    else:
        scene = table_scene(rng, speakers + (setting == "moving"))
    if setting == "moving":
        first, second = np.sort(rng.uniform(0.2, 0.8, 2)) * seconds
        moves = {0: (first, speakers), 1: (second, 0)}
    lively = spontaneous or setting == "close" or rng.random() < 0.35
    mix = _render(rng, turns, scene, seconds, moves, lively, spontaneous)
    mix = _with_noise(rng, mix, scene, lively, spontaneous)
    if setting == "close":
        mix = mix[:, :1]
    if rng.random() < 0.2:
        codec = list(CONTAINERS)[rng.integers(len(CONTAINERS))]
        mix = through_codec(mix, codec, int(rng.choice([16_000, 24_000, 32_000])) * mix.shape[1])
    slack = 0.06 if spontaneous else 0.03 if lively else 0  # people don't place boundaries to the sample
    return mix, labelled([Turn(*rng.normal([t.start, t.end], slack), t.speaker) for t in turns])


def benchmark_meeting(
    family: str, seed: int, minutes: float | None = None, speakers: int | None = None
) -> tuple[np.ndarray, timeline.Diarization]:
    folders = {name: MATERIAL / name for name in ("voices", "rooms", "timing")}
    mix, turns, _ = meeting(family, seed, argparse.Namespace(minutes=minutes, speakers=speakers, **folders))
    return mix, labelled(turns)


def labelled(turns: list[Turn]) -> timeline.Diarization:
    return timeline.Diarization(
        timeline.Turn(round(1000 * t.start), round(1000 * t.end), str(t.speaker)) for t in turns
    )


def _render(
    rng: Rng,
    turns: list[Turn],
    scene: Scene,
    seconds: float,
    moves: dict[int, tuple[float, int]],
    lively: bool,
    spontaneous: bool,
) -> np.ndarray:
    """Lively speakers vary their pitch, tone and level from turn to turn, as readers don't."""
    files = list(rng.permutation(sorted((MATERIAL / "voices").iterdir())))
    pause_frames = 31 if lively and rng.random() < 0.6 else 17
    voices = [read_voice(path, pause_frames) for path in files[: max(turn.speaker for turn in turns) + 1]]
    cursors = [int(rng.integers(len(voice))) for voice in voices]
    speeds = rng.choice([46, 48, 50, 50, 50, 50, 52, 54], len(voices))  # in fiftieths: more voices than we have
    decibels = rng.uniform(-1, 1, len(voices)) * rng.uniform(2, 6)
    mix = np.zeros((int((seconds + 3) * RATE), 2), dtype=np.float32)
    for turn in turns:
        who, length = turn.speaker, int((turn.end - turn.start) * RATE)
        speed = speeds[who] + (round(rng.normal(0, 1.2)) if lively else 0)
        taken = length * speed // 50 + 2
        dry = voices[who].take(np.arange(cursors[who], cursors[who] + taken), mode="wrap")
        dry = signal.resample_poly(dry, 50, speed)[:length]
        cursors[who] += taken
        level = decibels[who] + rng.normal(0, 1.5)
        if lively:
            dry = signal.lfilter([1, rng.uniform(-0.4, 0.4)], [1], dry).astype(np.float32)
            level += rng.normal(0, 2) - (rng.uniform(0, 9) if length < RATE else 0)
        if spontaneous:
            dry = _hesitant(rng, dry)
        dry *= np.clip(np.minimum(np.arange(len(dry)), np.arange(len(dry))[::-1]) / 240, 0, 1) * 10 ** (level / 20)
        moved_at, new_seat = moves.get(who, (np.inf, who))
        heads = scene.seats[new_seat if turn.start >= moved_at else who]
        still = int(rng.uniform(1, 4) * RATE) if lively else length
        for offset in range(0, len(dry), still):
            _add(mix, int(turn.start * RATE) + offset, dry[offset : offset + still], heads[rng.integers(len(heads))])
    for _ in range(int(seconds * rng.uniform(0, 0.08)) if spontaneous else 0):
        who = rng.integers(len(voices))
        _add(mix, int(rng.integers(len(mix))), _laugh(rng, voices[who]), scene.seats[who][0])
    return mix[: int(seconds * RATE)]


def _hesitant(rng: Rng, dry: np.ndarray) -> np.ndarray:
    """With pauses put in at quiet moments, and a level that wanders."""
    parts, at = [], 0
    while (cut := at + int(rng.uniform(0.5, 3) * RATE)) < len(dry) - RATE:
        cut += 160 * int(dry[cut : cut + 4800].reshape(-1, 160).std(axis=1).argmin()) + 80
        parts += [dry[at:cut], np.zeros(int(rng.uniform(0.1, 0.8) * RATE), dtype=np.float32)]
        at = cut
    paused = np.concatenate([*parts, dry[at:]])[: len(dry)]
    paused[-RATE // 3 :] = dry[-RATE // 3 :]  # a turn ends on a word
    decibels = rng.normal(0, 3.5, len(dry) // RATE + 2)
    decibels[-1] -= rng.uniform(0, 8)
    wander = np.interp(np.linspace(0, len(decibels) - 1, len(dry)), np.arange(len(decibels)), decibels)
    return paused * (10 ** (wander / 20)).astype(np.float32)


def _laugh(rng: Rng, voice: np.ndarray) -> np.ndarray:
    """A sound from a mouth that no transcriber would label: one raised, breathy syllable, over and over."""
    start = rng.integers(len(voice) - 4000)
    syllable = signal.resample_poly(voice[start : start + 4000], 10, rng.integers(11, 15))
    pulses = np.tile(syllable * np.hanning(len(syllable)) ** 2, rng.integers(2, 9))
    breathy = pulses * (1 + rng.uniform(0.3, 2) * rng.standard_normal(len(pulses)))
    return (breathy * np.linspace(1, 0.3, len(pulses)) * 10 ** (rng.uniform(-16, -2) / 20)).astype(np.float32)


def _add(mix: np.ndarray, start: int, dry: np.ndarray, response: np.ndarray) -> None:
    wet = signal.fftconvolve(dry[:, None], response, axes=0)[int(np.abs(response).max(axis=1).argmax()) :]
    mix[start : start + len(wet)] += wet[: len(mix) - start]


def _with_noise(rng: Rng, mix: np.ndarray, scene: Scene, lively: bool, spontaneous: bool) -> np.ndarray:
    level = mix.std()
    for _ in range(int(len(mix) / RATE * rng.uniform(0.05, 0.5)) if lively else 0):  # knocks, breaths and paper
        length = int(rng.uniform(0.05, 1.2) * RATE)
        low = rng.uniform(60, 2000)
        colour = signal.butter(1, [low, min(low * rng.uniform(1.5, 10), 7500)], "bandpass", fs=RATE)
        shape = np.hanning(length) if rng.random() < 0.5 else np.exp(-np.linspace(0, rng.uniform(4, 20), length))
        burst = signal.lfilter(*colour, rng.standard_normal(length)) * shape
        response = scene.seats[rng.integers(len(scene.seats))][0]
        burst *= level / burst.std() / np.linalg.norm(response) * 10 ** (rng.uniform(-25, 0) / 20)
        _add(mix, int(rng.integers(len(mix))), burst.astype(np.float32), response)
    noise = signal.lfilter([1], [1, -rng.uniform(0.7, 0.97)], rng.standard_normal(mix.shape, dtype=np.float32), axis=0)
    noise /= noise.std()
    if scene.fan is not None and rng.random() < 0.8:
        hum = signal.lfilter([1], [1, -0.97], rng.standard_normal(len(mix), dtype=np.float32)).astype(np.float32)
        fan = signal.oaconvolve(hum[:, None], scene.fan, axes=0)[: len(mix)]
        noise = 0.4 * noise + fan / fan.std()
    mix = (mix + noise * level * 10 ** (-rng.uniform(12, 48 if spontaneous else 36) / 20)) * 10 ** (
        rng.uniform(-2, 2, 2) / 20
    )
    return (mix / np.abs(mix).max() * rng.uniform(0.05, 0.9)).astype(np.float32)


def through_codec(mix: np.ndarray, codec: str, bit_rate: int) -> np.ndarray:
    """Through a lossy codec and back, lined up with the original."""
    layout = "stereo" if mix.shape[1] == 2 else "mono"
    file = io.BytesIO()
    with av.open(file, "w", CONTAINERS[codec]) as output:
        stream = output.add_stream(codec, rate=RATE, layout=layout)
        stream.codec_context.bit_rate = bit_rate
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(mix.T), format="fltp", layout=layout)
        frame.sample_rate = RATE
        output.mux(stream.encode(frame) + stream.encode(None))
    file.seek(0)
    resampler = av.AudioResampler("fltp", layout, RATE, frame_size=RATE)
    with av.open(file) as coded:
        frames = [part for frame in [*coded.decode(audio=0), None] for part in resampler.resample(frame)]
    heard = np.concatenate([frame.to_ndarray() for frame in frames], axis=1).T
    delay = int(signal.correlate(heard[: 20 * RATE + 4000, 0], mix[: 20 * RATE, 0], "valid").argmax())
    return np.ascontiguousarray(heard[delay : delay + len(mix)])
