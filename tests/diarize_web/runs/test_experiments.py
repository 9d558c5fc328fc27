"""Sweeps, the papers' layout, differences and their downloads."""

import csv
from xml.etree import ElementTree

import pytest

from diarize_web.runs.models import Run
from diarize_web.runs.ranking import best_run
from tests.fixtures.review import add_run


@pytest.fixture
def corpus(make_scored):
    """HMM is wrong for 2 s of 20, and for 5 s of 10 with a speaker too many."""
    return make_scored(name="a_1 & $2.wav"), make_scored("S1 0 5, S2 5 10", "Ann 0 10", name="b.wav")


@pytest.fixture
def swept(corpus, site, project):
    """MGSC at three shrinkages, each of which loses that many tenths of a second. The last is not done on b."""
    fields = {"methods": "mgsc", "mgsc.shrinkage": "10, 20 40,10", "recording": [one.id for one in corpus]}
    assert (
        "6 runs started: MGSC, shrinkage 10; MGSC; MGSC, shrinkage 40."
        in site.send("project-run", project.id, **fields).text
    )
    for run in Run.objects.filter(method="mgsc").exclude(recording=corpus[1], options__shrinkage=40):
        turns = [[run.options["shrinkage"] * 100, 10_000, "S1"], [10_000, 20_000, "S2"]]
        Run.objects.filter(id=run.id).update(state="finished", turns=turns)


@pytest.fixture
def start(with_token, owner, project):
    return lambda **body: with_token(owner).post(f"/api/v1/projects/{project.id}/runs", body, "application/json")


def test_a_sweep_is_plotted_over_the_recordings_that_have_every_value(swept, site, project):
    [(sweep, figure)] = site.open("results", project.id).context["sweeps"]
    [line] = figure["data"]
    assert (line["name"], line["x"], line["y"]) == ("MGSC (1 recording)", [10, 20, 40], [5, 10, 20])
    drawing = ElementTree.fromstring(site.open("results", project.id, sweep=sweep.key).content)
    assert len(drawing.findall("{*}circle")) == 3
    assert site.client.get(f"/api/v1/projects/{project.id}/results.svg?sweep=hmm.x").status_code == 404


def test_a_sweep_leaves_the_current_labels_alone(corpus, start):
    started = start(method="fused", vary={"speakers": [2, 3]}).json()["runs"]
    assert {(run["title"], run["in_sweep"]) for run in started} == {(f"Fused, speakers {n}", True) for n in (2, 3)}
    Run.objects.update(state="finished")
    assert best_run(corpus[0]).method == "hmm"


@pytest.mark.parametrize(
    "wrong",
    [
        {"vary": {"threshold": []}},
        {"vary": {"threshold": [1, -1]}},
        {"vary": {"colour": [1]}},
        {"vary": {"threshold": [1, 2]}, "options": {"threshold": 3}},
        {"vary": {"threshold": list(range(11)), "shrinkage": list(range(11))}},
        {"vary": {"speakers": [1, 2]}, "with_reference_count": True},
    ],
)
def test_a_wrong_sweep_starts_nothing(corpus, start, wrong):
    assert start(method="mgsc", **wrong).status_code == 422
    assert not Run.objects.filter(method="mgsc")


def test_the_papers_layout_has_counts_means_and_pooled_totals(corpus, site, project):
    table = site.open("results", project.id, layout="papers").context["paper"]
    assert [row[:4] for row in table.rows] == [["a_1 & $2.wav", "2", "2", "10.00"], ["b.wav", "1", "2", "50.00"]]
    assert [(row[0], row[3]) for row in table.totals] == [("Mean", "30.00"), ("Pooled", "23.33"), ("Recordings", "2")]
    [total] = site.open("api:show_results", project.id).json()["totals"]
    assert (total["mean"]["der"], total["right_counts"], total["true_speakers"]) == (30, 1, 3)
    rows = csv.DictReader(site.open("results", project.id, layout="papers", download="csv").text.splitlines())
    assert [row["der"] for row in rows][-2:] == ["23.3333", "30.0"]
    latex = site.open("results", project.id, download="tex", measure="k", collar=0.25).text
    assert "a collar of 0.25 s" in latex
    assert r"Recording & Speakers & Found & acp & asp & K \\" in latex
    assert r"a\_1 \& \$2.wav & 2 & 2 & " in latex


def test_a_difference_is_paired_over_the_recordings_that_both_have(corpus, make_scored, site, project):
    make_scored("S1 0 1", name="only HMM.wav")
    add_run(corpus[0], "imported", "x 0 10, y 10 20", name="<Other>")
    add_run(corpus[1], "imported", "x 0 10", name="<Other>")
    found = site.open("api:show_difference", project.id, first="hmm", second="<Other>").json()
    assert (found["recordings"], found["second"]["der"]) == (2, 0)
    assert found["differences"]["der"] == pytest.approx({"value": 70 / 3, "low": 10, "high": 50})
    assert "<strong>10.00 to 50.00</strong>" in site.open("results", project.id, first="hmm", second="<Other>").text
    assert "not among these results" in site.open("results", project.id, first="hmm", second="gone").text
    texts = ElementTree.fromstring(site.open("results", project.id, download="svg").content).itertext()
    assert {"<Other> (n = 2)", "DER % over different recordings"} <= set(texts)


@pytest.mark.parametrize("name", ["show_results", "download_results", "download_latex", "download_figure"])
def test_a_project_without_results_has_empty_files(site, project, name):
    assert "HMM" not in site.open(f"api:{name}", project.id).text
