"""What one command saves: a sweep beside separate runs, and 200 short files beside one of their total length.

python -m benchmarks.batches [METHOD...]
"""

import tempfile
from pathlib import Path

import click
import soundfile

from benchmarks import meetings
from benchmarks.measuring import DIARIZE, cost_of, print_table
from clustering.methods.registry import METHODS

FILES, SECONDS = 200, 9
COUNTS = ("2", "3", "4", "5")


def cut(meeting: Path, folder: Path) -> None:
    samples, rate = soundfile.read(meeting, dtype="int16")
    size = SECONDS * rate
    (folder / "short").mkdir()
    soundfile.write(folder / "long.wav", samples[: FILES * size], rate)
    for number in range(FILES):
        soundfile.write(folder / "short" / f"{number}.wav", samples[number * size : (number + 1) * size], rate)


def measure(method: str, meeting: Path, folder: Path) -> list[str]:
    def cpu(*arguments: str | Path) -> float:
        return cost_of(DIARIZE, *arguments, "--method", method, "--out", folder / "out").cpu_seconds

    short, long = cpu("run", folder / "short"), cpu("run", folder / "long.wav")
    apart = sum(cpu("run", meeting, "--speakers", count) for count in COUNTS)
    swept = cpu("sweep", meeting, "--reference", meeting.parent, "--vary", f"speakers={','.join(COUNTS)}")
    return [method, *(f"{seconds:.1f}" for seconds in (swept, apart, short, long))]


@click.command(help=__doc__)
@click.argument("methods", nargs=-1, type=click.Choice(list(METHODS)))
def main(methods: tuple[str, ...]) -> None:
    meeting = meetings.half_hour()
    headings = ["CPU seconds", "A sweep of four counts", "Four runs", f"{FILES} files of {SECONDS} s", "One file"]
    with tempfile.TemporaryDirectory() as folder:
        cut(meeting, Path(folder))
        print_table(headings, (measure(method, meeting, Path(folder)) for method in methods or METHODS))


if __name__ == "__main__":
    main()
