import numpy as np
import pytest
from scipy import sparse

from clustering.errors import ModelError
from clustering.features.spatial import BINS
from clustering.methods.fused.cluster.counting import other_count
from clustering.methods.fused.cluster.likeness import LIKENESS_INPUTS, Likeness
from clustering.methods.fused.cluster.merging import Merge, after
from clustering.methods.fused.cluster.speakers import Hierarchy
from clustering.methods.fused.describe.cues import CUES, TRAITS, Cues
from clustering.methods.fused.describe.survey import unit
from clustering.methods.fused.learned import temporal
from clustering.methods.fused.learned.perceptron import Perceptron
from clustering.methods.fused.learned.weights import FOLDER
from clustering.methods.fused.locate import shares
from clustering.methods.fused.networks import Networks
from training import probe

OURS = Networks.load(None, None)


def random_cues(count):
    rng = np.random.default_rng(0)
    vectors = {name: unit(rng.random((count, 5))) for name in CUES}
    vectors["voice"][::3] = 0
    vectors["track"] = sparse.csr_array(vectors["track"])
    starts = 200 * np.arange(count)
    pieces = np.column_stack([starts, starts + rng.integers(60, 120, count)])
    return Cues(vectors, pieces, rng.random((count, len(TRAITS)), dtype=np.float32), np.ones(count))


def test_leaving_a_piece_out_of_its_group_equals_grouping_without_it():
    likeness, labels = Likeness(random_cues(9), OURS.likeness), np.array([0, 0, 0, 0, 0, 1, 1, 1, 1])
    by_arithmetic = likeness.describe_pairs(*likeness.piece_pairs(labels))[2 * 1 + 0]
    assert len(by_arithmetic) == len(LIKENESS_INPUTS)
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
        found[0, :, : shares.PLACE_BANDS].sum(axis=1) / (shares.STEP * BINS), [0.75, 0.25, 0], atol=0.01
    )


def test_the_decision_depends_on_neither_the_speakers_order_nor_the_blocks(monkeypatch):
    own, shared = probe.for_temporal(OURS.decision.arrays)
    usual = OURS.decision.odds(own, shared)
    monkeypatch.setattr(temporal, "STEPS_AT_ONCE", 40)
    assert OURS.decision.odds(own[::-1], shared)[:, [2, 1, 0, 3, 4, 5, 6]] == pytest.approx(usual, rel=1e-3, abs=1e-2)


@pytest.mark.parametrize(
    ("name", "inputs"),
    [("screen", probe.for_temporal), ("likeness", probe.for_perceptron), ("decision", probe.for_temporal)],
)
def test_a_network_answers_here_as_it_did_in_training(name, inputs):
    network = getattr(OURS, name)
    assert network.probe_answer.std() > 1
    assert network.odds(*inputs(network.arrays)) == pytest.approx(network.probe_answer, rel=1e-3, abs=1e-2)


def test_weights_that_learned_from_other_inputs_are_refused():
    with pytest.raises(ModelError, match=r"likeness.npz learned from other inputs \(accent\)"):
        Perceptron.load(FOLDER / "likeness.npz", [*LIKENESS_INPUTS, "accent"])
    with pytest.raises(ModelError, match="their order"):
        Perceptron.load(FOLDER / "likeness.npz", LIKENESS_INPUTS[::-1])


@pytest.mark.parametrize(
    ("chances", "most", "other"),
    [((0.99, 0.01), None, None), ((0.55, 0.01), None, 3), ((0.99, 0.35), None, 1), ((0.55, 0.01), 2, None)],
)
def test_a_close_call_names_the_other_count(chances, most, other):
    history = [Merge(1, 2, chances[0]), Merge(0, 1, chances[1])]
    hierarchy = Hierarchy(Likeness(random_cues(9), OURS.likeness), np.arange(9) % 3, history)
    assert other_count([hierarchy], 2, None, most) == other
