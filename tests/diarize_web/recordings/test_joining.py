"""A label file for each track or part."""

import pytest
from django.core.files.base import ContentFile

from diarize_web.recordings.label_files import labels_for, match_labels
from diarize_web.recordings.matching import Described, suggest
from diarize_web.recordings.models import Recording
from diarize_web.recordings.references import add_reference
from diarize_web.refusals import Invalid
from tests.diarize_web.recordings.test_references import rttm
from tests.fixtures.jobs import DUET_RTTM

JOINED = [(1, 50, "Ann"), (102, 150, "Bob")]


@pytest.fixture
def make(project):
    def made(*rows, **fields):
        return project.recordings.create(name="one.wav", duration_ms=200_000, stored_parts=rows, **fields)

    return made


@pytest.fixture
def parts(make):
    return make(["one.wav", 0, 100_000], ["two.wav", 100_000, 200_000])


@pytest.fixture
def tracks(make):
    return make(["one.wav", 0, 200_000], ["two.wav", 0, 200_000], simultaneous=True)


def turns(labels):
    return [(turn.start_ms / 1000, turn.end_ms / 1000, turn.speaker) for turn in labels]


@pytest.mark.parametrize(
    "files",
    [
        {"Two.rttm": [("x", 2, 50, "Bob")], "one.rttm": [("x", 1, 50, "Ann")]},
        {"b.rttm": [("two", 2, 50, "Bob")], "a.rttm": [("one", 1, 50, "Ann")]},
        {"a.rttm": [("x", 1, 50, "Ann")], "b.rttm": [("x", 2, 50, "Bob")]},
        {"all.rttm": [("two", 2, 50, "Bob"), ("one", 1, 50, "Ann"), ("other", 0, 9, "Cy")]},
        {"one.rttm": [("one", 1, 50, "Ann"), ("one", 102, 150, "Bob")]},
        {"one.rttm": [("x", 1, 50, "Ann")], "two.rttm": [("x", 102, 150, "Bob")]},
    ],
    ids=["by name", "by id", "in order", "ids of one file", "the whole", "moved already"],
)
def test_parts_labels_are_put_in_their_places(parts, files):
    labels = labels_for(parts, [rttm(*rows, name=name) for name, rows in files.items()])
    assert (turns(labels), labels.unscored) == (JOINED, ())


def test_a_part_without_labels_is_named_and_not_scored(parts, owner):
    reference = add_reference(owner, parts, rttm(("x", 2, 50, "Bob"), name="two.rttm"), scope="whole")
    assert (turns(reference.diarization), reference.counted_spans) == (JOINED[1:], [(100_000, 200_000)])
    assert reference.notes == ["No labels were given for one.wav."]


def test_each_parts_uem_stays_inside_it(parts, owner):
    uem = ContentFile(b"one 1 90 9999\ntwo 1 5 10\n", "all.uem")
    reference = add_reference(owner, parts, rttm(("x", 1, 150, "Ann")), uem=uem)
    assert reference.scored_spans == [(90_000, 100_000), (105_000, 110_000)]


@pytest.mark.parametrize(("names", "speakers"), [(("Ann", "Bob"), ["Ann", "Bob"]), (("A", "A"), ["one", "two"])])
def test_tracks_sound_together_and_have_different_people(tracks, names, speakers):
    files = [rttm(("x", 1, 150, names[0]), name="one.rttm"), rttm(("x", 2, 50, names[1]), name="two.rttm")]
    labels = labels_for(tracks, files)
    assert turns(labels) == [(1, 150, speakers[0]), (2, 50, speakers[1])]
    assert ("named after their track" in labels.notes[0]) == (names[0] == names[1])


def test_what_cannot_be_placed_is_refused(parts, make):
    def files(*names, end=50):
        return [rttm(("x", 1, end, "Ann"), name=name) for name in names]

    for recording, given, cause in [
        (make(), files("a.rttm", "b.rttm"), "takes only one of"),
        (parts, files("one.rttm", "one.txt"), "Several of the files are for one.wav"),
        (parts, files("one.rttm", "two.rttm", "three.rttm"), "three.rttm is named after none"),
        (parts, files("one.rttm", "two.rttm", end=150), "one.rttm: the labels run to"),
        (make(["one.wav", 0, None], ["two.wav", None, None]), files("one.rttm", "two.rttm"), "was not kept"),
    ]:
        with pytest.raises(Invalid, match=cause):
            labels_for(recording, given)


def test_a_projects_import_finds_parts_too(parts):
    files = [rttm(("x", 2, 50, "Bob"), name="two.rttm"), rttm(("x", 1, 50, "Ann"), name="one.rttm")]
    [(recording, found)], problems = match_labels([parts], files)
    assert (turns(labels_for(recording, found)), problems) == (JOINED, [])


def test_an_upload_of_parts_takes_a_reference_for_each(with_token, owner, duet):
    form = {
        "file": [ContentFile(duet.read_bytes(), name) for name in ("a.wav", "b.wav")],
        "reference": [ContentFile(DUET_RTTM, name) for name in ("b.rttm", "a.rttm")],
    }
    assert with_token(owner).post("/api/v1/recordings", form).status_code == 201
    starts = [turn.start_ms / 1000 for turn in Recording.objects.get().reference.diarization]
    assert starts == [1, 4, 7, 10, 14, 17, 20, 23]


def test_suggestions_go_by_name_then_by_id_and_leave_ties():
    files = [
        Described("a_b.rttm", ["c"]),
        Described("corpus.rttm", ["A_b", "c", "d"]),
        Described("e.rttm", []),
        Described("e.eaf", []),
        Described("all.UEM", ["c", "e"]),
    ]
    found = suggest(["A b.flac", "c.wav", "e.wav", "f.wav"], files, False)
    assert [(one.reference, one.uem) for one in found] == [(0, None), (1, 4), (None, 4), (None, None)]
    assert [one.reference for one in suggest(["x.wav", "y.wav"], files[2:3], True)] == [0, None]
