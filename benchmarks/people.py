"""Right and wrong suggestions of recurring people, on simulated meetings in different rooms.

Each voice is cut in two, so nobody says the same words in an earlier meeting and a later one. In the earlier meetings
the reference stands for a reviewer's naming. The later ones are diarized, as an upload would be. A project is any one,
two or three earlier meetings, and whoever was in none of them is a stranger. Prints are cached with the meetings.
"""

import argparse
import json
import subprocess
import sys
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from pathlib import Path

import numpy as np
import soundfile

import clustering
from benchmarks import meetings
from benchmarks.measuring import print_table
from clustering.audio.decode import load_audio
from clustering.methods import fused
from clustering.scoring import compare
from clustering.voiceprints import voiceprints
from diarize_web.review.matching import LEAST_SIMILARITY, match_voices

FOLDER = meetings.CACHE / "people"
FUSED_FILES = sorted(path for path in Path(fused.__file__).parent.rglob("*") if path.suffix in (".py", ".npz"))
PRINTS = (
    FOLDER / f"prints-{zlib.crc32(b''.join(map(Path.read_bytes, FUSED_FILES))):08x}"
)  # made anew when fused changes
SEEDS = {"tuning": (120, 20), "reported": (40, 60)}  # each makes a set of earlier and later meetings
FAMILIES = {"earlier": ("table", "hybrid", "mono"), "later": ("table", "measured", "hybrid", "mono")}
MEETINGS_A_FAMILY = {"earlier": 2, "later": 3}
MINUTES = 3
TALKER_MS = 10_000


def render(seed: int, part: str) -> list[Path]:
    voices, out = FOLDER / "voices" / part, FOLDER / str(seed) / part
    if not voices.exists():
        voices.mkdir(parents=True)
        for path in (meetings.SHARED / "meetings" / "voices").iterdir():
            sound, rate = soundfile.read(path)
            soundfile.write(voices / f"{path.stem}.flac", np.array_split(sound, 2)[part == "later"], rate)
    if len(list(out.glob("*/*.rttm"))) < len(FAMILIES[part]) * MEETINGS_A_FAMILY[part]:
        flags = [f"--family={family}" for family in FAMILIES[part]]
        first = seed + 10 * (part == "later")
        flags += [f"--count={MEETINGS_A_FAMILY[part]}", f"--seed={first}", f"--minutes={MINUTES}"]
        simulate = [sys.executable, "-m", "benchmarks.simulate", out, f"--voices={voices}", *flags]
        subprocess.run(simulate, check=True, stdout=sys.stderr)
    return sorted(out.glob("*/*.flac"))


def listen(path: Path, method: str) -> dict:
    """How long each person talks, each speaker's print, and whose speech each speaker mostly is."""
    cache = PRINTS / f"{path.stem}.{method}.json"
    if not cache.exists():
        audio, reference = load_audio(path), meetings.reference(path)
        labels = reference if method == "reference" else clustering.diarize(audio, method)
        shared_ms = compare(reference, labels).confusion_matrix()
        meeting = {
            "talk_ms": reference.talk_time_ms(),
            "prints": {speaker: vector.tolist() for speaker, vector in voiceprints(audio, labels).items()},
            "truth": {one: max(reference.speakers, key=lambda name: shared_ms[name, one]) for one in labels.speakers},
        }
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(meeting))
    return json.loads(cache.read_text())


def measure(trials: Iterable[tuple[Sequence[dict], dict]], least: float = LEAST_SIMILARITY) -> list[object]:
    """A trial is a project's earlier meetings and a later one."""
    tally = Counter()
    for project, meeting in trials:
        known, heard_ms = defaultdict(list), Counter()
        for earlier in project:
            heard_ms.update(earlier["talk_ms"])
            for name, vector in earlier["prints"].items():
                known[name].append(vector)
        matches = match_voices(meeting["prints"], known, least)
        right = {name for speaker, (name, _) in matches.items() if meeting["truth"][speaker] == name}
        returning = heard_ms.keys() & meeting["talk_ms"].keys()
        talkers = {name for name in returning if min(heard_ms[name], meeting["talk_ms"][name]) >= TALKER_MS}
        tally.update(returning=len(returning), strangers=len(meeting["talk_ms"]) - len(returning), made=len(matches))
        tally.update(right=len(right), talkers=len(talkers), right_talkers=len(right & talkers))
    tally["wrong"] = tally["made"] - tally["right"]
    shares = (("right", "returning"), ("right_talkers", "talkers"), ("wrong", "made"))
    return [
        tally["returning"],
        tally["strangers"],
        *(f"{tally[part] / tally[whole]:.1%}" if tally[whole] else "–" for part, whole in shares),
    ]


def trials_of(seed: int, method: str) -> Iterable[tuple[Sequence[dict], dict]]:
    earlier = [listen(path, "reference") for path in render(seed, "earlier")]
    projects = [project for size in (1, 2, 3) for project in combinations(earlier, size)]
    return product(projects, [listen(path, method) for path in render(seed, "later")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tune", action="store_true", help="try thresholds, on other meetings than those reported")
    split = "tuning" if parser.parse_args().tune else "reported"

    def simulated(method: str, least: float = LEAST_SIMILARITY) -> list[object]:
        return measure((trial for seed in SEEDS[split] for trial in trials_of(seed, method)), least)

    if split == "tuning":
        rows = [[f"{least:.2f}", *simulated("fused", least)] for least in np.arange(0.7, 0.85, 0.01)]
    else:
        rows = [["Simulated, labelled by fused", *simulated("fused")]]
        rows.append(["Simulated, labelled by the reference", *simulated("reference")])
        real = [listen(path, "reference") for path in meetings.real("meetings")]
        each_against_the_rest = [([other for other in real if other is not one], one) for one in real]
        rows.append(["AMI excerpts, labelled by the reference", *measure(each_against_the_rest)])
    print_table(["", "Returning", "Strangers", "Suggested", "Of those who talk for 10 s", "Suggestions wrong"], rows)


if __name__ == "__main__":
    main()
