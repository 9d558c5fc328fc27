import pytest

from clustering.formats import Cue, write_cues
from clustering.transcription.writing import TRANSCRIPT_FORMATS
from tests.fixtures.words import add_file, said, whisper_json

CUES = [Cue(1000, 3000, "Hello."), Cue(4000, 8000, "<img src=x> Hi. Well."), Cue(10_000, 12_000, "Bye.")]
CAPTIONS = write_cues(CUES, "vtt").encode()


def test_the_names_follow_the_current_labels(ann):
    added = add_file(ann, CAPTIONS, "words.vtt")
    assert added.status_code == 201
    assert [(line["speaker"], line["others"]) for line in added.json()["lines"]] == [
        ("S1", []),
        ("S2", ["S1"]),
        (None, []),
    ]
    ann.save("Ann 1 3, Bob 4 12")
    assert ann.send("get", "{}/transcript.txt").content == b"Ann: Hello.\nBob: <img src=x> Hi. Well.\nBob: Bye.\n"
    assert ann.send("get", "{}/transcript.txt", anonymous=True).content.startswith(b"S1: Hello.")
    assert ann.send("get", "{}/transcript.html").status_code == 404


def test_every_format_is_served_under_its_own_name(ann):
    add_file(ann, CAPTIONS)
    for name, known in TRANSCRIPT_FORMATS.items():
        reply = ann.send("get", f"{{}}/transcript.{name}")
        assert reply["Content-Disposition"].endswith(f'meeting transcript.{known.extension}"')
        assert b"meeting" not in ann.send("get", f"{{}}/transcript.{name}", anonymous=True).content


def test_it_is_shown_but_not_exported_before_the_labels_are_settled(ann, labelled):
    labelled.runs.create(method="fused")
    assert add_file(ann, CAPTIONS).json()["settled"] is False
    assert ann.send("get", "{}/transcript.txt").status_code == 409


def test_a_bad_file_leaves_the_transcript_as_it_was(ann):
    add_file(ann, CAPTIONS)
    refused = add_file(ann, b"1\n00:00:01,000 --> 01:00:00,000\nHello.")
    assert refused.status_code == 422
    assert "only 1 min 0 s long" in refused.json()["message"]
    assert len(said(ann)) == 3


def test_who_may_read_and_change_it(ann, caller, viewer, stranger):
    add_file(ann, CAPTIONS)
    for user, reading, changing in (viewer, 200, 403), (stranger, 404, 404):
        assert caller(user).send("get", "{}/transcript.txt").status_code == reading
        assert add_file(caller(user), CAPTIONS).status_code == changing
        assert caller(user).send("delete", "{}/transcript").status_code == changing
    assert ann.send("delete", "{}/transcript").status_code == 204
    assert ann.send("get", "{}/transcript").status_code == 404


@pytest.mark.parametrize(("query", "status"), [("", 404), ("?keep_transcript=true", 200)])
def test_the_words_go_with_the_audio_unless_they_are_kept(ann, caller, owner, query, status):
    add_file(ann, CAPTIONS)
    assert caller(owner).send("delete", "{}/audio" + query).status_code == 204
    assert ann.send("get", "{}/transcript").status_code == status
    assert add_file(ann, CAPTIONS).status_code == ann.post("{}/transcription").status_code == 409


def test_its_names_are_offered_for_speakers_who_have_none(ann):
    add_file(ann, whisper_json("Zoë 1 3 Hello there.", "SPEAKER_01 4 6 Hi.", "Zoë 7 9 Bye."))
    assert ann.get("{}/transcript/names") == {"head": None, "names": {"S1": "Zoë"}}
    assert ann.post("{}/transcript/names", base=None).status_code == 201
    assert said(ann) == ["Zoë: Hello there.", "S2: Hi.", "Zoë: Bye."]
    assert ann.get("{}/transcript/names")["names"] == {}
    assert ann.post("{}/transcript/names", base=None).status_code == 409
