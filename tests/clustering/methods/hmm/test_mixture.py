import numpy as np
import pytest
from scipy.stats import norm

from clustering.methods.hmm.agglomeration import agglomerate, merges
from clustering.methods.hmm.linking import link
from clustering.methods.hmm.mixture import Cluster, Mixture, merge_test, statistics

# Weights 1/4 and 3/4, means -1 and 2, variances 1 and 4.
TWO = Mixture(np.float32([[1, -1, 2], [3, 6, 24]]))
POINTS = np.array([-2.0, -0.5, 0.3, 1, 4, 5])
DENSITIES = np.array([norm(-1, 1).pdf(POINTS) / 4, norm(2, 2).pdf(POINTS) * 3 / 4])


def voice(who, frames, seed=0):
    """Statistics of a made-up speaker, who has twelve sounds of their own."""
    sounds = np.random.default_rng(who).normal(size=(12, 8))
    rng = np.random.default_rng([who, seed])
    return statistics(rng.normal(sounds[rng.integers(12, size=frames)], 0.5))


def cluster(frames):
    return Cluster.trained(frames, Mixture.fit(frames, 4))


def test_the_likelihood_is_the_weighted_sum_of_densities():
    assert TWO.log_likelihoods(statistics(POINTS[:, None])) == pytest.approx(np.log(DENSITIES.sum(axis=0)), rel=1e-5)


def test_a_round_of_em_weighs_each_frame_by_its_posterior():
    posteriors = DENSITIES / DENSITIES.sum(axis=0)
    expected = np.stack([posteriors.sum(axis=1), posteriors @ POINTS, posteriors @ POINTS**2], axis=1)
    np.testing.assert_allclose(TWO.trained(statistics(POINTS[:, None]), 1).sums, expected, rtol=1e-4)


def test_merging_one_voice_gains_and_merging_two_loses():
    gain, merged = merge_test(cluster(voice(1, 600)), cluster(voice(1, 600, seed=1)))
    assert gain > 0 > merge_test(cluster(voice(1, 600)), cluster(voice(2, 600)))[0]
    assert len(merged.sums) == 8


def test_voices_far_apart_lose_exactly_the_cost_of_choosing_between_them():
    near, far = (statistics(np.random.default_rng(0).normal(mean, 1, (100, 1))) for mean in (-10, 10))
    gain, _ = merge_test(*(Cluster.trained(frames, Mixture.fit(frames, 1)) for frames in (near, far)))
    assert gain == pytest.approx(200 * np.log(1 / 2), rel=1e-3)


ORDER = [1, 2, 3, 1, 3, 2, 1, 2, 3]
MEETING = [voice(who, 500, seed) for seed, who in enumerate(ORDER)]


def test_merging_stops_at_the_peak_of_the_likelihood():
    found, steps = agglomerate(np.vstack(MEETING), merges(np.vstack(MEETING), 9, 3, 100), 100)
    counts, likelihoods = zip(*steps, strict=True)
    assert counts[-2:] == (3, 2)
    assert list(likelihoods[:-1]) == sorted(likelihoods[:-1])
    assert found.retrained_log_likelihood == likelihoods[-2] > likelihoods[-1]
    assert len(set(zip(ORDER, found.path[250::500], strict=True))) == len(found.clusters) == 3


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_known_count_is_merged_down_to(count):
    frames = np.vstack(MEETING)
    assert len(agglomerate(frames, merges(frames, 12, 3, 100), 100, count, count)[0].clusters) == count
    assert len(link(MEETING, count, count)) == count


def test_the_clusters_of_separate_parts_are_linked_by_voice():
    assert sorted(map(sorted, link(MEETING))) == [[0, 3, 6], [1, 5, 7], [2, 4, 8]]
