from itertools import combinations

import numpy as np
import pytest

from clustering import Diarization, Turn, diarize
from clustering.audio.sound import Audio
from clustering.errors import NotApplicable
from clustering.methods.edsc import energy_differential, find_thresholds, tightest_groups
from clustering.timeline import RATE
from tests.fixtures.sample import SAMPLE_REFERENCE, sample_audio, sample_between


def test_de_is_the_log_ratio_of_first_order_energies():
    assert energy_differential(np.array([1.0, 2.0]), np.array([4.0, 5.0])) == pytest.approx(np.log(9 / 3))


def test_one_loud_second_does_not_move_a_segment():
    left, right = np.ones(312), np.full(312, 2.0)
    left[:60] = 100
    assert energy_differential(left, right) == pytest.approx(np.log(2))


@pytest.mark.parametrize("seed", range(5))
def test_the_tightest_groups_are_the_best_of_all_splits(seed):
    rng = np.random.default_rng(seed)
    values, weights = np.sort(rng.normal(size=9)), rng.uniform(0.1, 1, 9)

    def scatter(cuts):
        groups = zip(np.split(values, cuts), np.split(weights, cuts), strict=True)
        return sum(w @ (v - np.average(v, weights=w)) ** 2 for v, w in groups)

    assert tightest_groups(values, weights, 4) == [0, *min(combinations(range(1, 9), 3), key=scatter)]


@pytest.mark.parametrize(
    ("seats", "speakers"), [([0.3], None), ([-1.6, 1], None), ([-1, 0.25, 1.5], None), ([-1.5, -0.6, 0, 0.6, 1.5], 5)]
)
def test_thresholds_fall_between_the_seats_wherever_they_are(seats, speakers):
    de = np.repeat(seats, 20) + np.random.default_rng(0).normal(0, 0.08, 20 * len(seats))
    thresholds = find_thresholds(de, np.ones(len(de)), speakers)
    assert np.searchsorted(thresholds, de).tolist() == np.repeat(range(len(seats)), 20).tolist()


def test_right_is_positive_and_given_thresholds_are_obeyed():
    segments = Diarization(turn for turn in SAMPLE_REFERENCE if turn.duration_ms > 3000)
    found = diarize(sample_audio(), "edsc", segments, threshold_min=0.5, threshold_max=9)
    explanation = found.details["explanation"]
    de = {turn.speaker: row["de"] for turn, row in zip(segments, explanation["segments"], strict=True)}
    assert de["Cori"] < -0.5 < de["Linda"] < 0.5 < de["John"]
    assert explanation["thresholds"] == [0.5, 9]
    assert [turn.speaker for turn in found] == ["S2" if turn.speaker == "John" else "S1" for turn in segments]


def test_a_segment_is_measured_where_no_other_overlaps_it():
    cori_then_john, john = Turn(5500, 14_000, "?"), Turn(7400, 14_000, "?")
    rows = diarize(sample_audio(), "edsc", Diarization([cori_then_john, john])).details["explanation"]["segments"]
    assert rows[0]["de"] < 0 < rows[1]["de"]


@pytest.mark.parametrize("gains", [[1], [1, 1], [1, -1], [1, 0]])
def test_one_source_is_refused_with_the_reason(gains):
    audio = Audio.from_array(sample_between(0, 15)[:, :1] * gains, RATE)
    with pytest.raises(NotApplicable, match=r"EDSC compares two microphones.*channel"):
        diarize(audio, "edsc")
