import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
from click.testing import CliRunner

from clustering import Diarization, Turn, write_labels
from clustering.cli import main
from clustering.timeline import RATE
from tests.fixtures.sample import sample_between

TWO = Diarization([Turn(0, 10_000, "A"), Turn(8000, 15_000, "B")])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labels(TWO, "m.rttm")


def record(name="m.wav", rate=44_100, bits=16, channels=2):
    samples = np.random.default_rng(0).integers(-(2 ** (bits - 1)), 2 ** (bits - 1), (15 * rate, channels), np.int32)
    Path(name).parent.mkdir(exist_ok=True)
    soundfile.write(name, samples << (32 - bits), rate, f"PCM_{bits}")
    return samples << (32 - bits)


def clips(line):
    return CliRunner().invoke(main, ["clips", *line.split(), "--out", "out"], catch_exceptions=False)


def manifest(*keys):
    rows = map(json.loads, Path("out/manifest.jsonl").read_text().splitlines())
    return [tuple(row.get(key) for key in keys) for row in rows]


@pytest.mark.parametrize(("name", "rate", "bits"), [("m.wav", 44_100, 16), ("m.flac", 48_000, 24), ("m.wav", 8000, 16)])
def test_clips_are_the_originals_own_samples_without_the_overlap(name, rate, bits):
    samples = record(name, rate, bits)
    assert clips(f"{name} m.rttm").stdout == "A: 1 clip, 8.0 s\nB: 1 clip, 5.0 s\n"
    assert manifest("speaker", "start", "end") == [("A", 0, 8), ("B", 10, 15)]
    for path, start, end in manifest("audio_filepath", "start", "end"):
        sound, own_rate = soundfile.read(f"out/{path}", dtype="int32")
        assert own_rate == rate
        assert np.array_equal(sound, samples[int(start * rate) : int(end * rate)])


def test_cutting_again_replaces_only_that_recordings_clips():
    record(), record("day2/m.wav", 8000)
    clips("m.wav m.rttm"), clips("day2/m.wav m.rttm --min-duration 6"), clips("m.wav m.rttm --keep-overlap")
    assert manifest("recording", "duration", "overlapped") == [("m-2", 8, False), ("m", 10, True), ("m", 7, True)]
    assert {str(path) for path in Path("out").rglob("*.flac")} == {f"out/{p}" for (p,) in manifest("audio_filepath")}


def test_any_name_gets_a_folder_of_its_own_inside():
    record(rate=8000)
    names = ["../up", "..", "ann", "Ann", "manifest.jsonl"]
    write_labels(Diarization(Turn(1000 * n, 1000 * n + 500, name) for n, name in enumerate(names)), "m.json")
    clips("m.wav m.json")
    assert len({path.parent.name.lower() for path in Path("out").glob("*/*.flac")}) == 5
    assert [speaker for (speaker,) in manifest("speaker")] == names


def test_words_come_from_a_transcript_or_from_the_labels_themselves():
    record(rate=8000)
    said = [("A", 1, "one"), ("A", 8.5, "two"), ("B", 9, "three"), ("B", 11, "four")]
    segments = [
        {
            "start": turn.start_ms / 1000,
            "end": turn.end_ms / 1000,
            "speaker": turn.speaker,
            "words": [{"word": word, "start": at, "end": at + 0.4} for who, at, word in said if who == turn.speaker],
        }
        for turn in TWO
    ]
    Path("m.json").write_text(json.dumps({"segments": segments}))
    clips("m.wav m.rttm --transcript m.json")
    assert manifest("text") == [("one",), ("four",)]
    clips("m.wav m.json --keep-overlap")
    assert manifest("text") == [("one two",), ("three four",)]
    for labels in TWO, TWO.renamed({"A": "张三", "B": "Ann Lee"}):
        write_labels(labels, "m.vtt")
        clips("m.wav m.vtt")
        assert manifest("text") == [(None,), (None,)]


def test_separation_takes_the_other_voice_out():
    first, second = np.zeros((2, 15 * RATE))
    first[: 10 * RATE], second[8 * RATE :] = sample_between(0, 10)[:, 0], sample_between(30, 37)[:, 0]
    mix = np.stack([first + 0.6 * np.roll(second, 3), 0.6 * np.roll(first, 3) + second], axis=1)
    soundfile.write("m.wav", mix / 2 + np.random.default_rng(0).normal(0, 1e-4, mix.shape), RATE)
    clips("m.wav m.rttm --separate")
    assert manifest("duration", "separated") == [(10, True), (7, True)]
    overlap = slice(8 * RATE, 10 * RATE)

    def leak(sound):
        return max(abs(np.corrcoef(sound[overlap], np.roll(second, lag)[overlap])[0, 1]) for lag in range(-6, 7))

    assert leak(soundfile.read(next(Path("out/A").iterdir()))[0]) < leak(mix[:, 0]) / 3


@pytest.mark.parametrize(
    ("channels", "options", "cause"),
    [(1, "--separate", "several microphones"), (9, "", "FLAC holds 8"), (2, "--separate --keep-overlap", "Choose one")],
)
def test_what_cannot_be_cut_is_refused(channels, options, cause):
    record(rate=8000, channels=channels)
    assert cause in clips(f"m.wav m.rttm {options}").stderr
    assert not list(Path().rglob("*.flac"))
