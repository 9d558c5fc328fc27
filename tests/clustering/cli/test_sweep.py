import json
from pathlib import Path

import pytest
import soundfile
from click.testing import CliRunner

import clustering
from clustering import Diarization, Turn, write_labels
from clustering.cli import main
from clustering.methods import segments
from clustering.methods.hmm import pipeline
from clustering.timeline import RATE
from tests.fixtures.sample import SAMPLE_REFERENCE, sample_between


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    for name, seconds in ("a", 25), ("b", 40):
        soundfile.write(f"corpus/{name}.wav", sample_between(0, seconds), RATE)
        turns = (Turn(t.start_ms, min(t.end_ms, seconds * 1000), t.speaker) for t in SAMPLE_REFERENCE)
        write_labels(Diarization(turns), f"corpus/{name}.rttm")


def diarize(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def sweep(options):
    return diarize(f"sweep corpus --reference corpus {options}")


@pytest.mark.parametrize(
    ("method", "option", "values"),
    [("mgsc", "threshold", [0.3, 5.0]), ("hmm", "min_duration", [1.0, 3.0]), ("hmm", "speakers", [1, 2])],
)
def test_each_row_is_what_a_separate_run_scores(method, option, values):
    flag = option.replace("_", "-")
    rows = json.loads(sweep(f"--method {method} --vary {flag}={values[0]},{values[1]} --json").stdout)
    for row, value in zip(rows, values, strict=True):
        diarize(f"run corpus --method {method} --{flag} {value} --out found")
        scores = clustering.score("corpus", "found")
        expected = {name: getattr(scores, name) for name in ("gc", "ch", "acp", "asp", "k", "der", "jer")}
        assert row == {"method": method, "options": {option: value}, **expected}


def test_each_recording_is_measured_once(monkeypatch):
    measured, measure = [], segments.measure_spectra
    monkeypatch.setattr(segments, "measure_spectra", lambda *arguments: measured.append(1) or measure(*arguments))
    result = sweep("--method mgsc --vary threshold=0.5,0.7 --vary shrinkage=0,20 --plot der.svg")
    assert (len(measured), result.stdout.count("threshold=")) == (2, 4)
    assert Path("der.svg").read_text().count("<polyline") == 2


def test_counts_of_speakers_share_the_hmms_merges(monkeypatch):
    begun, merges = [], pipeline.merges
    monkeypatch.setattr(pipeline, "merges", lambda *arguments: begun.append(1) or merges(*arguments))
    assert sweep("--method hmm --initial-clusters 6 --vary speakers=2,1,3").exit_code == 0
    assert len(begun) == 2


def test_counts_from_the_reference_and_systems_side_by_side():
    table = sweep("--method mgsc --vary speakers=1,reference --by-recording --measure k --out found").stdout
    rows = [line.split() for line in table.splitlines()[1:5]]
    assert [row[0] for row in rows] == ["a", "b", "MEAN", "TOTAL"]
    assert all(row[2] == "1" and row[4] == row[1] != "1" for row in rows[:2])
    both = "score corpus found/speakers=1 found/speakers=reference"
    assert diarize(f"{both} --by-recording --measure k").stdout.splitlines()[:5] == table.splitlines()[:5]
    assert "DER of speakers=reference less speakers=1: -" in diarize(both).stdout
    assert r"speakers=reference & " in diarize(f"{both} --latex").stdout
    first, second = json.loads(diarize(f"{both} --json").stdout)
    assert second["difference"]["der"]["value"] == pytest.approx(second["der"] - first["der"])


def test_a_recording_without_a_reference_is_left_out_of_every_row():
    Path("corpus/a.rttm").unlink()
    result = sweep("--method edsc --vary speakers=2,auto")
    assert (result.exit_code, "has no reference for a" in result.stderr) == (1, True)
    assert "Pooled over 1 recording." in result.stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--vary treshold=1", "no option 'treshold'"),
        ("--vary threshold=1,x", "must be a number"),
        ("--vary threshold", "such as threshold="),
        ("--vary speakers=1,2 --speakers 3", "both given and varied"),
        ("--vary speakers=1,auto --plot a.svg", "must all be numbers"),
    ],
)
def test_a_wrong_sweep_is_refused_before_any_work(options, cause):
    result = sweep(f"--method mgsc {options}")
    assert (cause in result.stderr, "[1/" in result.stderr) == (True, False)
