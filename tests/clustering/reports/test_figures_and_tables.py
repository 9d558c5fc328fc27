from xml.etree.ElementTree import fromstring

import pytest

from clustering import Diarization, Turn
from clustering.reports.figures import bars_svg, lines_svg, timeline_svg
from clustering.reports.tables import html_table, latex_table

NAME = "<script>R&D_1 \\input{x}"


def shapes(svg, tag):
    return list(fromstring(svg).iter(f"{{http://www.w3.org/2000/svg}}{tag}"))


def test_names_stay_text_in_latex_and_html():
    rows = [["System", "DER"], [NAME, "5%"], ["Mean", "–"]]
    lines = latex_table(rows, totals=1).splitlines()
    assert lines[4] == r"\textless{}script\textgreater{}R\&D\_1 \textbackslash{}input\{x\} & 5\% \\"
    assert lines[5:7] == [r"\hline", r"Mean & -- \\"]
    assert "<script" not in html_table(rows)


def test_bars_are_as_long_as_their_values():
    svg = bars_svg({NAME: 10, "b\0": 25}, "DER")
    _, short, long = (float(bar.get("width")) for bar in shapes(svg, "rect"))
    assert long / short == pytest.approx(2.5, rel=0.01)
    assert NAME in [text.text for text in shapes(svg, "text")]


@pytest.mark.parametrize("points", [[], [(1, 5)], [(0.5, 0.99), (0.7, 0.9), (0.6, 0.9)], [(-20, 0), (1000, 400)]])
def test_every_point_lies_inside_the_figure(points):
    dots = shapes(lines_svg({NAME: points, "other": []}, "threshold", "K"), "circle")
    assert len(dots) == len(points)
    assert all(64 <= float(dot.get("cx")) <= 620 and 20 <= float(dot.get("cy")) <= 300 for dot in dots)


def test_a_timeline_has_a_row_for_each_speaker():
    _, *bars = shapes(
        timeline_svg(Diarization([Turn(0, 1000, "a"), Turn(500, 900, NAME), Turn(2000, 3000, "a")])), "rect"
    )
    assert bars[0].get("y") == bars[2].get("y") != bars[1].get("y")
