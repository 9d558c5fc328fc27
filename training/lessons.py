"""Teaching a temporal network from stretches of meetings."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from clustering.methods.fused.learned.temporal import TemporalNetwork
from training.fitting import fit, standardising
from training.twins import TemporalTwin

CROP = 256  # steps
ROWS_A_BATCH = 32
VALIDATION_BATCHES = 60

Batch = list[torch.Tensor]


@dataclass
class Lesson:
    own: np.ndarray  # [speaker, step, input]
    shared: np.ndarray  # [step, input]
    truth: np.ndarray  # [step, output]
    emphasis: np.ndarray  # [step]: how likely a crop is to be centred there
    validates: bool


def teach(
    lessons: list[Lesson],
    width: int,
    updates: int,
    disturb: Callable[[Batch, TemporalTwin], None],
    start: TemporalNetwork | None = None,
) -> TemporalNetwork:
    """`disturb` may change a training batch's inputs in place."""
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    taught, kept = ([each for each in lessons if each.validates == side] for side in (False, True))
    own = standardising(np.concatenate([each.own[:, ::50].reshape(-1, each.own.shape[2]) for each in taught]))
    shared = standardising(np.concatenate([each.shared[::50] for each in taught]))
    network = TemporalTwin(own, shared, width, headcounts=taught[0].truth.shape[1] - len(taught[0].own))
    if start:
        network.start_from(start)
    next_batch, next_to_validate = _batches(rng, taught), _batches(rng, kept)
    validation = [next_to_validate() for _ in range(VALIDATION_BATCHES)]

    def loss(own: torch.Tensor, shared: torch.Tensor, truth: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
            odds = network(own, shared)
        errors = torch.nn.functional.binary_cross_entropy_with_logits(odds.float(), truth, reduction="none")
        return errors[..., : own.shape[1]].sum(dim=2).mean() + 0.5 * errors[..., own.shape[1] :].sum(dim=2).mean()

    def disturbed_loss() -> torch.Tensor:
        disturb(batch := next_batch(), network)
        return loss(*batch)

    fit(
        network,
        disturbed_loss,
        lambda: np.mean([loss(*batch).item() for batch in validation]),
        updates,
        gently=bool(start),
    )
    return network.exported()


def _batches(rng: np.random.Generator, lessons: list[Lesson]) -> Callable[[], Batch]:
    """A batch holds meetings with the same number of speakers."""
    by_speakers = defaultdict(list)
    for lesson in lessons:
        by_speakers[len(lesson.own)].append((lesson, lesson.emphasis.cumsum(dtype=float)))
    totals = {speakers: np.array([sums[-1] for _, sums in alike]) for speakers, alike in by_speakers.items()}
    odds = np.array([total.sum() for total in totals.values()])

    def batch() -> Batch:
        speakers = rng.choice(list(totals), p=odds / odds.sum())
        total, crops = totals[speakers], []
        for index in rng.choice(len(total), max(ROWS_A_BATCH // (speakers + 1), 2), p=total / total.sum()):
            lesson, sums = by_speakers[speakers][index]
            start = np.clip(sums.searchsorted(rng.uniform(0, sums[-1])) - rng.integers(CROP), 0, len(sums) - CROP)
            seen = slice(start, start + CROP)
            crops.append((lesson.own[:, seen], lesson.shared[seen], lesson.truth[seen]))
        return [torch.from_numpy(np.stack(part)).float() for part in zip(*crops, strict=True)]

    return batch
