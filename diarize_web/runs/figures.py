"""A project's results as figures to download."""

from clustering.reports.figures import bars_svg, lines_svg
from diarize_web.runs.experiments import counted, get_sweep
from diarize_web.runs.results import Results
from diarize_web.runs.tables import heading_of


def results_svg(results: Results, measure: str, sweep: str = "") -> str:
    """A bar for each configuration or, for a sweep, the score against its option's value."""
    results.score_missing()
    if sweep:
        found = get_sweep(results, sweep)
        lines = {curve.title: curve.line(measure) for curve in found.curves}
        only = f": {found.curves[0].title}" if len(lines) == 1 else ""  # one line gets no legend
        return lines_svg(lines, found.option.label + only, heading_of(measure))
    alike = results.are_comparable()
    bars = {
        one.configuration.title + ("" if alike else f" (n = {one.recordings})"): value
        for one in results.totals
        if (value := getattr(one.scores, measure)) is not None
    }
    over = counted(results.totals[0].recordings) if alike and bars else "different recordings"
    return bars_svg(bars, f"{heading_of(measure)} over {over}")
