"""A transcript for each track or part."""

import pytest
from django.core.files.base import ContentFile

from clustering.formats import Cue, write_cues
from tests.fixtures.words import said, whisper_json


@pytest.fixture
def parts(labelled):
    labelled.stored_parts = [["one.wav", 0, 30_000], ["two.wav", 30_000, 60_000]]
    labelled.save()
    return labelled


def captions(text):
    return write_cues([Cue(1000, 3000, text)], "srt").encode()


def add(caller, **files):
    sent = [ContentFile(content, f"{name}.txt") for name, content in files.items()]
    return caller.client.post(f"/api/v1/recordings/{caller.recording.id}/transcript", {"file": sent})


def test_each_parts_captions_are_moved_to_their_place(ann, parts):
    ann.save("Ann 1 3, Ann 31 33")
    added = add(ann, two=captions("and later"), one=captions("first")).json()
    assert [(line["start"], line["text"]) for line in added["lines"]] == [(1, "first"), (31, "and later")]


def test_a_part_without_a_transcript_is_named(ann, parts):
    assert add(ann, two=captions("Later.")).json()["lines"][0]["start"] == 31
    assert parts.transcript.notes == ["No transcript was given for one.wav."]


def test_one_file_can_still_be_for_all_the_parts(ann, parts):
    added = add(ann, one=whisper_json("A 1 3 First.", "A 41 43 Later.")).json()
    assert ([line["start"] for line in added["lines"]], parts.transcript.notes) == ([1, 41], [])


def test_each_file_numbers_its_own_speakers(ann, parts):
    ann.save("Ann 1 9, Bob 3 4, Bob 31 36, Ann 33 34")
    add(ann, one=whisper_json("S1 1 9 One two three."), two=whisper_json("S1 1.1 6 Four five six seven."))
    assert said(ann) == ["Ann: One two three.", "Bob: Four five six seven."]


def test_the_captions_of_tracks_stay_apart(ann, parts):
    parts.stored_parts, parts.simultaneous = [["one.wav", 0, 60_000], ["two.wav", 0, 60_000]], True
    parts.save()
    ann.save("Ann 1 3, Bob 2 6")
    add(ann, one=captions("Shall we begin?"), two=write_cues([Cue(2000, 6000, "Not now.")], "srt").encode())
    assert said(ann) == ["Ann: Shall we begin?", "Bob: Not now."]


def test_two_files_for_a_recording_of_one_are_refused(ann):
    assert "takes only one of" in add(ann, one=captions("First."), two=captions("Later.")).json()["message"]


def test_the_recordings_page_takes_a_file_for_each_part(site, ann, parts):
    assert "Transcript file, or one for each part" in site.open("recording", parts.id).text
    site.send("transcript-add", parts.id, file=[ContentFile(captions(name), f"{name}.srt") for name in ("one", "two")])
    assert [line["start"] for line in ann.get("{}/transcript")["lines"]] == [1, 31]
