"""Transcribing 16 minutes of `talk` as a whole command, diarization included, beside the peers in the same run.

With SENKO_PYTHON and PEER_WHISPER unset, only our own side is timed.
"""

import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import click
import soundfile as sf

import clustering
from benchmarks import meetings
from benchmarks.measuring import DIARIZE, cost_of, print_table
from benchmarks.transcription import cp_wer, peer_commands
from clustering.audio.decode import load_audio


def transcribing(path: Path, out: Path) -> list[str | Path]:
    return [DIARIZE, "transcript", path, "--out", out / f"{path.stem}.seglst.json"]


def beside_peers(path: Path, out: Path) -> None:
    short = out / "short.flac"
    sf.write(short, *sf.read(path, 320_000))
    for command in transcribing(short, out), *peer_commands([short], out):
        cost_of(*command)  # both sides fetch and compile on their first run only
    ours = cost_of(*transcribing(path, out))
    rows = [["Ours", f"{ours.seconds:.1f}", "", f"{ours.cpu_seconds:.0f}", f"{ours.peak_mb:.0f}", cp_wer([path], out)]]
    if commands := peer_commands([path], out):
        started = time.perf_counter()
        printed = [subprocess.run(each, check=True, capture_output=True, text=True).stdout for each in commands]
        whole, own = time.perf_counter() - started, sum(float(text.split()[-1]) for text in printed)
        for title, seconds in ("senko and faster-whisper", whole), ("The same, less their start-up", own):
            rows.append(
                [title, f"{seconds:.1f}", f"{seconds / ours.seconds:.1f}x", "", "", cp_wer([path], out / "words")]
            )
    print_table(["16 minutes", "Seconds", "Against ours", "CPU seconds", "Peak MB", "cpWER %"], rows)


def stages(path: Path) -> None:
    started = time.perf_counter()
    audio = load_audio(path, fold=False)
    labels = clustering.diarize(audio)
    seconds = Counter({"reading and diarization": time.perf_counter() - started})
    seconds.update(clustering.transcribe(audio, labels).details["stages"])
    print_table(["Stage", *seconds], [["Seconds", *(f"{each:.1f}" for each in seconds.values())]])


def repeated(path: Path, out: Path, hours: float) -> None:
    info, long = sf.info(path), out / "long.flac"
    with sf.SoundFile(long, "w", info.samplerate, info.channels, "PCM_16") as sound:
        for _ in range(repeats := round(hours * 3600 / info.duration)):
            for block in sf.blocks(path, 1 << 20, dtype="int16"):
                sound.write(block)
    cost = cost_of(*transcribing(long, out))
    row = [f"{repeats * info.duration / 60:.0f}", f"{cost.seconds:.0f}", f"{cost.peak_mb:.0f}"]
    print_table(["Minutes", "Seconds", "Peak MB"], [row])


@click.command(help=__doc__)
@click.option("--hours", default=4.0, help="Also time the meeting repeated to this length. 0 leaves that out.")
def main(hours: float) -> None:
    path = meetings.sixteen_minutes()
    with tempfile.TemporaryDirectory() as folder:
        beside_peers(path, Path(folder))
        if hours:
            repeated(path, Path(folder), hours)
    stages(path)  # last, since a child's peak memory starts from its parent's


if __name__ == "__main__":
    main()
