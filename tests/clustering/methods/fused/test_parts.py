import numpy as np
import pytest
from scipy import sparse

from clustering.features.spatial import BINS
from clustering.methods.fused.cluster.likeness import Likeness
from clustering.methods.fused.cluster.merging import Merge, after
from clustering.methods.fused.decide import decision
from clustering.methods.fused.decide.evidence import Evidence
from clustering.methods.fused.describe.cues import CUES, Cues, unit
from clustering.methods.fused.locate import shares


def random_cues(count):
    rng = np.random.default_rng(0)
    vectors = {name: unit(rng.random((count, 5))) for name in CUES}
    vectors["voice"][::3] = 0
    vectors["track"] = sparse.csr_array(vectors["track"])
    seconds = rng.uniform(0.5, 2, count).astype(np.float32)
    return Cues(vectors, seconds, np.ones(count), rng.random((count, 5), dtype=np.float32))


def test_leaving_a_piece_out_of_its_group_equals_grouping_without_it():
    likeness, labels = Likeness(random_cues(9)), np.array([0, 0, 0, 0, 0, 1, 1, 1, 1])
    by_arithmetic = likeness.describe_pairs(*likeness.piece_pairs(labels))[2 * 1 + 0]
    labels[1] = 2
    groups, products = likeness.grouped(labels)
    piece, rest = np.array([2]), np.array([0])
    for first, second in ((piece, rest), (rest, piece)):
        direct = likeness.describe_pairs(groups[first], groups[second], products[first, second])[0]
        np.testing.assert_allclose(by_arithmetic, direct, atol=2e-3)


def test_merges_carry_earlier_ones_along():
    assert after(np.array([0, 1, 2, 3, 3]), [Merge(1, 3, 1), Merge(0, 1, 1)]).tolist() == [0, 0, 1, 0, 0]


def test_two_directions_in_one_frame_share_it_by_their_bins():
    points = np.zeros((shares.GROUP, 3, BINS), dtype=np.float32)
    points[:, 2] = np.where(np.arange(BINS) % 4, 1, -1)
    models = np.zeros((3, 3, BINS), dtype=np.float32)
    models[0, 2], models[1, 2], models[2, 0] = 0.9, -0.9, 0.9
    ones = np.ones((shares.GROUP, BINS), dtype=np.float32)
    found = shares._share_out(
        points, ones, ones, models, 1 - (models**2).sum(axis=1), np.arange(3), ones[:1, :3].copy()
    )
    np.testing.assert_allclose(
        found[0, :, : shares.BANDS].sum(axis=1) / (shares.STEP * BINS), [0.75, 0.25, 0], atol=0.01
    )


def test_the_decision_depends_on_neither_the_speakers_order_nor_the_blocks(monkeypatch):
    rng, weights = np.random.default_rng(0), decision._weights()
    own, shared = rng.random((3, 400, len(weights["own"]))), rng.random((400, len(weights["shared"])))
    each, more_than = decision.decide(Evidence(own, shared))
    monkeypatch.setattr(decision, "STEPS_AT_ONCE", 90)
    each_reversed, more_than_again = decision.decide(Evidence(own[::-1], shared))
    assert each_reversed[:, ::-1] == pytest.approx(each, abs=1e-4)
    assert more_than_again == pytest.approx(more_than, abs=1e-4)
