"""One hypothesis against one reference: the scores, who is who, and where they differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from clustering.errors import OptionError
from clustering.scoring.error_rates import ErrorSpan, diarization_errors, error_spans, jaccard_errors
from clustering.scoring.matching import best_matching
from clustering.scoring.purity import purities
from clustering.scoring.scores import Scores, total
from clustering.scoring.stretches import Stretch, cut, durations, time_together
from clustering.scoring.turn_counts import turn_counts
from clustering.timeline import Diarization, Span

MAX_COLLAR_SECONDS = 60


@dataclass(frozen=True)
class Comparison:
    """`mapping` gives each hypothesis speaker's match in the reference, and leaves out those who have none."""

    scores: Scores
    mapping: dict[str, str]
    stretches: list[Stretch] = field(repr=False)  # those that DER counts

    def errors(self) -> list[ErrorSpan]:
        return error_spans(self.stretches, self.mapping)

    def confusion_matrix(self) -> Counter[tuple[str | None, str | None]]:
        """Milliseconds by (reference speaker, hypothesis speaker), with None for nobody.

        In overlapping speech, voices that are matched rightly count for their match alone.
        """
        matrix: Counter[tuple[str | None, str | None]] = Counter()
        for (speakers, clusters), ms in durations(self.stretches).items():
            right = {self.mapping[cluster]: cluster for cluster in clusters if self.mapping.get(cluster) in speakers}
            other_speakers = [speaker for speaker in speakers if speaker not in right]
            other_clusters = [cluster for cluster in clusters if cluster not in right.values()]
            for pair in (*right.items(), *zip_longest(other_speakers, other_clusters)):
                matrix[pair] += ms
        return matrix


def compare(
    reference: Diarization,
    hypothesis: Diarization,
    *,
    uem: Sequence[Span] | None = None,
    collar: float = 0.0,
    skip_overlap: bool = False,
) -> Comparison:
    """Score inside the `uem` spans, or everywhere, but never in the reference's `unscored` regions.

    `collar` is the seconds left out on each side of every reference boundary. It and `skip_overlap` bear on DER
    only. As in pyannote.metrics, speakers are matched on the time that is left, where md-eval matches them first.
    """
    if not 0 <= collar <= MAX_COLLAR_SECONDS:
        raise OptionError(f"The collar must be from 0 to {MAX_COLLAR_SECONDS} seconds, not {collar:g}.")
    stretches = counted = cut(reference, hypothesis, uem, round(collar * 1000))
    times = counted_times = durations(stretches)
    if collar or skip_overlap:
        counted = [one for one in stretches if not (one.in_collar or (skip_overlap and len(one.reference) > 1))]
        counted_times = durations(counted)
    mapping = best_matching(time_together(counted_times))
    parts = diarization_errors(counted_times, mapping), jaccard_errors(times), turn_counts(stretches), purities(times)
    return Comparison(total(parts), mapping, counted)
