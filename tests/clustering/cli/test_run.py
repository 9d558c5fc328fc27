import json
import os
from pathlib import Path

import pytest
import soundfile
from click.testing import CliRunner

from clustering import Diarization, read_labels
from clustering.cli import main
from clustering.cli.files import output_names
from clustering.timeline import RATE
from tests.fixtures.sample import sample_between


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record(name, seconds=14):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(name, sample_between(0, seconds), RATE, format="WAV")


def segments(name, *rows):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(f"SPEAKER {file} 1 {start} 2 <NA> <NA> x <NA> <NA>\n" for file, start in rows))


def run(*arguments, method="edsc"):
    return CliRunner().invoke(main, ["run", *arguments, "--method", method], catch_exceptions=False)


def starts(path):
    return [turn.start_ms for turn in read_labels(Path(path))]


def test_labels_are_written_under_the_stem():
    record("team meeting.v2.wav")
    result = run("team meeting.v2.wav", "--out", "new/labels")
    assert result.exit_code == 0
    assert result.stdout.startswith("new/labels/team meeting.v2.rttm: 2 speakers")
    assert "[1/1]" in result.stderr
    fields = Path("new/labels/team meeting.v2.rttm").read_text().splitlines()[0].split()
    assert (len(fields), fields[1], fields[7]) == (10, "team_meeting.v2", "S1")


def test_a_bad_file_sets_the_status_and_stops_nothing():
    record("good.wav")
    Path("notes.wav").write_text("not sound")
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "w"):
        result = run("notes.wav", "missing.wav", f"/dev/fd/{reading}", "good.wav", "--out", "out")
    assert "is a pipe" in result.stderr
    assert result.exit_code == 1
    assert "notes.wav is not an audio" in result.stderr
    assert "Error: missing.wav cannot be read" in result.stderr
    assert [path.name for path in Path("out").iterdir()] == ["good.rttm"]


def test_files_with_one_stem_get_names_of_their_own():
    files = ["day1/a.wav", "day2/a.wav", "day2/A.mp3", "day1_a.wav", "b.wav", "./b.wav"]
    assert list(output_names(map(Path, files)).values()) == ["day1_a-2", "day2_a", "day2_A-2", "day1_a", "b"]


def test_a_time_at_the_end_of_a_name_is_not_an_extension():
    names = ["2024.03.01 10.30", "2024.03.01 10.45"]
    assert list(output_names(map(Path, names)).values()) == names


def test_a_reference_beside_the_recording_is_not_replaced_unasked():
    record("a.wav")
    segments("a.rttm", ("a", 1))
    result = run("a.wav")
    assert (result.exit_code, starts("a.rttm")) == (1, [1000])
    assert "--overwrite" in result.stderr
    assert run("a.wav", "--overwrite").exit_code == 0
    assert starts("a.rttm") != [1000]


def test_earlier_results_are_replaced_but_the_given_segments_are_not():
    record("a.wav")
    assert run("a.wav", "--out", "out").exit_code == run("a.wav", "--out", "out").exit_code == 0
    assert run("a.wav", "--out", "out", "--segments", "out").exit_code == 1


def test_segments_are_matched_by_folder_and_name():
    for name in ("day1/a.wav", "day2/a.wav", "b.wav"):
        record(name)
    segments("given/day1/a.rttm", ("a", 1))
    segments("given/day2/a.rttm", ("a", 8))
    result = run("day1/a.wav", "day2/a.wav", "b.wav", "--segments", "given", "--out", "out")
    assert (starts("out/day1_a.rttm"), starts("out/day2_a.rttm")) == ([1000], [8000])
    assert "has no segments for b" in result.stderr


def test_one_file_of_segments_serves_only_the_recordings_that_it_names():
    record("a.wav"), record("b.wav")
    segments("all.rttm", ("a", 1), ("b", 8))
    segments("some.rttm", ("a", 2))
    assert run("a.wav", "b.wav", "--segments", "all.rttm", "--out", "out").exit_code == 0
    assert run("a.wav", "b.wav", "--segments", "some.rttm", "--out", "out").exit_code == 1
    assert (starts("out/a.rttm"), starts("out/b.rttm")) == ([2000], [8000])


def test_format_shaping_and_options():
    record("a.wav")
    assert run("a.wav", "--format", "textgrid", "--max-turn", "2", "--speakers", "1").exit_code == 0
    found = read_labels(Path("a.TextGrid"))
    assert found.speakers == ["S1"]
    assert max(turn.duration_ms for turn in found) <= 2000


def test_one_channel_can_be_chosen():
    record("a.wav")
    assert "The recording has one channel" in run("a.wav", "--channels", "2").stderr


def test_silence_writes_an_empty_file_and_says_why():
    soundfile.write("quiet.wav", [0.0] * RATE, RATE)
    result = run("quiet.wav", "--voiced-only", method="hmm")
    assert (result.exit_code, Path("quiet.rttm").read_text()) == (0, "")
    assert "No speech was found" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--voiced-only"], "goes with --method hmm"),
        (["--speakers", "0"], "from 1 to 50"),
        (["--channels", "left"], "such as 1,3"),
    ],
)
def test_a_wrong_option_is_refused_before_any_work(arguments, cause):
    result = run("a.wav", "--out", "out", *arguments)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert not Path("out").exists()


def test_a_folder_is_run_once_and_its_json_says_how():
    for name in ("corpus/a.wav", "corpus/day2/b.WAV", "corpus/c.wav", "corpus/.hidden/d.wav"):
        record(name, 4)
    Path("corpus/README.txt").write_text("not sound")
    arguments = "corpus", "--out", "out", "--format", "json", "--skip-existing"
    assert [line.split(":")[0] for line in run(*arguments).stdout.splitlines()] == [f"out/{n}.json" for n in "acb"]
    written = json.loads(Path("out/a.json").read_text())
    assert (written["method"], written["options"]["speakers"]) == ("edsc", None)
    assert read_labels("out/a.json") == read_labels("out/c.json") != Diarization()
    Path("out/b.json").unlink()
    again = run(*arguments)
    assert (again.stdout.count("\n"), "Skipped 2 of 3" in again.stderr) == (1, True)
    assert run(*arguments, "--speakers", "1").stdout.count("1 speaker") == 3
