import numpy as np

from clustering import Diarization, diarize, score
from clustering.methods.gaussian import Moments
from clustering.methods.mgsc import SequentialClusterer
from tests.fixtures.sample import SAMPLE_REFERENCE, sample_audio

LONG_TURNS = Diarization(turn for turn in SAMPLE_REFERENCE if turn.duration_ms > 3000)


def fed(means, frames=200):
    rng = np.random.default_rng(0)
    clusterer = SequentialClusterer(np.eye(3), 20, lambda m, n: 1)
    return clusterer, [clusterer.add(Moments.of(rng.normal(mean, 1, (frames, 3)))) for mean in means]


def test_a_segment_joins_the_nearest_cluster_under_the_threshold_or_opens_one():
    clusterer, decisions = fed([0, 1.5, 0, 0.9, 9])
    assert [decision.cluster for decision in decisions] == [0, 1, 0, 1, 2]
    assert [decision.opened for decision in decisions] == [True, True, False, False, True]
    assert [cluster.moments.count for cluster in clusterer.clusters] == [400, 400, 200]


def test_a_moment_of_sound_opens_no_cluster():
    assert [decision.cluster for decision in fed([0, 9], frames=20)[1]] == [0, 0]


def test_merging_down_joins_the_nearest():
    assert fed([0, 9, 2, 11])[0].merge_down(2) == [0, 1, 0, 1]


def test_a_cluster_that_stays_small_joins_the_nearest_that_grew():
    clusterer = fed([0, 9, 0, 9, 6])[0]
    assert clusterer.without_scraps(300) == [0, 1, 1]
    assert clusterer.without_scraps(500) == [0, 1, 2]


def test_the_threshold_follows_the_length_of_the_segments():
    found = diarize(sample_audio(), "mgsc", SAMPLE_REFERENCE)
    rows = sorted(found.details["explanation"]["segments"][1:], key=lambda row: row["end_ms"] - row["start_ms"])
    assert rows[0]["threshold"] > 1.5 * rows[-1]["threshold"]


def test_the_papers_own_measure_and_a_fixed_threshold_are_reachable():
    found = diarize(sample_audio(), "mgsc", LONG_TURNS, shrinkage=0, threshold=0.8)
    assert {row["threshold"] for row in found.details["explanation"]["segments"][1:]} == {0.8}
    assert score(LONG_TURNS, found).gc == 100
