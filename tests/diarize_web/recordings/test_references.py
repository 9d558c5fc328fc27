import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from clustering.formats import ENCODINGS, format_labels
from clustering.timeline import Diarization, Turn
from diarize_web.recordings import references
from diarize_web.recordings.label_files import labels_for, match_labels
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Forbidden, Invalid


@pytest.fixture
def make(project):
    return lambda name: Recording.objects.create(project=project, name=name, duration_ms=600_000, fingerprint=name)


@pytest.fixture
def recording(make):
    return make("Week 1.wav")


def rttm(*turns, name="labels.rttm"):
    lines = (
        f"SPEAKER {file_id} 1 {start} {end - start} <NA> <NA> {who} <NA> <NA>\n" for file_id, start, end, who in turns
    )
    return ContentFile("".join(lines).encode(), name)


def test_the_newest_counts_and_a_refused_one_changes_nothing(owner, viewer, recording):
    references.add_reference(owner, recording, rttm(("any", 0, 599, "Ann")))
    references.add_reference(owner, recording, rttm(("any", 0, 599, "Bob")))
    for file, cause in [
        (rttm(("any", 0, 1800, "Cy")), r"labels\.rttm: the labels run to 30 min.*only 10 min"),
        (ContentFile(b"SPEAKER a 1 0 1 <NA> <NA> A\nSPEAKER a 1 x 1 <NA> <NA> A\n", "a.rttm"), "line 2"),
        (ContentFile(b"", "a.rttm"), "a.rttm"),
        (ContentFile(b"1\n00:00:01,000 --> 00:00:02,000\nhello there\n", "a.srt"), "who speaks"),
    ]:
        with pytest.raises(Invalid, match=cause):
            references.add_reference(owner, recording, file)
    with pytest.raises(Forbidden):
        references.add_reference(viewer, recording, rttm(("any", 0, 599, "Cy")))
    assert recording.reference.diarization.speakers == ["Bob"]
    references.remove_reference(owner, recording)
    assert recording.reference is None


def test_a_partial_reference_is_scored_on_its_part_unless_told_otherwise(owner, recording):
    assert references.add_reference(owner, recording, rttm(("a", 2, 595, "Ann"))).scored_spans is None
    assert references.add_reference(owner, recording, rttm(("a", 2, 120, "Ann"))).scored_spans == [(0, 120_000)]
    assert references.rescope_reference(owner, recording, "whole").scored_spans is None
    assert references.rescope_reference(owner, recording, "labelled").scored_spans == [(2000, 120_000)]


def test_a_uem_gives_the_scored_regions(owner, recording):
    uem = ContentFile(b"other 1 0 5\nWeek_1 1 10 20\nWeek_1 1 30 40\n", "all.uem")
    reference = references.add_reference(owner, recording, rttm(("a", 2, 120, "Ann")), uem=uem)
    assert reference.scored_spans == [(10_000, 20_000), (30_000, 40_000)]


def test_a_uem_outlasts_other_scopes_and_other_labels(owner, recording):
    references.add_reference(owner, recording, rttm(("a", 2, 120, "Ann")), uem=ContentFile(b"a 1 10 20\n", "a.uem"))
    assert references.rescope_reference(owner, recording, "whole").scored_spans is None
    assert references.rescope_reference(owner, recording, "uem").scored_spans == [(10_000, 20_000)]
    replaced = references.add_reference(owner, recording, rttm(("a", 0, 500, "Bob")))
    corrected = references.set_reference(owner, recording, replaced.diarization, "Revision 1")
    assert [(one.scope, one.scored_spans) for one in (replaced, corrected)] == [("uem", [(10_000, 20_000)])] * 2


def test_regions_not_to_be_scored_stay_with_the_reference(owner, recording):
    noscore = b"SPEAKER a 1 0 599 <NA> <NA> Ann <NA> <NA>\nNOSCORE a 1 10 20 <NA> <NA> <NA> <NA> <NA>\n"
    references.add_reference(owner, recording, ContentFile(noscore, "a.rttm"))
    references.rescope_reference(owner, recording, "whole")
    assert recording.reference.diarization.unscored == ((10_000, 30_000),)
    assert recording.reference.counted_spans == [(0, 10_000), (30_000, 600_000)]


def test_another_code_page_can_be_chosen_later(owner, recording):
    file = ContentFile("start,end,speaker\n0,599,Иван\n".encode("cp1251"), "a.csv")
    assert "1252" in references.add_reference(owner, recording, file).notes[0]
    cyrillic = next(name for name in ENCODINGS if "1251" in name)
    assert references.choose_encoding(owner, recording, cyrillic).diarization.speakers == ["Иван"]
    assert recording.reference.encoding == cyrillic


def test_of_several_file_ids_a_recording_takes_its_own(owner, recording, make):
    file = rttm(("Week_1", 0, 5, "Ann"), ("Week_2", 0, 9000, "Bob"))
    assert references.add_reference(owner, recording, file).diarization.speakers == ["Ann"]
    with pytest.raises(Invalid, match="2 recordings"):
        references.add_reference(owner, make("Week 3.wav"), file)


def test_other_tiers_can_be_chosen_later(owner, recording):
    turns = Diarization([Turn(0, 1000, "Ann"), Turn(1000, 2000, "door")])
    file = ContentFile(format_labels(turns, "textgrid"), "a.TextGrid")
    assert references.add_reference(owner, recording, file, ["door"]).diarization.speakers == ["door"]
    reference = references.choose_tiers(owner, recording, ["Ann"])
    assert reference.diarization.speakers == ["Ann"]
    assert [(tier["name"], tier["taken"]) for tier in reference.tiers] == [("Ann", True), ("door", False)]
    references.remove_reference(owner, recording)
    assert not default_storage.exists(str(reference.source))


@pytest.mark.parametrize(
    ("choice", "scored"),
    [
        ({}, [(0, 2000)]),
        ({"scope": "whole"}, None),
        ({"scope": "labelled"}, [(1000, 2000)]),
        ({"uem": ContentFile(b"a 1 0.7 30\n", "a.uem")}, [(700, 30_000)]),
    ],
)
def test_other_tiers_keep_the_choice_of_what_is_scored(owner, recording, choice, scored):
    turns = Diarization([Turn(500, 1000, "Ann"), Turn(1000, 2000, "Bob")])
    file = ContentFile(format_labels(turns, "textgrid"), "a.TextGrid")
    references.add_reference(owner, recording, file, ["Ann"], **choice)
    assert references.choose_tiers(owner, recording, ["Bob"]).scored_spans == scored


def test_files_find_their_recordings_by_name_or_by_id(make):
    names = ["A b.flac", "c.wav", "d.wav", "e.wav", "day1/ZOOM1.WAV", "day2/ZOOM1.WAV"]
    files = [
        rttm(("c", 0, 1, "by_name"), name="a_b.rttm"),
        rttm(("c", 0, 1, "by_id"), name="output.rttm"),
        rttm(("d", 0, 1, "first"), ("e", 0, 1, "second"), ("f", 0, 1, "unused"), name="all.rttm"),
        rttm(("x", 0, 1, "which"), name="ZOOM1.rttm"),
        rttm(("x", 0, 1, "nobody"), name="stray.rttm"),
        ContentFile(b"SPEAKER c 1 x", "broken.rttm"),
    ]
    pairs, problems = match_labels([make(name) for name in names], files)
    assert {recording.name: labels_for(recording, file).speakers for recording, file in pairs} == {
        "A b.flac": ["by_name"],
        "c.wav": ["by_id"],
        "d.wav": ["first"],
        "e.wav": ["second"],
    }
    assert [problem.split()[0] for problem in problems] == ["ZOOM1.rttm", "stray.rttm", "broken.rttm:"]
