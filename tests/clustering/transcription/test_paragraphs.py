import random
from collections import Counter

import pytest

from clustering.timeline import Diarization, Turn
from clustering.transcription.paragraphs import arrange
from clustering.transcription.words import Word
from tests.fixtures.words import heard, labels

LONG = "we should go over the whole plan once more today."
OVERLAP = [f"A 0 10 {LONG}", "B 3 6 Not again, please."]


def read(turns, now=None):
    transcript, then = heard(*turns)
    paragraphs = arrange(transcript.words, then if now is None else labels(now), then)
    return [f"{'(' * one.is_aside}{one.speaker}: {one.text}" for one in paragraphs]


@pytest.mark.parametrize(
    ("now", "first", "second"),
    [
        ("A 0 10, B 3 6", "A", "B"),
        ("Ann 0 10, Bob 3 6", "Ann", "Bob"),
        ("B 0 10, A 3 6", "B", "A"),
        ("A 0 10, C 3 6", "A", "C"),
        ("C 0 10, B 3 6", "C", "B"),
        ("A 0 10, C 3.1 6.2", "A", "C"),
        ("A 0 4, A 4.1 4.5, A 4.6 10, B 3 6", "A", "B"),
        ("X 0.3 9.5, Y 2.8 5.5", "X", "Y"),
    ],
)
def test_words_follow_the_labels_and_stay_apart(now, first, second):
    assert read(OVERLAP, now) == [f"{first}: {LONG}", f"{second}: Not again, please."]


def test_merged_speakers_words_are_not_shuffled():
    assert read(OVERLAP, "A 0 10, A 3 6") == [f"A: {LONG} Not again, please."]


def test_part_of_a_turn_is_reassigned_under_a_turn_without_words():
    assert read(["A 0 8 aa bb cc dd", "B 1 8"], "A 0 4, C 4 8, B 1 8") == ["A: aa bb", "C: cc dd"]


def test_turns_with_the_same_times_keep_their_own_words():
    turns = ["A 0 2 One.", "B 3 5 Two.", "A 6 8 Good night.", "B 6 8 See you."]
    assert read(turns, "Y 0 2, X 3 5, Y 6 8, X 6 8")[2:] == ["Y: Good night.", "X: See you."]


def test_words_outlive_their_turn():
    assert read(["A 0 2 One.", "B 2 4 Two.", "A 4 6 Three."], "A 0 2, B 2 4")[-1] == "A: Three."
    assert read(["A 0 2 One."], "") == ["None: One."]


def test_a_word_just_outside_its_turn_is_still_its_speakers():
    words = [Word(1800, 2000, "mine", "A"), Word(2020, 2140, "too", "A"), Word(2100, 2500, "Yes", "B")]
    assert [one.text for one in arrange(words, labels("A 0 2.1, B 2 4"), labels("A 0 2, B 2 4"))] == ["mine too", "Yes"]


def test_an_interruption_waits_for_the_sentence_and_an_aside_for_the_paragraph():
    turns = ["A 0 4 This is the first point.", "A 4 8 This is the second.", "A 8 12 And the third."]
    assert read([*turns, "B 1 1.5 Mm-hm.", "C 6 9 Wait, I do not agree."]) == [
        "A: This is the first point. This is the second.",
        "(B: Mm-hm.",
        "C: Wait, I do not agree.",
        "A: And the third.",
    ]


def test_a_quick_answer_is_a_turn():
    assert read(["A 0 2 Any pain?", "B 2.1 2.5 No.", "A 2.6 4 Any fever?"]) == [
        "A: Any pain?",
        "B: No.",
        "A: Any fever?",
    ]


def test_a_monologue_is_cut_between_sentences():
    paragraphs = read([f"A {start} {start + 10} Here is Dr. Lee now." for start in range(0, 200, 10)])
    assert len(paragraphs) == 4
    assert all(paragraph.endswith("now.") for paragraph in paragraphs)


@pytest.mark.parametrize("seed", range(20))
def test_no_word_is_lost_and_renaming_moves_none(seed):
    chance = random.Random(seed)

    def some_turns():
        starts = [(chance.randrange(60_000), chance.choice("ABCD")) for _ in range(30)]
        return Diarization(Turn(start, start + chance.randrange(200, 8000), name) for start, name in starts).merged()

    then = some_turns()
    words = [
        Word(ms, ms + 250, f"{one.speaker}{ms}", one.speaker)
        for one in then
        for ms in range(one.start_ms, one.end_ms, 300)
    ]
    words.sort(key=lambda word: word.start_ms)
    names = dict(zip("ABCD", chance.sample("ABCDEF", 4), strict=True))
    for paragraph in arrange(words, then.renamed(names), then):
        assert {names[word.speaker] for word in paragraph.words} == {paragraph.speaker}
    paragraphs = arrange(words, some_turns(), then)
    assert Counter(word.text for one in paragraphs for word in one.words) == Counter(word.text for word in words)
    assert [one.start_ms for one in paragraphs] == sorted(one.start_ms for one in paragraphs)
