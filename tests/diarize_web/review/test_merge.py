"""Combining two reviewers' edits. In `labels`, a name is one letter and times are milliseconds."""

import random
from dataclasses import replace

import pytest

from clustering.timeline import Diarization, Turn
from diarize_web.review.merge import merge
from tests.diarize_web.review.test_changes import labels

REST = " A100-200 B200-300 C300-400"  # so that an edit of one turn is never most of someone's speech


def combined(base, theirs, mine):
    merged, clashes = merge(*(labels(text + REST) for text in (base, theirs, mine)))
    return Diarization(turn for turn in merged if turn.start_ms < 100), len(clashes)


@pytest.mark.parametrize(
    ("base", "theirs", "mine", "merged"),
    [
        ("A0-10 A20-30", "A0-9 A20-30", "A0-10 B20-30", "A0-9 B20-30"),
        ("A0-20", "A0-20 C2-5", "A0-10 B10-20", "A0-10 C2-5 B10-20"),
        ("A0-20", "A0-20 C12-15", "A0-10 B10-20", "A0-10 C12-15 B10-20"),
        ("A0-20", "A0-20 C2-5", "B0-21", "B0-21 C2-5"),
        ("A2-20", "A1-20", "A2-10 B10-20", "A1-10 B10-20"),
        ("A0-20", "B0-20", "B0-21", "B0-21"),
        ("A0-20", "A0-5 A5-20", "A0-10 A10-20", "A0-5 A5-10 A10-20"),
        ("A0-10 A10-20", "A1-10 A10-20", "A0-20", "A1-20"),
    ],
)
def test_edits_of_different_moments_or_speakers_are_both_taken(base, theirs, mine, merged):
    assert combined(base, theirs, mine) == combined(base, mine, theirs) == (labels(merged), 0)


@pytest.mark.parametrize(
    ("base", "theirs", "mine"),
    [
        ("A0-20", "B0-20", "C0-21"),
        ("A0-20", "", "C0-21"),
        ("A0-20", "", "A0-21"),
        ("A0-20", "A0-19", "A0-22"),
        ("A0-20", "A0-20 B12-15", "A0-10 B10-20"),
        ("", "A0-20", "B1-21"),
        ("A0-20 B0-20", "A0-20", "B0-20"),
    ],
)
def test_otherwise_theirs_stands_for_the_whole_edit_and_it_is_listed(base, theirs, mine):
    assert combined(base, theirs, mine) == (labels(theirs), 1)
    assert combined(base, mine, theirs) == (labels(mine), 1)


@pytest.mark.parametrize(
    ("base", "theirs", "mine", "kind"),
    [
        ("A0-20", "A0-22", "A0-19", "moved"),
        ("A0-20", "A0-19", "A0-22", "moved"),
        ("A0-10 A12-20", "A0-10 B10-12 A12-20", "A0-20", "joined"),
        ("A0-20", "B0-20", "", "deleted"),
    ],
)
def test_an_edit_that_is_left_out_is_listed_as_what_it_was(base, theirs, mine, kind):
    _, [clash] = merge(*(labels(text + REST) for text in (base, theirs, mine)))
    assert (clash.kind, clash.before, clash.after) == (kind, labels(base).turns, labels(mine).turns)


BASE = labels("A0-10 B10-20 A20-30 A32-40 B40-50 B60-90")


@pytest.mark.parametrize(
    ("theirs", "mine", "merged"),
    [
        ("X0-10 B10-20 X20-40 B40-50 B60-90", "A0-10 A10-20 A20-30 A32-40 B40-50 B60-90", "X0-10 X10-20 X20-40"),
        ("B0-10 A10-20 B20-30 B32-40 A40-50 A60-90", "A0-10 B10-20 A20-40 B40-50 B60-90", "B0-10 A10-20 B20-40"),
        (
            "A0-10 A10-20 A20-30 A32-40 A40-50 A60-90",
            "X0-10 B10-21 X21-30 X32-40 B40-50 B60-90",
            "X0-10 X10-21 X21-30 X32-40",
        ),
    ],
    ids=["renamed and joined", "names swapped", "merged and renamed"],
)
def test_renames_are_followed_by_whose_speech_it_is(theirs, mine, merged):
    for one, other in [(theirs, mine), (mine, theirs)]:
        result, clashes = merge(BASE, labels(one), labels(other))
        assert (result.turns[:-2], clashes) == (labels(merged).turns, [])


@pytest.mark.parametrize(
    ("theirs", "mine", "listed"),
    [
        ({"A": "X"}, {"A": "Y"}, [0]),
        ({"A": "X"}, {"B": "X"}, [10]),
        ({"A": "X", "B": "Y"}, {"A": "Y", "B": "X"}, [0, 10]),
        ({"A": "X", "B": "Y"}, {"B": "A"}, [10, 40, 60]),
    ],
    ids=["two names for one", "one name for two", "the other way round", "I merged two whom they named"],
)
def test_where_the_names_disagree_theirs_stand_and_my_other_edits_are_kept(theirs, mine, listed):
    edited = labels("A0-10 B10-20 A20-30 A33-40 B40-50 B60-90")
    merged, clashes = merge(BASE, BASE.renamed(theirs), edited.renamed(mine))
    assert merged == edited.renamed(theirs)
    assert [clash.start_ms for clash in clashes] == listed


@pytest.mark.parametrize(
    ("name", "their_turn", "my_turn", "count"), [("S3", 0, 1, 4), ("S3", 1, 1, 3), ("Ann", 0, 1, 3)]
)
def test_two_new_speakers_stay_apart_unless_their_speech_or_a_real_name_is_shared(name, their_turn, my_turn, count):
    def given(index):
        return Diarization(replace(turn, speaker=name) if at == index else turn for at, turn in enumerate(BASE))

    merged, clashes = merge(BASE, given(their_turn), given(my_turn))
    assert (len(merged.speakers), clashes) == (count, [])


def test_a_turn_that_only_one_confirmed_stays_confirmed():
    base, confirmed = (Diarization([Turn(0, 10, "A", confidence)]) for confidence in (0.3, 1))
    renamed = base.renamed({"A": "X"})
    assert [merge(base, *sides)[0].turns[0].confidence for sides in [(renamed, confirmed), (confirmed, renamed)]] == [
        1,
        1,
    ]


def edited(rng, base):
    """After a few of the editor's edits, none of them to REST."""
    turns, rest = list(base.turns[:-3]), base.turns[-3:]
    for _ in range(rng.randint(1, 4)):
        turn = turns.pop(rng.randrange(len(turns)))
        name, inside = rng.choice("ABC"), rng.randint(turn.start_ms, turn.end_ms)
        turns += rng.choice(
            [
                [],
                [replace(turn, speaker=name)],
                [replace(turn, speaker=name, end_ms=turn.end_ms + rng.randint(-2, 2))],
                [replace(turn, start_ms=max(0, turn.start_ms + rng.randint(-2, 2)))],
                [replace(turn, end_ms=inside), Turn(inside, turn.end_ms, name)],
                [turn, Turn(inside, inside + 3, name)],
            ]
        )
        turns = list(Diarization(turns).merged()) or [turn]
    return Diarization([*turns, *rest])


def speaking(diarization, ms):
    return {turn.speaker for turn in diarization if turn.start_ms <= ms < turn.end_ms}


def test_over_random_edits_nothing_is_made_up_and_nothing_is_lost_unlisted():
    rng = random.Random(0)
    for _ in range(400):
        turns = [Turn(start, start + rng.randint(4, 12), rng.choice("ABC")) for start in range(0, 60, 9)]
        base = Diarization([*Diarization(turns).merged(), *labels(REST)])
        theirs, mine = edited(rng, base), edited(rng, base)
        assert merge(base, base, mine) == merge(base, mine, base) == merge(base, mine, mine) == (mine, [])

        merged, clashes = merge(base, theirs, mine)
        for ms in range(100):
            was, their, my, now = (speaking(one, ms) for one in (base, theirs, mine, merged))
            is_listed = any(clash.start_ms <= ms < clash.end_ms for clash in clashes)
            both = their if their == my else was ^ (was ^ their) ^ (was ^ my)
            is_compatible = their == my or (was ^ their).isdisjoint(was ^ my)
            assert (now == both and is_compatible) or (now == their and is_listed)
            assert now or not (their and my)

        their_names, my_names = rng.choice([({"A": "X"}, {"B": "Y"}), ({"A": "B", "B": "A"}, {"C": "Z"})])
        renamed, _ = merge(base, theirs.renamed(their_names), mine.renamed(my_names))
        assert renamed == merged.renamed(their_names | my_names)


def test_any_labels_merge_without_error_and_alone_are_taken_whole():
    rng = random.Random(0)

    def any_labels():
        starts = rng.sample(range(20), rng.randint(0, 8))
        return Diarization(Turn(start, start + rng.randint(1, 6), rng.choice("ABCD")) for start in starts).merged()

    for _ in range(1000):
        base, theirs, mine = any_labels(), any_labels(), any_labels()
        assert merge(base, base, mine) == merge(base, mine, base) == (mine, [])
        assert merge(base, mine, mine) == (mine, [])
        merged, _ = merge(base, theirs, mine)
        assert all(speaking(merged, ms) for ms in range(26) if speaking(theirs, ms) and speaking(mine, ms))
