"""Stored scores, of runs imported from another system."""

import pytest
from django.core.files.base import ContentFile

from clustering.scoring import compare
from diarize_web.recordings.models import Recording
from diarize_web.recordings.references import add_reference, remove_reference
from diarize_web.refusals import Forbidden, Invalid
from diarize_web.runs.imports import import_run, import_runs
from diarize_web.runs.models import Run
from diarize_web.runs.results import Results
from diarize_web.runs.scores import scores_of


def change_at(seconds, file_id="meeting"):
    lines = [
        f"SPEAKER {file_id} 1 0 {seconds} <NA> <NA> A",
        f"SPEAKER {file_id} 1 {seconds} {20 - seconds:g} <NA> <NA> B",
    ]
    return ContentFile("".join(f"{line} <NA> <NA>\n" for line in lines).encode(), f"{file_id}.rttm")


@pytest.fixture
def recording(project):
    return Recording.objects.create(project=project, name="meeting.wav", duration_ms=20_000)


def test_scores_follow_the_reference_and_the_collar(recording, owner):
    run = import_run(owner, recording, "Other system", change_at(10.2))
    assert scores_of([run]) == {}
    add_reference(owner, recording, change_at(10))
    assert [scores_of([run], ms)[run.id].der for ms in (0, 125, 250)] == pytest.approx([1, 0.385, 0], abs=0.01)
    add_reference(owner, recording, change_at(12.2))
    assert scores_of([run])[run.id].der == pytest.approx(10)
    remove_reference(owner, recording)
    assert scores_of([run]) == {}


def test_a_reference_replaced_during_scoring_is_in_no_total(recording, project, owner, monkeypatch):
    def replace_and_compare(*labels, **options):
        monkeypatch.undo()
        add_reference(owner, recording, change_at(12))
        return compare(*labels, **options)

    run = import_run(owner, recording, "Other system", change_at(10))
    add_reference(owner, recording, change_at(10))
    monkeypatch.setattr("diarize_web.runs.scores.compare", replace_and_compare)
    scores_of([run])
    results = Results(owner, project)
    results.score_missing(60)
    assert [(total.recordings, total.scores.der) for total in results.totals] == [(1, pytest.approx(10))]


def test_the_usual_scores_are_ready_in_one_query(transactional_db, recording, owner, django_assert_num_queries):
    import_run(owner, recording, "Before", change_at(11))
    add_reference(owner, recording, change_at(10))
    import_run(owner, recording, "After", change_at(12))
    with django_assert_num_queries(1):
        assert sorted(scores.der for scores in scores_of(Run.objects.all()).values()) == pytest.approx([5, 10])


def test_a_project_import_keeps_what_it_can_and_names_the_rest(recording, project, owner):
    Recording.objects.create(project=project, name="short.wav", duration_ms=1000)
    files = [change_at(10), change_at(10, "short"), change_at(10, "unknown")]
    runs, problems = import_runs(owner, project, "Other system", files)
    assert [(run.recording, run.title, run.speaker_count) for run in runs] == [(recording, "Other system", 2)]
    assert sorted("unknown" in problem for problem in problems) == [False, True]


def test_an_import_needs_a_reviewer_and_a_name_of_its_own(recording, owner, viewer):
    with pytest.raises(Forbidden):
        import_run(viewer, recording, "Other system", change_at(10))
    with pytest.raises(Invalid):
        import_run(owner, recording, "HMM", change_at(10))
