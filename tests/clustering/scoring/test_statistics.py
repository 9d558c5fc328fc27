import random

import pytest

from clustering.scoring import Scores, intervals, mean, total


def recording(der, seconds=100):
    return Scores(speech_ms=seconds * 1000, missed_ms=round(der * seconds * 10))


def test_the_mean_weighs_recordings_alike():
    scores = [recording(0, 900), recording(50), Scores()]
    assert (mean(scores)["der"], total(scores).der, mean(scores)["k"]) == (25, 5, None)


def test_recordings_are_resampled_in_pairs():
    levels = [5, 20, 40, 10]
    assert intervals([recording(x + 2) for x in levels], [recording(x) for x in levels])["der"] == pytest.approx(
        (2, 2, 2)
    )


def test_the_interval_is_as_wide_as_theory_says():
    rng = random.Random(0)
    found = intervals([recording(rng.gauss(30, 5)) for _ in range(400)], [recording(20)] * 400)["der"]
    assert found.low < found.value < found.high
    assert found.high - found.low == pytest.approx(2 * 1.96 * 5 / 20, rel=0.1)


def test_one_recording_gives_no_interval():
    assert intervals([recording(1)], [recording(2)])["der"] is None
