"""Whether two groups of pieces are one speaker: a small network weighs how alike they are on every cue.

A group is held as sums over its pieces, so joining two groups, or leaving a piece out of one, is arithmetic.
"""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from clustering.methods.fused.describe.cues import CUES, Cues

WEIGHTS_FILE = Path(__file__).with_name("likeness.npz")
COMPARED = CUES.index("turn")  # the cues before this one describe a speaker; the rest, when and in which track
TRACK, WINDOW = CUES.index("track"), CUES.index("window")
ENOUGH_SECONDS = 60  # more speech than this makes a group no surer, so long meetings look like the training ones
PAIRS_AT_ONCE = 8192
TINY = 1e-6


@dataclass
class Groups:
    """With each piece's vector v weighted by its seconds w, over the pieces that have the cue."""

    sums: np.ndarray  # [group, 4, cue]: of w, of w^2, of |wv|^2, and of wv . the recording's mean vector
    squares: np.ndarray  # [group, cue]: |sum of wv|^2
    seconds: np.ndarray  # [group]
    traits: np.ndarray  # [group, trait]: sum of w x trait

    def __getitem__(self, which: np.ndarray) -> "Groups":
        return Groups(self.sums[which], self.squares[which], self.seconds[which], self.traits[which])

    def plus(self, other: "Groups", products: np.ndarray, sign: int = 1) -> "Groups":
        """Each group joined with its counterpart or, with `sign` -1, without it. `products` is [group, cue]."""
        return Groups(
            self.sums + sign * other.sums,
            self.squares + other.squares + 2 * sign * products,
            self.seconds + sign * other.seconds,
            self.traits + sign * other.traits,
        )


class Likeness:
    def __init__(self, cues: Cues) -> None:
        self.cues = cues
        self._vectors = [cues.vectors[name] for name in CUES]
        lengths = np.stack([(rows * rows).sum(axis=1) for rows in self._vectors], axis=1)
        weights = cues.seconds[:, None] * (lengths > 0)
        means = [w @ rows / (w.sum() + TINY) for w, rows in zip(weights.T, self._vectors, strict=True)]
        typical = np.stack([rows @ mean for rows, mean in zip(self._vectors, means, strict=True)], axis=1)
        sums = np.stack([weights, weights**2, weights**2 * lengths, weights * typical], axis=1).astype(np.float64)
        self.pieces = Groups(sums, sums[:, 2], cues.seconds.astype(np.float64), cues.seconds[:, None] * cues.traits)
        self._overall = np.array([mean @ mean for mean in means[:COMPARED]])

    def grouped(self, labels: np.ndarray) -> tuple[Groups, np.ndarray]:
        """The groups that these labels make (-1 is none), and their [group, group, cue] dot products."""
        members = membership(labels)
        products = np.stack([_dense(sums @ sums.T) for sums in self._summed(members)], axis=2)
        pieces = self.pieces
        sums = (members @ pieces.sums.reshape(len(labels), -1)).reshape(-1, *pieces.sums.shape[1:])
        return Groups(sums, products.diagonal().T.copy(), members @ pieces.seconds, members @ pieces.traits), products

    def piece_pairs(self, labels: np.ndarray) -> tuple[Groups, Groups, np.ndarray]:
        """Every piece with every group, piece by piece. A piece is left out of its own group."""
        groups, _ = self.grouped(labels)
        products = [_dense(rows @ sums.T) for rows, sums in zip(self._vectors, self._summed(membership(labels)))]  # noqa: B905
        piece, group = np.divmod(np.arange(len(labels) * len(groups.seconds)), len(groups.seconds))
        cross = np.stack(products, axis=2).reshape(len(piece), -1) * self.pieces.seconds[piece, None]
        own = np.flatnonzero((labels[piece] == group) & (groups.seconds[group] > self.pieces.seconds[piece] + 0.1))
        others = groups[group]
        rest = others[own].plus(self.pieces[piece[own]], cross[own], sign=-1)
        others.sums[own], others.squares[own] = rest.sums, rest.squares
        others.seconds[own], others.traits[own] = rest.seconds, rest.traits
        cross[own] -= self.pieces.squares[piece[own]]
        return self.pieces[piece], others, cross

    def same_speaker(self, first: Groups, second: Groups, products: np.ndarray) -> np.ndarray:
        """For each pair of groups, the log odds that they are one speaker."""
        odds = np.empty(len(products), dtype=np.float32)
        for start in range(0, len(products), PAIRS_AT_ONCE):
            some = np.arange(start, min(start + PAIRS_AT_ONCE, len(products)))
            odds[some] = _network(self.describe_pairs(first[some], second[some], products[some]))
        return odds

    def describe_pairs(self, first: Groups, second: Groups, products: np.ndarray) -> np.ndarray:
        """[pair, feature], the same whichever group is named first."""
        sides = [_describe(groups, self.pieces.seconds.sum()) for groups in (first, second)]
        swap = (first.seconds > second.seconds)[:, None]
        both = (first.sums[:, 0] > 0.01) & (second.sums[:, 0] > 0.01)
        cross = products / np.maximum(first.sums[:, 0] * second.sums[:, 0], TINY)
        (norm_a, within_a, typical_a), (norm_b, within_b, typical_b) = (side[0] for side in sides)
        cosine = cross / np.sqrt(norm_a * norm_b + TINY)
        mean_a, mean_b = (typical[:, :COMPARED] - self._overall / 2 for typical in (typical_a, typical_b))
        centred = (cross[:, :COMPARED] - mean_a - mean_b) / np.sqrt(
            np.maximum(norm_a[:, :COMPARED] - 2 * mean_a, 0.01) * np.maximum(norm_b[:, :COMPARED] - 2 * mean_b, 0.01)
        )
        compared = (
            cross,
            cosine,
            centred,
            np.log(np.maximum(norm_a + norm_b - 2 * cross, 0) + 0.01),
            np.clip(cross / np.sqrt(np.maximum(within_a, 0.01) * np.maximum(within_b, 0.01)), -1.5, 1.5),
            np.broadcast_to(self._overall, centred.shape),
        )
        apart = np.maximum(products[:, WINDOW] - products[:, TRACK], 0)
        together = np.maximum(products[:, TRACK], 0)
        columns = [
            *(values[:, :COMPARED] * both[:, :COMPARED] for values in compared),
            both[:, :1],
            cosine[:, COMPARED:],
            np.log1p(np.minimum(np.stack([together, apart], axis=1), 100)),
            ((together - apart) / (together + apart + 0.5))[:, None],
            np.where(swap, sides[1][1], sides[0][1]),
            np.where(swap, sides[0][1], sides[1][1]),
        ]
        return np.concatenate(columns, axis=1, dtype=np.float32)

    def _summed(self, members: sparse.csr_array) -> list[np.ndarray | sparse.csr_array]:
        weighted = (members * self.cues.seconds).tocsr()
        return [weighted @ rows for rows in self._vectors]


def _describe(groups: Groups, all_seconds: float) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
    """Each cue's mean likeness within a group (with and without a piece's to itself) and to the whole recording;
    and the group's own features."""
    weight, weight_squares, own_squares, typical = groups.sums.transpose(1, 0, 2)
    present = weight > 0.01
    weight = np.maximum(weight, 0.01)
    norm = np.maximum(groups.squares, 0) / weight**2 * present
    pairs = weight**2 - weight_squares
    several = present & (pairs > 0.05)
    within = np.where(several, (groups.squares - own_squares) / np.maximum(pairs, 0.05), norm)
    typical = typical / weight * present
    amounts = np.stack([groups.seconds, weight[:, 0], 1 / (norm[:, COMPARED] + TINY)], axis=1)
    features = [
        np.log(0.1 + np.minimum(amounts, [ENOUGH_SECONDS, ENOUGH_SECONDS, 12])),
        np.maximum(norm[:, COMPARED + 1 : COMPARED + 2], 0.25),
        np.sqrt(groups.seconds / all_seconds)[:, None],
        several[:, :2],
        (within * several)[:, :COMPARED],
        norm[:, :COMPARED],
        typical[:, :COMPARED],
        groups.traits / groups.seconds[:, None],
    ]
    return (norm, within, typical), np.concatenate(features, axis=1)


def membership(labels: np.ndarray) -> sparse.csr_array:
    pieces = np.flatnonzero(labels >= 0)
    ones = np.ones(len(pieces), dtype=np.float32)
    return sparse.csr_array((ones, (labels[pieces], pieces)), shape=(labels.max() + 1, len(labels)))


def _dense(matrix: np.ndarray | sparse.csr_array) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


@functools.cache
def _layers() -> list[tuple[np.ndarray, np.ndarray]]:
    saved = np.load(WEIGHTS_FILE, allow_pickle=False)
    return [(saved[f"weight{layer}"], saved[f"bias{layer}"]) for layer in range(len(saved) // 2)]


def _network(features: np.ndarray) -> np.ndarray:
    *hidden, (last_weight, last_bias) = _layers()
    for weight, bias in hidden:
        features = np.maximum(features @ weight + bias, 0)
    return (features @ last_weight + last_bias)[:, 0]
