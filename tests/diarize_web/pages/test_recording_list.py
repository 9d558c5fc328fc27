import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from diarize_web.pages import recording_list
from diarize_web.review.models import Review
from diarize_web.runs.models import Run
from tests.fixtures.pages import rttm
from tests.fixtures.review import add_run


def names_on(response):
    return [row.recording.name for row, _ in response.context["rows"]]


@pytest.mark.parametrize(
    ("states", "words"),
    [
        (["queued"], "Queued"),
        (["finished", "running"], "Running"),
        (["finished", "not_applicable"], "Finished"),
        (["finished", "failed"], "Partly failed"),
        (["failed", "cancelled"], "Failed"),
        (["cancelled"], "Cancelled"),
        ([], "Not run"),
    ],
)
def test_a_row_sums_up_its_runs(site, project, states, words):
    recording = project.recordings.create(name="a.wav", duration_ms=1000)
    for state in states:
        add_run(recording, "hmm", "", state=state)
    response = site.open("project", project.id)
    assert response.context["rows"][0][0].progress.words == words
    assert ("No worker is running" in response.text) == (words in ("Queued", "Running"))


def test_a_row_has_the_best_methods_scores(site, project, make_scored):
    add_run(make_scored(), "edsc", "S1 0 20")
    [(row, scores)] = site.open("project", project.id).context["rows"]
    assert (row.best.method, row.best.speaker_count, scores.der) == ("hmm", 2, 10)


def test_search_filters_and_order(site, project, make_labelled, make_scored):
    make_scored(name="Monday board.wav")
    add_run(make_labelled(name="Tuesday board.wav"), "edsc", "", state="failed")
    make_labelled(name="100% chat.wav")
    assert names_on(site.open("project", project.id, q="BOARD", order="name")) == [
        "Monday board.wav",
        "Tuesday board.wav",
    ]
    assert names_on(site.open("project", project.id, q="%")) == ["100% chat.wav"]
    assert names_on(site.open("project", project.id, show="failed")) == ["Tuesday board.wav"]
    assert names_on(site.open("project", project.id, show="reference")) == ["Monday board.wav"]
    assert "No recording matches" in site.open("project", project.id, show="approved").text


def test_the_ticked_recordings_are_run_and_assigned(site, project, make_labelled, reviewer):
    ticked, _ = make_labelled(), make_labelled()
    site.send("project-run", project.id, methods="edsc", recording=[ticked.id])
    site.send("project-assign", project.id, assignee="reviewer", recording=[ticked.id])
    assert Run.objects.get(method="edsc").recording == ticked
    assert Review.objects.get(assignee=reviewer).recording == ticked
    assert len(names_on(site.open("project", project.id, q="reviewer"))) == 1


def test_taking_all_reaches_every_page_of_the_search(site, project, make_labelled, monkeypatch):
    monkeypatch.setattr(recording_list, "PAGE_SIZE", 1)
    for name in ("day 1", "day 2", "night"):
        make_labelled(name=name)
    site.client.post(f"/projects/{project.id}/run/?q=day", {"methods": "edsc", "all_matching": "on"})
    assert sorted(run.recording.name for run in Run.objects.filter(method="edsc")) == ["day 1", "day 2"]


def test_cancel_retry_run_again_and_delete(site, project, labelled):
    run = add_run(labelled, "edsc", "", state="queued")
    for action, state in (("cancel", "cancelled"), ("retry", "queued")):
        site.send(f"recording-{action}", labelled.id)
        assert Run.objects.get(id=run.id).state == state
    site.send("recording-again", labelled.id)
    assert sorted(labelled.runs.values_list("method", flat=True)) == ["edsc", "edsc", "hmm", "hmm"]
    assert "No recordings yet" in site.send("recording-delete", labelled.id).text


def test_labels_are_imported_for_a_project_and_strays_are_named(site, project, labelled):
    files = [rttm("A 1 3", "meeting.rttm"), rttm("A 1 3", "stray.uem")]
    response = site.send("project-import", project.id, name="Other system", files=files)
    assert labelled.runs.get(name="Other system").speaker_count == 1
    assert "stray.uem" in response.text


@pytest.mark.parametrize("url_name", ["project", "results"])
def test_the_number_of_queries_does_not_grow(site, project, make_scored, url_name):
    def queries_with_more(recordings):
        for _ in range(recordings):
            add_run(make_scored(), "edsc", "S1 0 20")
        site.open("results", project.id)  # stores the scores, as a worker would have
        with CaptureQueriesContext(connection) as queries:
            site.open(url_name, project.id)
        return len(queries)

    assert queries_with_more(1) == queries_with_more(4) <= 20


def test_score_columns_come_with_the_first_score(site, project, labelled, make_scored):
    assert "DER" not in site.open("project", project.id).text
    make_scored()
    assert "DER %" in site.open("project", project.id).text
