"""Render meetings of spontaneous speech whose words are known.

    talk.py OUT [--family talk] [--count 4] [--seed 0] [--minutes 4]

Writes OUT/<family>/<family>-<seed>.flac, .rttm and .seglst.json (who said which words, as meeteval reads it).
docs/benchmarks.md describes the families.
"""

import argparse
import itertools
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyroomacoustics as pra
import soundfile as sf
from scipy import signal

from benchmarks.simulate import MATERIAL, RATE, Rng, Scene, natural_turns, round_table

FAMILIES = ("talk", "array", "lapels")
MARGIN = 0.08  # seconds of sound kept on each side of a phrase's words


@dataclass
class Phrase:
    sound: np.ndarray
    words: str

    @property
    def seconds(self) -> float:
        return len(self.sound) / RATE - 2 * MARGIN


def read_phrases(rng: Rng, path: Path) -> tuple[Iterator[Phrase], Iterator[Phrase]]:
    """A speaker's brief remarks, and their longer phrases in the order spoken."""
    audio = sf.read(path, dtype="float32")[0]
    rows = [line.split("\t") for line in path.with_suffix(".tsv").read_text().splitlines()]
    phrases = []
    for _, group in itertools.groupby(rows, lambda row: row[0]):
        words = list(group)
        first, last = max(float(words[0][1]) - MARGIN, 0), float(words[-1][2]) + MARGIN
        phrases.append(Phrase(audio[int(first * RATE) : int(last * RATE)], " ".join(word[3] for word in words)))
    start = rng.integers(len(phrases))
    phrases = phrases[start:] + phrases[:start]
    return (
        itertools.cycle([phrase for phrase in phrases if (phrase.seconds < 0.8) == brief]) for brief in (True, False)
    )


def many_microphones(rng: Rng, family: str, seats: int) -> Scene:
    """A ring of microphones on the table, or one clipped to each person."""
    size = np.array([rng.uniform(5.5, 8), rng.uniform(5, 6.5), rng.uniform(2.6, 3.2)])
    absorption, order = pra.inverse_sabine(rng.uniform(0.3, 0.65), size)
    room = pra.ShoeBox(
        size,
        fs=RATE,
        materials=pra.Material(absorption),
        max_order=min(order, 30),
        use_rand_ism=True,
        max_rand_disp=0.05,
    )
    centre = np.array([size[0] / 2 + rng.uniform(-0.3, 0.3), size[1] / 2 + rng.uniform(-0.3, 0.3), 0.85])

    def ring(count: int, radius: np.ndarray | float, height: float, jitter: float) -> np.ndarray:
        angles = rng.uniform(0, 2 * np.pi) + np.arange(count) * 2 * np.pi / count + rng.normal(0, jitter, count)
        return centre + np.c_[radius * np.cos(angles), radius * np.sin(angles), np.full(count, height)]

    mouths = ring(seats, rng.uniform(0.8, 1.7, seats), 0.35, 0.14)
    if family == "array":
        microphones = ring(int(rng.choice([4, 6, 8])), rng.uniform(0.035, 0.1), 0, 0)
    else:
        microphones = mouths - [0, 0, 0.22] + rng.normal(0, 0.03, (seats, 3))
    room.add_microphone_array(microphones.T)
    heads = 4
    for mouth in np.repeat(mouths, heads, axis=0):
        room.add_source(mouth + rng.normal(0, [0.06, 0.06, 0.02]))
    room.add_source([0.4, rng.uniform(0.5, size[1] - 0.5), 2.2])
    room.compute_rir()
    responses = [
        np.stack([one[: min(map(len, heard))] for one in heard], axis=1) for heard in zip(*room.rir, strict=True)
    ]
    return Scene([responses[i : i + heads] for i in range(0, len(responses) - 1, heads)], responses[-1])


def meeting(family: str, seed: int, args: argparse.Namespace) -> tuple[np.ndarray, list[dict]]:
    rng = np.random.default_rng([zlib.crc32(family.encode()), seed])
    pra.random.seed(seed)
    seconds, files = 60 * args.minutes, sorted([*args.voices.glob("*.flac"), *args.voices.glob("*.opus")])
    cast = [files[i] for i in rng.permutation(len(files))[: rng.integers(3, 6)]]
    scene = round_table(rng, len(cast)) if family == "talk" else many_microphones(rng, family, len(cast))
    phrases = [tuple(read_phrases(rng, path)) for path in cast]
    gains, free = 10 ** (rng.uniform(-4, 4, len(cast)) / 20), np.zeros(len(cast))
    mix = np.zeros((int((seconds + 30) * RATE), scene.fan.shape[1]), dtype="float32")
    said = []
    for turn in natural_turns(rng, len(cast), seconds, args.timing):
        who = turn.speaker
        now, heads = float(max(turn.start, free[who], MARGIN)), scene.seats[who]
        response = heads[rng.integers(len(heads))]
        while now < turn.end - 0.15:
            phrase = next(phrases[who][int(turn.end - now > 1.2)])
            if now + phrase.seconds > seconds:
                break
            wet = signal.oaconvolve(
                (phrase.sound * signal.windows.tukey(len(phrase.sound), 0.02))[:, None], response, axes=0
            )
            wet = wet[int(np.abs(response).max(axis=1).argmax()) :] * gains[who]
            first = int((now - MARGIN) * RATE)
            mix[first : first + len(wet)] += wet
            said.append(
                {
                    "speaker": cast[who].stem,
                    "start_time": round(now, 3),
                    "end_time": round(now + phrase.seconds, 3),
                    "words": phrase.words,
                }
            )
            now = free[who] = now + phrase.seconds + rng.uniform(0.3, 0.7)
    mix = mix[: int(seconds * RATE)]
    hiss = signal.lfilter([1], [1, -0.9], rng.standard_normal(mix.shape, dtype="float32"), axis=0)
    hum = signal.lfilter([1], [1, -0.97], rng.standard_normal(len(mix), dtype="float32"))
    fan = signal.oaconvolve(hum[:, None], scene.fan, axes=0)[: len(mix)]
    noise = 0.4 * hiss / hiss.std() + fan / fan.std()
    mix += noise / noise.std() * mix.std() * 10 ** (-rng.uniform(15, 30) / 20)
    return mix / np.abs(mix).max() * rng.uniform(0.3, 0.9), sorted(said, key=lambda phrase: phrase["start_time"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--family", choices=FAMILIES, action="append")
    parser.add_argument("--count", type=int, default=4, help="meetings a family")
    parser.add_argument("--seed", type=int, default=0, help="the first meeting's seed")
    parser.add_argument("--minutes", type=float, default=4)
    parser.add_argument("--voices", type=Path, default=MATERIAL / "talkers")
    parser.add_argument("--timing", type=Path, default=MATERIAL / "timing")
    args = parser.parse_args()
    for family in args.family or FAMILIES:
        (args.out / family).mkdir(parents=True, exist_ok=True)
        for seed in range(args.seed, args.seed + args.count):
            audio, said = meeting(family, seed, args)
            path = args.out / family / f"{family}-{seed:03d}.flac"
            sf.write(path, audio, RATE, subtype="PCM_16")
            path.with_suffix(".seglst.json").write_text(
                json.dumps([{"session_id": path.stem, **p} for p in said], indent=0)
            )
            path.with_suffix(".rttm").write_text(
                "".join(
                    f"SPEAKER {path.stem} 1 {p['start_time']:.3f} {p['end_time'] - p['start_time']:.3f} "
                    f"<NA> <NA> {p['speaker']} <NA> <NA>\n"
                    for p in said
                )
            )
            print(path, flush=True)


if __name__ == "__main__":
    main()
