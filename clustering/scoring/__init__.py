"""Scores of one diarization against another. Plain Python, so that `diarize score` starts at once."""

from clustering.scoring.comparison import Comparison, compare
from clustering.scoring.error_rates import ErrorSpan
from clustering.scoring.scores import MEASURES, Measure, Scores, total
from clustering.scoring.statistics import Difference, intervals, mean

__all__ = [
    "MEASURES",
    "Comparison",
    "Difference",
    "ErrorSpan",
    "Measure",
    "Scores",
    "compare",
    "intervals",
    "mean",
    "total",
]
