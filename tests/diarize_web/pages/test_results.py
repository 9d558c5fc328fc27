import csv

import pytest

from diarize_web.pages import results
from tests.fixtures.review import add_run


@pytest.fixture
def corpus(make_scored):
    """HMM is wrong for 2 s of 20, and for none of 10. EDSC has run on the first only, and is wrong for 10 s."""
    first = make_scored("S1 0 12, S2 12 20", "Ann 0 10, Bob 10 20", name="=first.wav")
    add_run(first, "edsc", "S1 0 20")
    return first, make_scored("S1 0 10", "Ann 0 10", name="second.wav")


def totals_on(response):
    return {total.configuration.title: (total.recordings, total.scores.der) for total in response.context["totals"]}


def test_totals_weigh_by_time_and_say_when_they_cover_different_recordings(site, project, corpus):
    response = site.open("results", project.id)
    assert totals_on(response) == {"HMM": (2, pytest.approx(100 * 2 / 30)), "EDSC": (1, 50)}
    assert [cells for _, cells in response.context["rows"]] == [
        [("10.00", True), ("50.00", False)],
        [("0.00", False), ("–", False)],
    ]
    assert "cover different recordings" in response.text


def test_only_the_newest_run_of_each_system_counts(site, project, corpus):
    add_run(corpus[0], "hmm", "S1 0 10, S2 10 20")
    add_run(corpus[0], "hmm", "", state="failed")
    add_run(corpus[0], "imported", "x 0 20", name="<b>Other</b>")
    response = site.open("results", project.id)
    assert totals_on(response) == {"HMM": (2, 0), "EDSC": (1, 50), "<b>Other</b>": (1, 50)}
    assert response.context["figure"]["layout"]["yaxis"]["ticktext"][-1].startswith("&lt;b&gt;")


def test_a_new_collar_shows_no_totals_until_all_is_scored(site, project, corpus, monkeypatch):
    monkeypatch.setattr(results, "SCORING_SECONDS", 0)
    assert "3 runs to go" in site.open("results", project.id, collar=2).text
    monkeypatch.undo()
    assert totals_on(site.open("results", project.id, collar=2))["HMM"] == (2, 0)


def test_the_csv_has_every_score_and_no_formula(site, project, corpus):
    rows = list(csv.DictReader(site.open("api:download_results", project.id).content.decode("utf-8-sig").splitlines()))
    assert [(row["recording"], row["method"], row["der"]) for row in rows] == [
        ("'=first.wav", "HMM", "10.0"),
        ("'=first.wav", "EDSC", "50.0"),
        ("second.wav", "HMM", "0.0"),
        ("TOTAL", "HMM", "6.6667"),
        ("TOTAL", "EDSC", "50.0"),
    ]
    assert {"jer", "gc", "ch", "acp", "asp", "k"} <= set(rows[0])


def test_a_recording_that_is_being_labelled_blind_is_left_out(site, project, corpus, owner):
    corpus[0].hidden_from.add(owner)
    assert totals_on(site.open("results", project.id)) == {"HMM": (1, 0)}
    for name in ("results", "api:download_results", "api:download_latex"):
        assert "until you finish your blind pass" in site.open(name, project.id).text
    assert site.open("api:show_results", project.id).json()["left_out"] == 1


def test_as_many_but_other_recordings_have_no_best(site, project, corpus):
    corpus[0].runs.filter(method="hmm").delete()
    response = site.open("results", project.id)
    assert "cover different recordings" in response.text
    assert 'class="best"' not in response.text
    assert site.open("api:show_results", project.id).json()["comparable"] is False


def test_the_recordings_in_common_can_be_compared(site, project, corpus):
    response = site.open("results", project.id, common="true")
    assert (totals_on(response), response.context["comparable"]) == ({"HMM": (1, 10), "EDSC": (1, 50)}, True)


def test_overlap_can_be_skipped(site, project, make_scored):
    make_scored("S1 0 10, S2 10 20", "Ann 0 15, Bob 10 20")
    assert totals_on(site.open("results", project.id)) == {"HMM": (1, 20)}
    assert totals_on(site.open("results", project.id, skip_overlap="true")) == {"HMM": (1, 0)}


def test_the_csv_follows_the_form_and_counts_its_totals(site, project, corpus):
    text = site.open("results", project.id, collar=2, measure="k", download="csv").content.decode("utf-8-sig")
    totals = [row for row in csv.DictReader(text.splitlines()) if row["recording"] == "TOTAL"]
    assert [(row["collar"], row["recordings"], row["true_speakers"], row["found_speakers"]) for row in totals] == [
        ("2.0", "2", "3", "3"),
        ("2.0", "1", "2", "1"),
    ]


@pytest.mark.parametrize("address", ["/projects/{}/results/", "/api/v1/projects/{}/results"])
@pytest.mark.parametrize("query", ["colar=1", "collar=1&collar=2"])
def test_a_parameter_that_would_be_ignored_is_refused(site, project, address, query):
    response = site.client.get(f"{address.format(project.id)}?{query}")
    assert (response.status_code, "collar" in response.text) == (422, True)


@pytest.mark.parametrize("collar", ["-1", "nan", "soon", "1e9"])
def test_a_bad_collar_is_refused_by_name(site, project, collar):
    response = site.client.get(f"/projects/{project.id}/results/", {"collar": collar})
    assert (response.status_code, "Collar" in response.text) == (422, True)
