"""The benchmark meetings, rendered on first use into BENCHMARK_DATA. Each has its reference beside it, as .rttm."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import soundfile as sf

from clustering import Diarization, read_labels, write_labels

CACHE = Path(os.environ.get("BENCHMARK_DATA") or Path.home() / ".cache" / "diarize-web" / "benchmark")
SHARED = Path(__file__).resolve().parents[2] / "shared"


def family(name: str, seed: int = 0) -> list[Path]:
    """A family's meetings. Seed 0 gives the benchmark's own; tuning used those from 100 on."""
    seeds = range(seed, seed + (15 if name == "pair" else 6))
    return [_rendered(CACHE / ("tune" if seed else "bench"), name, each) for each in seeds]


def with_words(name: str, seed: int = 0) -> list[Path]:
    """The meetings of "talk", "array" or "lapels". Each has its words beside it too, as .seglst.json."""
    return [_rendered(CACHE / "words", name, each, simulator="talk") for each in range(seed, seed + 4)]


def sixteen_minutes() -> Path:
    """The meeting for timing transcription."""
    return _rendered(CACHE / "long", "talk", 0, "--minutes", "16", simulator="talk")


def half_hour() -> Path:
    """The meeting for timing: six people around a table."""
    return _rendered(CACHE / "long", "table", 0, "--minutes", "30", "--speakers", "6")


def four_hours() -> Path:
    """The meeting for timing, eight times over."""
    source, path = half_hour(), CACHE / "long" / "four-hours.flac"
    if not path.with_suffix(".rttm").exists():
        info = sf.info(source)
        with sf.SoundFile(path, "w", info.samplerate, info.channels, "PCM_16") as sound:
            for _ in range(8):
                for block in sf.blocks(source, 1 << 20, dtype="int16"):
                    sound.write(block)
        shifts = [round(repeat * info.duration * 1000) for repeat in range(8)]
        turns = [
            replace(turn, start_ms=turn.start_ms + shift, end_ms=turn.end_ms + shift)
            for turn in reference(source)
            for shift in shifts
        ]
        write_labels(Diarization(turns), path.with_suffix(".rttm"))
    return path


def real(kind: str) -> list[Path]:
    """The real "meetings", "conversations" or "calls"."""
    return sorted(path for path in (SHARED / "recordings" / kind).iterdir() if path.suffix in (".flac", ".mp3"))


def reference(meeting: Path) -> Diarization:
    return read_labels(meeting.with_suffix(".rttm"))


def _rendered(folder: Path, name: str, seed: int, *options: str, simulator: str = "simulate") -> Path:
    path = folder / name / f"{name}-{seed:03d}.flac"
    if not path.with_suffix(".rttm").exists():  # written last, so an interrupted rendering is done again
        choice = ["--family", name, "--seed", str(seed), "--count", "1", *options]
        subprocess.run(
            [sys.executable, "-m", f"benchmarks.{simulator}", folder, *choice], stdout=sys.stderr, check=True
        )
    return path
