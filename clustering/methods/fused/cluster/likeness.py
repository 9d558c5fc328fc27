"""Whether two groups of pieces are one speaker: a small network weighs how alike they are on every cue.

A group is held as sums over its pieces, so joining two groups, or leaving a piece out of one, is arithmetic.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clustering.methods.fused.describe.cues import CUES, SPEAKER_CUES, TIME_CUES, TINY, TRAITS, Cues
from clustering.methods.fused.learned.perceptron import Perceptron

COMPARED = len(SPEAKER_CUES)
VOICE, CEPSTRA, TURN, PERIOD, TRACK, WINDOW = map(CUES.index, ("voice", "cepstra", *TIME_CUES))
# More than this makes a group no surer, so that long meetings look like the training ones.
ENOUGH_SECONDS, ENOUGH_TURNS, ENOUGH_PERIODS = 60, 12, 4
PAIRS_AT_ONCE = 8192

COMPARISONS = ("product", "cosine", "centred cosine", "distance", "product against within", "recording's mean")
GROUP_INPUTS = (
    *("seconds", "seconds embedded", "turns", "share of one period", "share of all speech"),
    *("several embedded", "several pieces"),
    *(f"{cue} {measure}" for measure in ("within", "length", "typicality") for cue in SPEAKER_CUES),
    *TRAITS,
)
LIKENESS_INPUTS = (
    *(f"{cue} {comparison}" for comparison in COMPARISONS for cue in SPEAKER_CUES),
    "both embedded",
    *(f"{cue} cosine" for cue in TIME_CUES),
    *("on one track", "on different tracks", "track balance"),
    *(f"{side} group's {name}" for side in ("smaller", "larger") for name in GROUP_INPUTS),
)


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
    def __init__(self, cues: Cues, network: Perceptron) -> None:
        self.cues, self.network = cues, network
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
        members = _membership(labels)
        products = np.stack([_dense(sums @ sums.T) for sums in self._summed(members)], axis=2)
        pieces = self.pieces
        sums = (members @ pieces.sums.reshape(len(labels), -1)).reshape(-1, *pieces.sums.shape[1:])
        return Groups(sums, products.diagonal().T.copy(), members @ pieces.seconds, members @ pieces.traits), products

    def piece_pairs(self, labels: np.ndarray) -> tuple[Groups, Groups, np.ndarray]:
        """Every piece with every group, piece by piece. A piece is left out of its own group."""
        groups, _ = self.grouped(labels)
        products = [_dense(rows @ sums.T) for rows, sums in zip(self._vectors, self._summed(_membership(labels)))]  # noqa: B905
        piece, group = np.divmod(np.arange(len(labels) * len(groups.seconds)), len(groups.seconds))
        cross = np.stack(products, axis=2).reshape(len(piece), -1) * self.pieces.seconds[piece, None]
        own = np.flatnonzero((labels[piece] == group) & (groups.seconds[group] > self.pieces.seconds[piece] + TINY))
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
            odds[some] = self.network.odds(self.describe_pairs(first[some], second[some], products[some]))
        return odds

    def describe_pairs(self, first: Groups, second: Groups, products: np.ndarray) -> np.ndarray:
        """[pair, input] in the order of LIKENESS_INPUTS, the same whichever group is named first."""
        sides = [_describe(groups, self.pieces.seconds.sum()) for groups in (first, second)]
        swap = (first.seconds > second.seconds)[:, None]
        both = (first.sums[:, 0] > TINY) & (second.sums[:, 0] > TINY)
        cross = products / np.maximum(first.sums[:, 0] * second.sums[:, 0], TINY)
        (norm_a, within_a, typical_a), (norm_b, within_b, typical_b) = (side[0] for side in sides)
        cosine = cross / np.sqrt(norm_a * norm_b + TINY**2)
        mean_a, mean_b = (typical[:, :COMPARED] - self._overall / 2 for typical in (typical_a, typical_b))
        centred = (cross[:, :COMPARED] - mean_a - mean_b) / np.sqrt(
            np.maximum(norm_a[:, :COMPARED] - 2 * mean_a, TINY) * np.maximum(norm_b[:, :COMPARED] - 2 * mean_b, TINY)
        )
        compared = (
            cross,
            cosine,
            centred,
            np.log(np.maximum(norm_a + norm_b - 2 * cross, 0) + TINY),
            np.tanh(cross / np.sqrt(np.maximum(within_a, TINY) * np.maximum(within_b, TINY))),
            np.broadcast_to(self._overall, centred.shape),
        )
        apart = np.maximum(products[:, WINDOW] - products[:, TRACK], 0)
        together = np.maximum(products[:, TRACK], 0)
        columns = [
            *(values[:, :COMPARED] * both[:, :COMPARED] for values in compared),
            both[:, [VOICE]],
            cosine[:, COMPARED:],
            np.log1p(np.minimum(np.stack([together, apart], axis=1), ENOUGH_SECONDS)),
            ((together - apart) / (together + apart + 1))[:, None],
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
    present = weight > TINY
    weight = np.maximum(weight, TINY)
    norm = np.maximum(groups.squares, 0) / weight**2 * present
    pairs = weight**2 - weight_squares
    several = present & (pairs > TINY)
    within = np.where(several, (groups.squares - own_squares) / np.maximum(pairs, TINY), norm)
    typical = typical / weight * present
    amounts = np.stack([groups.seconds, weight[:, VOICE], 1 / (norm[:, TURN] + TINY)], axis=1)
    features = [
        np.log1p(np.minimum(amounts, [ENOUGH_SECONDS, ENOUGH_SECONDS, ENOUGH_TURNS])),
        np.maximum(norm[:, [PERIOD]], 1 / ENOUGH_PERIODS),
        np.sqrt(groups.seconds / all_seconds)[:, None],
        several[:, [VOICE, CEPSTRA]],
        (within * several)[:, :COMPARED],
        norm[:, :COMPARED],
        typical[:, :COMPARED],
        groups.traits / groups.seconds[:, None],
    ]
    return (norm, within, typical), np.concatenate(features, axis=1)


def _membership(labels: np.ndarray) -> sparse.csr_array:
    pieces = np.flatnonzero(labels >= 0)
    ones = np.ones(len(pieces), dtype=np.float32)
    return sparse.csr_array((ones, (labels[pieces], pieces)), shape=(labels.max() + 1, len(labels)))


def _dense(matrix: np.ndarray | sparse.csr_array) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
