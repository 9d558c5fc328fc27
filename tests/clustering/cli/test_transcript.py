import json

import pytest
import soundfile as sf
from click.testing import CliRunner

from clustering import Diarization, Turn, write_labels
from clustering.cli import main
from clustering.transcription.checkpoints import Checkpoint
from tests.fixtures.words import whisper_json

CAPTIONS = """WEBVTT

00:00.000 --> 00:03.000
<v Speaker 1>Shall we
begin?

00:03.000 --> 00:06.000
Good.

00:20.000 --> 00:21.000
[door]
"""


def diarize(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture
def recording(shared, tmp_path):
    sf.write(tmp_path / "visit.flac", *sf.read(shared / "meetings" / "talkers" / "a2.flac", 100_000))
    return tmp_path / "visit.flac"


@pytest.mark.parametrize(("name", "encoding"), [("a.vtt", "utf-8"), ("a.captions", "utf-16")])
def test_captions_get_their_speakers(tmp_path, name, encoding):
    (tmp_path / name).write_text(CAPTIONS, encoding)
    write_labels(
        Diarization([Turn(0, 2000, "Ann"), Turn(2500, 5000, "Ann"), Turn(5000, 9000, "Bob")]), tmp_path / "a.eaf"
    )
    result = diarize("transcript", tmp_path / name, tmp_path / "a.eaf", "--anonymous")
    assert result.stdout.startswith("S1: Shall we begin?\n")
    assert result.stderr == "Line 2 spans S1 and S2.\nThe labels have no speaker for 1 of the 3 lines.\n"
    assert "Give LABELS too" in diarize("transcript", tmp_path / name).stderr


def test_a_transcript_that_names_its_speakers_needs_no_labels(tmp_path):
    (tmp_path / "a.json").write_bytes(whisper_json("Ann 0 4 Shall we begin?", "Bob 3 7 Not now."))
    assert diarize("transcript", tmp_path / "a.json").stdout == "Ann: Shall we begin?\nBob: Not now.\n"


def test_the_servers_choice_of_model_is_the_commands_too(monkeypatch):
    monkeypatch.setenv("DIARIZE_SPEECH_MODEL", "ours/whisper")
    assert "--model ours/whisper" in diarize("models", "--no-fetch").stdout


def test_a_recording_is_diarized_and_transcribed(recording, tiny_whisper, segmentation_file, voice_file):
    result = diarize("transcript", recording, "--model", tiny_whisper, "--format", "seglst")
    parts = json.loads(result.stdout)
    assert {(part["session_id"], part["speaker"]) for part in parts} == {("visit", "S1")}
    assert "in my chest" in " ".join(part["words"] for part in parts)


def test_a_recording_with_its_labels(recording, tiny_whisper, tmp_path):
    write_labels(Diarization([Turn(0, 6000, "Ann")]), tmp_path / "visit.rttm")
    diarize("transcript", recording, tmp_path / "visit.rttm", "--model", tiny_whisper, "--out", tmp_path / "visit.txt")
    assert (tmp_path / "visit.txt").read_text().startswith("Ann: Yeah")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--language", "xx"], 'does not know the language "xx"'),
        (["--out", "a.mp3"], "cannot be written as"),
        (["--out", "nowhere/a.txt"], "no folder nowhere"),
        ([], "diarize models"),
    ],
)
def test_mistakes_are_named_before_the_work_starts(recording, bare_machine, arguments, cause):
    result = diarize("transcript", recording, *arguments)
    assert result.exit_code
    assert cause in result.stderr


def test_the_speech_model_is_carried_to_a_machine_that_is_offline(tiny_whisper, tmp_path, request, monkeypatch):
    monkeypatch.delenv("DIARIZE_SPEECH_MODEL")
    assert (
        "speech: ready"
        in diarize("models", "--no-fetch", "--model", tiny_whisper, "--copy-to", tmp_path / "stick").stdout
    )
    request.getfixturevalue("bare_machine")
    assert "whisper-small is a download of 970 MB" in diarize("models", "--no-fetch").stdout
    assert Checkpoint(tiny_whisper).find() is None
    (tmp_path / "stick").replace(tmp_path / "models")
    assert Checkpoint(tiny_whisper).fetch().parent == tmp_path / "models"
