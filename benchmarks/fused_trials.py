"""The fused method on harder forms of the simulated meetings: `python -m benchmarks.fused_trials`."""

import argparse
from collections.abc import Callable, Iterator

import numpy as np
import soundfile as sf

import clustering
from benchmarks import meetings, simulate
from benchmarks.fused import VARIANTS
from benchmarks.measuring import print_table
from clustering import Diarization, Turn
from clustering.audio.sound import Audio
from clustering.scoring import compare, total
from training.devices import through_codec

Case = tuple[np.ndarray, Diarization]
BIT_RATE = 64_000
FORMS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "as rendered": lambda mix: mix,
    "AAC, 64 kbit/s": lambda mix: through_codec(mix, "aac", BIT_RATE),
    "MP3, 64 kbit/s": lambda mix: through_codec(mix, "libmp3lame", BIT_RATE),
    "Opus, 64 kbit/s": lambda mix: through_codec(mix, "libopus", BIT_RATE),
    "24 dB quieter, one channel inverted": lambda mix: np.round(mix * [2067, -2067]) / 32768,
    "8 bits, without dither": lambda mix: np.round(mix * 128) / 128,
}


def labelled(turns: list[simulate.Turn]) -> Diarization:
    return Diarization(Turn(round(1000 * t.start), round(1000 * t.end), str(t.speaker)) for t in turns)


def tables(form: Callable[[np.ndarray], np.ndarray]) -> Iterator[Case]:
    for path in meetings.family("table"):
        yield form(sf.read(path, dtype="float32")[0]), meetings.reference(path)


def staged(seed: int, turns: list[simulate.Turn], seconds: float) -> Case:
    """These turns, around a table."""
    rng = np.random.default_rng(seed)
    simulate.pra.random.seed(seed)
    speakers = max(turn.speaker for turn in turns) + 1
    cast = rng.permutation(sorted((simulate.MATERIAL / "voices").iterdir()))[:speakers]
    voices = [simulate.read_voice(path) for path in cast]
    return simulate.render(rng, turns, voices, simulate.round_table(rng, speakers), seconds, {}), labelled(turns)


def one_speaker() -> Iterator[Case]:
    for seed in range(3):
        turns = simulate.polite_turns(np.random.default_rng(seed), 2, 300, short=False)
        yield staged(seed, [simulate.Turn(turn.start, turn.end, 0) for turn in turns], 300)


def twelve_speakers() -> Iterator[Case]:
    folders = {name: simulate.MATERIAL / name for name in ("voices", "rooms", "timing")}
    for seed in range(2):
        mix, turns, _ = simulate.meeting("table", seed, argparse.Namespace(minutes=10, speakers=12, **folders))
        yield mix, labelled(turns)


def ten_seconds_of_an_hour() -> Iterator[Case]:
    turns = simulate.natural_turns(np.random.default_rng(0), 5, 3600, simulate.MATERIAL / "timing")
    others = [turn for turn in turns if turn.end < 2000 or turn.start > 2010]
    yield staged(0, sorted([*others, simulate.Turn(2000, 2010, 5)], key=lambda turn: turn.start), 3600)


def row(title: str, cases: Iterator[Case]) -> list[str]:
    results: dict[str, list] = {variant: [] for variant in VARIANTS}
    for mix, reference in cases:
        audio = Audio.from_array(mix, simulate.RATE)
        for variant, options in VARIANTS.items():
            found = clustering.diarize(audio, **options)
            comparison = compare(reference, found)
            quietest, spoken_ms = min(reference.talk_time_ms().items(), key=lambda entry: entry[1])
            matches = [name for name, real in comparison.mapping.items() if real == quietest]
            recall = sum(comparison.confusion_matrix()[quietest, name] for name in matches) / spoken_ms
            results[variant].append((comparison.scores, len(found.speakers) == len(reference.speakers), recall))
    cells = [title]
    for scores, right, recalls in (zip(*outcomes, strict=True) for outcomes in results.values()):
        cells += [f"{total(scores).der:.1f}", f"{sum(right)} of {len(right)}", f"{np.mean(recalls):.0%}"]
    return cells


if __name__ == "__main__":
    trials = {f"`table`, {name}": tables(form) for name, form in FORMS.items()}
    trials |= {"1 speaker": one_speaker(), "12 speakers": twelve_speakers()}
    trials |= {"One of 6 speaks for 10 s of an hour": ten_seconds_of_an_hour()}
    measures = ["DER %", "Right count", "Quietest speaker found"]
    headings = ["Trial", *measures, f"Without the voice network: {measures[0]}", *measures[1:]]
    print_table(headings, (row(title, cases) for title, cases in trials.items()))
