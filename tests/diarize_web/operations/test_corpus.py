"""`diarize-web import`."""

import io
import os
import shutil
import time

import pytest
from django.core.management import CommandError, call_command

from clustering.formats import MAX_BYTES
from diarize_web.recordings.models import Recording
from diarize_web.teams.models import Project
from tests.fixtures.jobs import DUET_RTTM

pytestmark = pytest.mark.django_db(transaction=True)  # the command migrates


def run_import(folder, *arguments):
    output = io.StringIO()
    call_command("import", folder, *arguments, stdout=output, stderr=output)
    return output.getvalue()


def speakers_by_name():
    return {one.name: one.reference and one.reference.diarization.speakers for one in Recording.objects.all()}


@pytest.fixture
def corpus(tmp_path, duet):
    for day in "day1", "day2":
        (tmp_path / "corpus" / day).mkdir(parents=True)
        shutil.copy(duet, tmp_path / "corpus" / day / "ZOOM0001.WAV")
    return tmp_path / "corpus"


def test_namesakes_stay_apart_and_a_second_run_adds_only_what_is_new(corpus, project, owner):
    (corpus / "day1/ZOOM0001.rttm").write_bytes(DUET_RTTM)
    (corpus / "day1/ZOOM0001.txt").write_text("Good morning, everybody.")
    (corpus / "day1/._ZOOM0001.WAV").write_bytes(b"\0\5\x16\7")
    (corpus / "README.md").write_text("About the corpus")
    output = run_import(corpus, "--project=Interviews", "--methods=edsc")
    assert "README.md: skipped" in output and "._" not in output
    assert speakers_by_name() == {"day1/ZOOM0001.WAV": ["Ann", "Bob"], "day2/ZOOM0001.WAV": None}
    assert {(one.project, one.uploaded_by, one.runs.get().method) for one in Recording.objects.all()} == {
        (project, owner, "edsc")
    }
    assert (corpus / "day1/ZOOM0001.WAV").exists()

    (corpus / "day2/zoom0001.csv").write_text("start,end,speaker\n1,3,Cy\n")
    (corpus / "day1/ZOOM0001.rttm").write_bytes(DUET_RTTM.replace(b"Bob", b"Rob"))
    os.utime(corpus / "day1/ZOOM0001.rttm", (0, time.time() + 1))
    assert "2 already there" in run_import(corpus, "--project=Interviews")
    assert speakers_by_name() == {"day1/ZOOM0001.WAV": ["Ann", "Rob"], "day2/ZOOM0001.WAV": ["Cy"]}
    assert "labelled" not in run_import(corpus.parent, "--project=Interviews")
    assert Recording.objects.count() == 2


def test_one_file_may_label_many_and_a_bad_file_stops_nothing_else(corpus, administrator, stranger):
    both = DUET_RTTM.replace(b"duet", b"day1/ZOOM0001") + b"SPEAKER day2/ZOOM0001 1 0 2 <NA> <NA> Cy <NA> <NA>\n"
    (corpus / "all.rttm").write_bytes(both)
    (corpus / "broken.wav").write_text("not sound")
    with pytest.raises(CommandError, match="1 failed, 2 added"):
        run_import(corpus, "--project=New")
    assert speakers_by_name() == {"day1/ZOOM0001.WAV": ["Ann", "Bob"], "day2/ZOOM0001.WAV": ["Cy"]}
    assert Project.objects.get(name="New").memberships.get().user == administrator


def test_captions_do_not_stand_in_for_a_damaged_label_file(corpus, administrator):
    captions = "WEBVTT\n\n00:01.000 --> 00:03.000\nDee: hello\n"
    (corpus / "day1/ZOOM0001.csv").write_text("start,end,speaker\n1,3,Cy\n4,soon,Cy\n")
    (corpus / "day1/ZOOM0001.vtt").write_text(captions)
    (corpus / "day2/ZOOM0001.tsv").write_text("start\tend\ttext\n1000\t3000\thello\n")
    (corpus / "day2/ZOOM0001.transcript.vtt").write_text(captions)
    with pytest.raises(CommandError, match="1 failed"):
        run_import(corpus, "--project=New")
    assert speakers_by_name() == {"day1/ZOOM0001.WAV": None, "day2/ZOOM0001.WAV": ["Dee"]}


def test_one_table_and_one_uem_may_serve_a_corpus_and_a_later_uem_counts(corpus, administrator):
    def regions():
        return [one.reference.scored_spans for one in Recording.objects.order_by("name")]

    (corpus / "labels.csv").write_text("file,start,end,speaker\nday1/ZOOM0001,1,9,Cy\nday2/ZOOM0001,1,9,Dee\n")
    (corpus / "all.uem").write_text("day1/ZOOM0001 1 0 5\nday2/ZOOM0001 1 0 6\n")
    run_import(corpus, "--project=New")
    assert regions() == [[(0, 5000)], [(0, 6000)]]
    (corpus / "day2/ZOOM0001.uem").write_text("whatever 1 2 7\n")
    os.utime(corpus / "day2/ZOOM0001.uem", (0, time.time() + 1))
    assert "1 limited" in run_import(corpus, "--project=New")
    assert regions() == [[(0, 5000)], [(2000, 7000)]]


def test_a_label_file_past_the_limit_stops_nothing_else(corpus, administrator):
    with (corpus / "day1/ZOOM0001.json").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(CommandError, match="2 added, 1 failed"):
        run_import(corpus, "--project=New")


def test_it_does_not_guess_whose_corpus_it_is(corpus, owner, stranger):
    with pytest.raises(CommandError, match="--user"):
        run_import(corpus, "--project=New")
    run_import(corpus / "day1", "--project=Interviews", "--user=stranger")
    assert not Recording.objects.visible_to(owner).exists()
    with pytest.raises(CommandError, match="Several projects"):
        run_import(corpus, "--project=Interviews")


def test_captions_beside_a_recording_become_its_transcript(corpus, administrator):
    (corpus / "day2/ZOOM0001.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:03.000\nhello there\n")
    for _ in range(2):
        run_import(corpus, "--project=New")
    transcript = Recording.objects.get(name="day2/ZOOM0001.WAV").transcript
    assert (transcript.word_count, transcript.version) == (2, 1)
