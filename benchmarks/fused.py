"""How accurate the fused method is, beside its peers' stored outputs: `python -m benchmarks.fused [--seed 100]`."""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import clustering
from benchmarks import meetings, simulate, talk
from benchmarks.measuring import print_table
from clustering import Diarization, read_labels
from clustering.audio.decode import load_audio
from clustering.audio.sound import Audio
from clustering.formats import read_uem
from clustering.scoring import Comparison, compare, total

VARIANTS = {"fused": {}, "fused, without the voice network": {"without_voice_network": True}}
PEERS = {"senko": ("raw", "merged"), "pyannote's pipeline": ("pyannote",)}  # the folders of each one's outputs
BY_WORD_TIMES = ("conversations", *talk.FAMILIES)  # their labels leave out short pauses, so they get a collar
COLLAR = 0.25
ALONE_MS = 1500  # whoever talks alone for so long should be found

Labels = dict[Path, Diarization]


def compared(path: Path, found: Diarization, reference: Diarization | None = None) -> Comparison:
    uem = read_uem(path.with_suffix(".uem"))[path.stem] if path.with_suffix(".uem").exists() else None
    collar = COLLAR * (path.parent.name in BY_WORD_TIMES)
    return compare(reference or meetings.reference(path), found, uem=uem, collar=collar)


def der(labels: Labels) -> float:
    return total(compared(path, found).scores for path, found in labels.items()).der


def speech_error(labels: Labels) -> float:
    """Missed plus false speech, whoever speaks."""

    def anyone(turns: Diarization) -> Diarization:
        return Diarization(replace(turn, speaker="speech") for turn in turns).merged()

    comparisons = (compared(path, anyone(found), anyone(meetings.reference(path))) for path, found in labels.items())
    return total(comparison.scores for comparison in comparisons).der


def peer_der(folders: tuple[str, ...], paths: list[Path]) -> str:
    """The better of its outputs, where they are stored."""
    stored = [{path: meetings.SHARED / "peer" / folder / f"{path.stem}.rttm" for path in paths} for folder in folders]
    if not all(file.exists() for file in stored[0].values()):
        return "-"
    return f"{min(der({path: read_labels(file) for path, file in files.items()}) for files in stored):.1f}"


def right_counts(labels: Labels) -> str:
    right = sum(len(found.speakers) == len(meetings.reference(path).speakers) for path, found in labels.items())
    return f"{right} of {len(labels)}"


def everyone_found(labels: Labels) -> str:
    complete = 0
    for path, found in labels.items():
        reference = meetings.reference(path)
        talking = np.zeros((len(reference.speakers), reference.end_ms), dtype=bool)
        for turn in reference:
            talking[reference.speakers.index(turn.speaker), turn.start_ms : turn.end_ms] = True
        alone_ms = talking[:, talking.sum(axis=0) == 1].sum(axis=1)
        wanted = {name for name, ms in zip(reference.speakers, alone_ms, strict=True) if ms >= ALONE_MS}
        complete += wanted <= set(compared(path, found).mapping.values())
    return f"{complete} of {len(labels)}"


def error_in_least_confident(labels: Labels) -> str:
    """The share of all error that lies under the least confident tenth of the labelled time."""
    turns = sorted(((turn, path) for path, found in labels.items() for turn in found), key=lambda at: at[0].confidence)
    spoken = np.cumsum([turn.duration_ms for turn, _ in turns])
    doubtful = turns[: np.searchsorted(spoken, spoken[-1] / 10)]
    inside = everywhere = 0
    for path, found in labels.items():
        wrong, covered = np.zeros((2, max(found.end_ms, meetings.reference(path).end_ms)), dtype=bool)
        for span in compared(path, found).errors():
            wrong[span.start_ms : span.end_ms] = True
        for turn in (turn for turn, home in doubtful if home == path):
            covered[turn.start_ms : turn.end_ms] = True
        inside, everywhere = inside + (wrong & covered).sum(), everywhere + wrong.sum()
    return f"{inside / everywhere:.0%}"


def report(sets: dict[str, list[Path]]) -> dict[str, Labels]:
    """Print a table of these sets, and give the default variant's labels."""
    rows = [[f"{peer}: DER %", *(peer_der(PEERS[peer], paths) for paths in sets.values())] for peer in PEERS]
    measures = {
        "DER %": lambda labels: f"{der(labels):.1f}",
        "missed plus false speech %": lambda labels: f"{speech_error(labels):.1f}",
        "right count": right_counts,
        "everyone found": everyone_found,
    }
    results = {
        title: {name: {path: clustering.diarize(path, **options) for path in paths} for name, paths in sets.items()}
        for title, options in VARIANTS.items()
    }
    if any("voice network" not in found.details["cues"] for by in results["fused"].values() for found in by.values()):
        raise click.ClickException("The voice network is missing: see `diarize models`.")
    for title, by_set in results.items():
        rows += [[f"{title}: {name}", *map(measure, by_set.values())] for name, measure in measures.items()]
    print_table(["", *sets], rows)
    return results["fused"]


def second_channel(labels: Labels) -> None:
    """What the real recordings made with a pair of microphones lose when mixed down."""
    rows = []
    for path, found in labels.items():
        if "place" in found.details["cues"]:
            audio = load_audio(path)
            mixed = clustering.diarize(Audio([audio.read(0, audio.samples).mean(axis=1)], 1))
            rows.append([path.stem, f"{der({path: found}):.1f}", f"{der({path: mixed}):.1f}"])
    print_table(["DER %", "Both channels", "Mixed to mono"], rows)


@click.command(help=__doc__)
@click.option("--seed", default=0, help="The first meeting's seed.")
def main(seed: int) -> None:
    real = report({kind: meetings.real(kind) for kind in ("meetings", "conversations", "calls")})
    second_channel(real["conversations"])
    read = report({name: meetings.family(name, seed) for name in simulate.FAMILIES})
    report({name: meetings.with_words(name, seed) for name in talk.FAMILIES})
    share = error_in_least_confident({path: found for labels in read.values() for path, found in labels.items()})
    print_table(["", "Share of the error"], [["The least confident tenth of the time", share]])


if __name__ == "__main__":
    main()
