import io
import json
import zipfile

import pytest
import soundfile
from django.core.files.uploadedfile import SimpleUploadedFile

from diarize_web.transcripts.clips import AT_ONCE
from diarize_web.transcripts.files import set_transcript
from tests.fixtures.jobs import DUET_RTTM


@pytest.fixture
def get(upload, owner, with_token, run_jobs):
    recording = upload(name="Zelda.wav", reference=SimpleUploadedFile("duet.rttm", DUET_RTTM))
    run_jobs()
    set_transcript(owner, recording, SimpleUploadedFile("a.vtt", b"WEBVTT\n\n00:01.000 --> 00:02.000\nHi, Zelda.\n"))
    client = with_token(owner)
    return lambda **query: client.get(f"/api/v1/recordings/{recording.id}/clips.zip", {"of": "reference", **query})


def test_the_zip_has_each_speakers_clips_and_their_words(get):
    archive = zipfile.ZipFile(io.BytesIO(get().getvalue()))
    rows = [json.loads(line) for line in archive.read("manifest.jsonl").splitlines()]
    assert [(row["speaker"], row["text"]) for row in rows] == [
        ("Ann", "Hi, Zelda."),
        ("Bob", ""),
        ("Ann", ""),
        ("Bob", ""),
    ]
    assert [soundfile.info(io.BytesIO(archive.read(row["audio_filepath"]))).duration for row in rows] == [2] * 4


def test_without_names_nothing_in_it_has_one(get):
    archive = zipfile.ZipFile(io.BytesIO(get(anonymous=True).getvalue()))
    text = archive.read("manifest.jsonl").decode() + "".join(archive.namelist())
    assert ("S1/" in text, "Zelda" in text, "Ann" in text) == (True, False, False)


def test_refusals_come_first_and_only_a_few_are_cut_at_once(get):
    assert get(min_duration=-1).status_code == get(separate=True, keep_overlap=True).status_code == 422
    under_way = [get() for _ in range(AT_ONCE)]
    assert get().status_code == 429
    for reply in under_way:
        reply.getvalue()
    assert get().getvalue().startswith(b"PK")
