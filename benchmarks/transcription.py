"""Who said what: cpWER on simulated and real recordings, and how exact the words' times are.

With SENKO_PYTHON and PEER_WHISPER set, as docs/benchmarks.md describes, the peers are scored too.
"""

import json
import os
import re
import subprocess
import tempfile
from collections import defaultdict
from difflib import SequenceMatcher
from pathlib import Path

import click
import numpy as np
import soundfile as sf
from meeteval.wer import combine_error_rates, cp_word_error_rate
from whisper_normalizer.english import EnglishTextNormalizer

import clustering
from benchmarks import meetings
from benchmarks.measuring import print_table
from clustering import Diarization, Turn
from clustering.audio.decode import load_audio
from clustering.timeline import RATE

SETS = {
    "talk": lambda seed: meetings.with_words("talk", seed),
    "array": lambda seed: meetings.with_words("array", seed),
    "lapels": lambda seed: meetings.with_words("lapels", seed),
    "gap_group2": lambda seed: _conversations("gap_*.mp3"),
    "osce": lambda seed: _conversations("osce_*.mp3"),
}
normalise = EnglishTextNormalizer()


def _conversations(pattern: str) -> list[Path]:
    return sorted((meetings.SHARED / "recordings" / "conversations").glob(pattern))


def cp_wer(recordings: list[Path], transcripts: Path) -> str:
    """In percent. A word is right only under the right speaker."""
    rates = [
        cp_word_error_rate(
            _by_speaker(path.with_suffix(".seglst.json")),
            _by_speaker(transcripts / f"{path.stem}.seglst.json"),
            reference_sort=False,
            hypothesis_sort=False,
        )
        for path in recordings
    ]
    return f"{100 * combine_error_rates(*rates).error_rate:.1f}"


def _by_speaker(path: Path) -> dict[str, str]:
    """Without apostrophes, which the interviews' transcripts lack."""
    said = defaultdict(list)
    for part in sorted(json.loads(path.read_text()), key=lambda part: part["start_time"]):
        said[part["speaker"]].append(re.sub("['’]", "", part["words"]))
    return {speaker: normalise(" ".join(parts)).replace("okay", "ok") for speaker, parts in said.items()}


def peer_commands(recordings: list[Path], out: Path) -> list[list[str | Path]]:
    """senko, then faster-whisper on its labels, into `out/words`. Empty if they are not installed."""
    python, model = os.environ.get("SENKO_PYTHON"), os.environ.get("PEER_WHISPER")
    if not (python and model):
        return []
    scripts = meetings.SHARED / "peer"
    return [
        [python, scripts / "run_senko.py", out, *recordings],
        [python, scripts / "run_whisper.py", model, out / "merged", out / "words", *recordings],
    ]


def ours(recordings: list[Path], out: Path) -> str:
    for path in recordings:
        audio = load_audio(path, fold=False)
        labels = clustering.diarize(audio)
        content = clustering.write_transcript(clustering.transcribe(audio, labels), labels, "seglst", name=path.stem)
        (out / f"{path.stem}.seglst.json").write_bytes(content)
    return cp_wer(recordings, out)


def peers(recordings: list[Path], out: Path) -> str:
    copies = [out / f"{path.stem}.wav" for path in recordings]  # they take only 16 kHz
    if not (commands := peer_commands(copies, out)):
        return "-"
    for path, copy in zip(recordings, copies, strict=True):
        audio = load_audio(path, fold=False)
        sf.write(copy, audio.read(0, audio.samples), RATE)
    for command in commands:
        subprocess.run(command, check=True, capture_output=True)
    return cp_wer(recordings, out / "words")


def word_times() -> list[object]:
    """Against forced alignment, on the first minute of each talker."""
    errors = []
    for path in sorted((meetings.SHARED / "meetings" / "talkers").glob("*.flac")):
        sound = sf.read(path, 58 * RATE)[0]
        heard = clustering.transcribe(sound, Diarization([Turn(0, len(sound) * 1000 // RATE, "A")]), rate=RATE).words
        said = [line.split("\t") for line in path.with_suffix(".tsv").read_text().splitlines()]
        said = [row for row in said if float(row[2]) < 58]
        texts = [row[3] for row in said], [word.text for word in heard]
        plain = [[re.sub(r"\W", "", text.lower()) for text in side] for side in texts]
        for a, b, size in SequenceMatcher(None, *plain, autojunk=False).get_matching_blocks():
            for row, word in zip(said[a : a + size], heard[b : b + size], strict=True):
                errors.append(np.abs(np.array(row[1:3], float) - [word.start_ms / 1000, word.end_ms / 1000]))
    medians, shares = np.median(errors, axis=0), np.mean(np.array(errors) <= 0.2, axis=0)
    return [len(errors), *(f"{median:.2f} s" for median in medians), *(f"{share:.0%}" for share in shares)]


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, type=click.Choice([*SETS, "times"]))
@click.option("--seed", default=0, help="Of the first simulated meeting. Tuning used 100 to 102.")
def main(sets: tuple[str, ...], seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        chosen = ((name, SETS[name](seed)) for name in sets or SETS if name in SETS)
        rows = ([name, peers(paths, Path(folder)), ours(paths, Path(folder))] for name, paths in chosen)
        print_table(["cpWER %", "faster-whisper with senko", "Ours"], rows)
    if not sets or "times" in sets:
        print_table(["Words", "Median error: start", "end", "Within 0.2 s: start", "end"], [word_times()])


if __name__ == "__main__":
    main()
