import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import clustering
from clustering.cli import main


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save(tmp_path):
    def save(name, *turns):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (
            f"SPEAKER {file} 1 {start} {end - start} <NA> <NA> {who} <NA> <NA>\n" for file, start, end, who in turns
        )
        path.write_text("".join(lines))

    return save


def score(*arguments):
    return CliRunner().invoke(main, ["score", *arguments])


def report(*arguments):
    result = score(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def ders(*arguments):
    return {name: scores["der"] for name, scores in report(*arguments)["files"].items()}


def test_two_files_need_not_share_a_name_an_id_or_a_format(save, tmp_path):
    save("truth.rttm", ("m", 0, 10, "A"), ("m", 10, 20, "B"))
    (tmp_path / "found.csv").write_text("start,end,speaker\n0,10.2,x\n10.2,20,y\n")
    found = report("truth.rttm", "found.csv")
    assert {"gc", "ch", "acp", "asp", "k", "der", "jer"} <= found.keys() & found["files"]["truth"].keys()
    assert found["der"] == clustering.score("truth.rttm", "found.csv").der == pytest.approx(1)
    assert report("truth.rttm", "found.csv", "--collar", "0.25")["der"] == 0


def test_the_table_states_its_settings(save):
    save("a.rttm", ("m", 0, 10, "A"), ("m", 5, 20, "B"))
    save("b.rttm", ("m", 0, 5, "A"), ("m", 10, 20, "B"))
    assert score("a.rttm", "b.rttm").stdout.splitlines()[1].split()[:2] == ["a", "40.00"]
    printed = score("a.rttm", "b.rttm", "--collar", "0.1", "--skip-overlap").stdout
    assert printed.splitlines()[1].split()[1] == "0.00"
    assert "collar 0.1 s on each side, overlap not scored" in printed


def test_folders_pair_by_name_though_every_file_has_the_same_id(save, tmp_path):
    for name, end in ("day1/a", 90), ("day2/a", 10):
        save(f"ref/{name}.rttm", ("waveform", 0, end, "A"))
    save("hyp/day1/a.rttm", ("waveform", 0, 90, "x"))
    save("hyp/stray.rttm", ("waveform", 0, 10, "x"))
    (tmp_path / "ref/README.txt").write_text("Labelled in May.")
    result = score("ref", "hyp", "--json")
    assert json.loads(result.stdout)["der"] == 10
    assert "day2/a has no hypothesis" in result.stderr
    assert "stray has no reference" in result.stderr


def test_a_nested_corpus_pairs_with_the_names_that_run_gives(save):
    for day, end in ("day1", 10), ("day2", 5):
        save(f"corpus/audio/{day}/a.rttm", ("a", 0, 10, "A"))
        save(f"found/{day}_a.rttm", (f"{day}_a", 0, end, "S1"))
    assert ders("corpus", "found") == {"audio/day1/a": 0, "audio/day2/a": 50}


def test_a_file_of_several_recordings_pairs_by_id(save):
    save("all.rttm", ("one", 0, 10, "A"), ("two", 0, 20, "A"), ("my_call", 0, 10, "A"))
    save("hyp/one.rttm", ("waveform", 0, 10, "x"))
    save("hyp/system-2.rttm", ("two", 0, 10, "x"))
    save("hyp/My call.rttm")
    assert ders("all.rttm", "hyp") == {"one": 0, "two": 50, "my_call": 100}
    assert ders("hyp/system-2.rttm", "all.rttm") == {"system-2": 100}


def test_one_reference_is_not_scored_against_a_folders_other_recording(save):
    save("one.rttm", ("one", 0, 10, "A"))
    save("hyp/two.rttm", ("two", 0, 10, "A"))
    assert ders("one.rttm", "hyp") == {"one": 100}


def test_an_empty_hypothesis_warns(save):
    save("a.rttm", ("m", 0, 10, "A"))
    save("b.rttm")
    assert "empty hypothesis" in score("a.rttm", "b.rttm").stderr
    with pytest.warns(UserWarning, match="empty hypothesis"):
        assert clustering.score("a.rttm", "b.rttm").der == 100


def test_only_the_uem_is_scored(save, tmp_path):
    save("a.rttm", ("one", 0, 10, "A"), ("two", 0, 10, "A"))
    save("b.rttm", ("one", 0, 5, "x"), ("two", 0, 5, "x"))
    (tmp_path / "parts.uem").write_text("one 1 0 4\n; a comment\none 1 9 10\n")
    assert ders("a.rttm", "b.rttm", "--uem", "parts.uem") == {"one": 20, "two": None}
    assert "two is not in the UEM" in score("a.rttm", "b.rttm", "--uem", "parts.uem").stderr


def test_a_bad_file_is_named_with_its_line(save, tmp_path):
    save("a.rttm", ("m", 0, 10, "A"))
    (tmp_path / "b.rttm").write_text("\nSPEAKER m 1 soon 1 <NA> <NA> A <NA> <NA>")
    result = score("a.rttm", "b.rttm")
    assert result.exit_code == 1
    assert "b.rttm: line 2: 'soon' is not a time" in result.stderr


def test_scoring_waits_for_no_heavy_library(save):
    save("a.rttm", ("m", 0, 10, "A"))
    code = "import sys, clustering.cli.score; clustering.score('a.rttm', 'a.rttm'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "scipy", "openpyxl", "rich"} & set(loaded)


def test_no_file_of_a_folder_is_passed_over_without_a_word(tmp_path):
    (tmp_path / "m.rttm").write_text("SPEAKER m 1 0 2 <NA> <NA> Ann <NA> <NA>\n")
    (tmp_path / "m.csv").write_text("start,end,speaker\n0,1,Bob\n")
    (tmp_path / "m.uem").write_text("m 1 0 1\n")
    warnings = CliRunner().invoke(main, ["score", str(tmp_path), str(tmp_path / "m.rttm")]).stderr
    assert "m.csv is not used" in warnings
    assert "m.uem is not used" in warnings
