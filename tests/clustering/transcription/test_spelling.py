import random

import pytest

from clustering.transcription.spelling import respell, split_text, spread
from clustering.transcription.words import Word, join_words

WORDS = [Word(0, 400, "I", None, 0.9), Word(500, 900, "sea", None, 0.2), Word(2000, 2400, "it.", None, 0.8)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I see it.", [(0, 400, 0.9), (500, 900, None), (2000, 2400, 0.8)]),
        ("I, sea it!", [(0, 400, 0.9), (500, 900, 0.2), (2000, 2400, 0.8)]),
        ("I it.", [(0, 400, 0.9), (2000, 2400, 0.8)]),
        ("I can see it.", [(0, 400, 0.9), (500, 700, None), (700, 900, None), (2000, 2400, 0.8)]),
        ("I sea all it.", [(0, 400, 0.9), (500, 900, 0.2), (900, 1300, None), (2000, 2400, 0.8)]),
        ("", []),
    ],
)
def test_times_are_kept(text, expected):
    assert [(word.start_ms, word.end_ms, word.confidence) for word in respell(WORDS, text)] == expected


@pytest.mark.parametrize("text", ["我们用 Python 写，好吗？", "今日は晴れ。OKです", "สวัสดีครับ ยินดี", "x" * 500 + " é"])
def test_spacing_survives(text):
    assert join_words(spread(split_text(text), 0, 5000)) == text


@pytest.mark.parametrize("seed", range(30))
def test_any_text_comes_back_in_the_order_of_its_times(seed):
    chance = random.Random(seed)
    old, new = (" ".join(chance.choices(["a", "b,", "C", "好", "-"], k=chance.randint(1, 9))) for _ in range(2))
    words = respell(spread(split_text(old), 0, chance.choice([0, 3, 3000])), new)
    assert join_words(sorted(words, key=lambda word: word.start_ms)) == new
    assert len({word.start_ms for word in words}) == len(words)
