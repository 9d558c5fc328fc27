from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering.timeline import Diarization, Turn
from diarize_web.review.changes import changes, describe, renames

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
turns = st.builds(
    lambda start, length, speaker: Turn(start, start + length, speaker),
    st.integers(0, 20),
    st.integers(1, 4),
    st.sampled_from("ABCD"),
)
any_labels = st.lists(turns, max_size=8, unique=True).map(Diarization)


def labels(text):
    """ "A0-2 B2-4" is A from 0 to 2 ms, then B. A name is one letter."""
    return Diarization(Turn(*map(int, word[1:].split("-")), word[0]) for word in text.split())


BASE = labels("A0-10 B10-20 A20-30 A32-40 B40-50")


@pytest.mark.parametrize(
    ("after", "kinds"),
    [
        ("A0-10 B10-20 A20-30 A32-40 B40-50", []),
        ("B0-10 B10-20 A20-30 A32-40 B40-50", ["reassigned"]),
        ("A0-12 B12-20 A20-30 A32-40 B40-50", ["moved", "moved"]),
        ("A0-4 A4-10 B10-20 A20-30 A32-40 B40-50", ["split"]),
        ("A0-10 B10-20 A20-40 B40-50", ["joined"]),
        ("A0-10 B10-20 A20-25 A25-40 B40-50", ["redrawn"]),
        ("A0-10 B2-3 B10-20 A20-30 A32-40", ["added", "deleted"]),
    ],
)
def test_each_edit_is_called_by_its_name(after, kinds):
    assert [change.kind for change in changes(BASE, labels(after))] == kinds


def test_a_rename_is_found_among_other_edits():
    assert renames(BASE, labels("X0-10 B10-20 X20-30 X33-40 B40-50")) == {"A": "X"}
    assert renames(BASE, labels("A0-10 A10-20 A20-30 A32-40 A40-50")) == {"B": "A"}
    assert renames(BASE, labels("A0-10 A20-30 A32-40")) == {}
    assert renames(BASE, labels("X0-10 B10-20 X20-40 B40-50")) == {"A": "X"}
    assert renames(BASE, labels("B0-10 A10-20 B20-30 B32-40 A40-50")) == {"A": "B", "B": "A"}
    assert renames(BASE, labels("B0-10 B10-20 B20-30 A32-40 B40-50")) == {}
    assert renames(labels("A0-10 B2-5"), labels("X0-10 Y2-4")) == {"A": "X", "B": "Y"}


def test_changes_read_as_a_sentence():
    assert describe({"S1": "Ann"}, {"split": 1, "reassigned": 3}) == "Renamed S1 to Ann; 3 turns reassigned, 1 split"
    assert describe({}, {"added": 1}) == "1 turn added"
    assert describe({}, {}) == "No turn changed"


@quick
@given(any_labels, any_labels)
def test_the_changes_turn_one_into_the_other(before, after):
    result = Counter(before)
    for change in changes(before, after):
        result.subtract(change.before)
        result.update(change.after)
    assert result == Counter(after)
