"""What a project's zip and a download say about who took part."""

import csv
import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from clustering.formats import WRITABLE
from diarize_web.review.blind import ask_blind_pass
from diarize_web.runs.imports import import_run
from diarize_web.runs.models import Run
from diarize_web.transcripts.files import set_transcript
from tests.fixtures.jobs import DUET_RTTM

CAPTIONS = b"WEBVTT\n\n00:01.000 --> 00:02.000\nHello, Zelda.\n"


@pytest.fixture
def interview(upload, owner):
    recording = upload(methods=[], name="Zelda's interview.wav", reference=SimpleUploadedFile("Zelda.rttm", DUET_RTTM))
    recording.originals.update(name="Zelda.wav")
    Run.objects.create(recording=recording, method="hmm", state="failed", error="Zelda.wav cannot be read.")
    set_transcript(owner, recording, SimpleUploadedFile("Zelda.vtt", CAPTIONS))
    return recording


@pytest.fixture
def export(with_token, owner, project):
    def unpacked(**options):
        reply = with_token(owner).get(f"/api/v1/projects/{project.id}/export.zip", options)
        with zipfile.ZipFile(io.BytesIO(reply.getvalue())) as archive:
            return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}

    return unpacked


def test_a_transcript_is_in_the_zip_with_or_without_labels(interview, export, owner):
    assert "<v Unknown>Hello, Zelda." in export()["transcripts/Zelda's_interview.vtt"]
    import_run(owner, interview, "Theirs", SimpleUploadedFile("a.rttm", DUET_RTTM))
    assert "<v Ann>Hello, Zelda." in export()["transcripts/Zelda's_interview.vtt"]


def test_finished_blind_passes_are_in_the_zip_under_one_alias_each(make_labelled, export, owner, caller, make_member):
    ann, bob = (make_member(name, "reviewer") for name in ("ann", "bob"))
    for name, first, second in (("a.wav", ann, bob), ("b.wav", bob, ann)):
        recording = make_labelled(name=name)
        caller(first, recording).save("S1 1 3")
        ask_blind_pass(owner, recording, second)
        caller(second, recording).save("S1 1 2")
        assert caller(second, recording).post("{}/blind-pass/finish").status_code == 200
    files = export()
    [about] = json.loads(files["records/a.json"])["review"]["blind_passes"]
    assert (about["file"], about["agreement"]) == ("blind-passes/bob/a.rttm", pytest.approx(200 / 3))
    assert " 1.000 1.000 " in files[about["file"]]
    records = [json.loads(text) for name, text in export(anonymous=True).items() if name.startswith("records/")]
    aliases = [
        record["review"]["blind_passes"][0]["reviewer"] for record in records if record["review"]["blind_passes"]
    ]
    assert len(set(aliases)) == 2


def test_the_zip_names_what_a_blind_pass_leaves_out(interview, export, owner):
    interview.hidden_from.add(owner)
    assert "Zelda's interview.wav" in export()["LEFT-OUT.txt"]


def test_anonymous_files_name_nobody(interview, export, owner, with_token):
    import_run(owner, interview, "Zelda's pass", SimpleUploadedFile("Zelda.rttm", DUET_RTTM))
    for extension in WRITABLE:
        files = export(anonymous=True, format=extension)
        reply = with_token(owner).get(f"/api/v1/recordings/{interview.id}/labels.{extension}", {"anonymous": True})
        assert reply.status_code == 200
        assert "Zelda" not in f"{files} {reply.content} {reply.headers}"
    row = next(csv.DictReader(io.StringIO(files["scores.csv"])))
    assert f"runs/{row['method']}/{row['recording']}.srt" in files
    assert row["recording"] == str(interview.id)
