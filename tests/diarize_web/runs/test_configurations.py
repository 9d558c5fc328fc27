"""A column of results is one configuration, under one name everywhere."""

import csv
import io
import zipfile

import pytest
from django.core.files.base import ContentFile

import clustering
from diarize_web.recordings import references
from diarize_web.runs import lifecycle
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.imports import import_run, import_runs
from diarize_web.runs.models import Run
from diarize_web.runs.results import Results
from diarize_web.runs.states import with_state
from tests.fixtures.jobs import DUET_RTTM
from tests.fixtures.pages import rttm


@pytest.fixture
def recording(make_scored):
    recording = make_scored()
    recording.channel_names = ["left", "right"]
    recording.save()
    return recording


@pytest.fixture
def finish(owner, recording):
    def run(method, options=None, *from_reference):
        started = lifecycle.start_run(owner, recording, method, options, *from_reference)
        Run.objects.filter(id=started.id).update(state="finished", turns=[[0, 15_000, "S1"]], speaker_count=1)
        return started

    return run


def test_each_has_its_own_column_and_folder(recording, finish, site, project, owner, tmp_path):
    references.apply_uem(owner, recording, ContentFile(b"meeting 1 5 18\n", "a.uem"))
    for threshold in (10, "2.5", 2.50):
        finish("mgsc", {"threshold": threshold, "shrinkage": 20})
    finish("hmm", {"voiced_only": True})
    finish("edsc", None, True, True)
    for recording.chosen_channels in ([1], [1, 2]):
        recording.save()
        finish("fused")
    names = {
        "Fused": "fused",
        "Fused, channel 1": "fused-channels=1",
        "HMM": "hmm",
        "HMM, voiced frames only": "hmm-voiced_only=true",
        "EDSC, given segments, given speaker count": "edsc-given-segments-given-count",
        "MGSC, threshold 2.5": "mgsc-threshold=2.5",
        "MGSC, threshold 10": "mgsc-threshold=10.0",
    }
    totals = site.open("api:show_results", project.id).json()["totals"]
    assert [(total["title"], total["configuration"]) for total in totals] == list(names.items())
    assert [row[0] for row in site.open("results", project.id).context["total_rows"]] == list(names)

    zipfile.ZipFile(io.BytesIO(site.open("api:export", project.id).getvalue())).extractall(tmp_path)
    assert {path.name for path in (tmp_path / "runs").iterdir()} == {*names.values(), "mgsc-threshold=2.5-older1"}
    for row in csv.DictReader((tmp_path / "scores.csv").read_text("utf-8-sig").splitlines()):
        folder = tmp_path / "runs" / names[row["method"]]
        again = clustering.score(tmp_path / "reference", folder, uem=tmp_path / "reference.uem")
        assert (folder.name, again.der) == (row["configuration"], pytest.approx(float(row["der"]), abs=1e-3))


def test_what_came_from_a_replaced_reference_says_so(recording, finish, owner):
    def replaced():
        return [run.reference_replaced for run in recording.runs.filter(method="mgsc")]

    finish("mgsc", None, True)
    finish("mgsc", None, False, True)
    first = references.rescope_reference(owner, recording, "labelled")
    assert replaced() == [False, False]
    references.add_reference(owner, recording, rttm("Ann 0 5, Bob 5 20"))
    assert replaced() == [True, False]
    assert recording.runs.get(on_reference_segments=True).title == "MGSC, given segments, from an earlier reference"
    references.restore_reference(owner, recording, first.id)
    assert replaced() == [False, False]
    references.remove_reference(owner, recording)
    assert replaced() == [True, True]


def test_running_it_again_replaces_a_run_on_an_earlier_reference(recording, finish, owner, project):
    finish("mgsc", None, True)
    references.add_reference(owner, recording, rttm("Ann 0 5, Bob 5 20"))
    finish("mgsc", None, True)
    results = Results(owner, project)
    results.score_missing()
    assert [total.configuration.title for total in results.totals] == ["HMM", "MGSC, given segments"]


def test_a_system_keeps_its_first_spelling_and_an_empty_file_is_remarked(recording, project, owner):
    import_run(owner, recording, "senko", ContentFile(DUET_RTTM, "a.rttm"))
    [run], remarks = import_runs(owner, project, "Senko", [ContentFile(b"", "meeting.rttm")])
    assert (run.title, remarks) == ("senko", ["meeting.wav: meeting.rttm holds no turns, so all speech is missed."])


def test_a_method_that_is_no_longer_installed_still_has_a_name():
    assert Configuration("gone", changed_options='{"depth": 2}').title == "gone, depth 2"


@pytest.mark.parametrize(
    ("oldest_first", "state"),
    [
        ("", "no_labels"),
        ("edsc:not_applicable", "no_labels"),
        ("hmm:finished edsc:not_applicable", "finished"),
        ("hmm:failed mgsc:queued", "queued"),
        ("hmm:queued mgsc:running", "running"),
        ("hmm:finished mgsc:cancelled", "partly_cancelled"),
        ("hmm:finished mgsc:cancelled edsc:failed", "partly_failed"),
        ("hmm:cancelled hmm:finished", "finished"),
        ("hmm:cancelled", "cancelled"),
        ("hmm:cancelled mgsc:failed", "failed"),
    ],
)
def test_a_recording_has_one_state(project, site, oldest_first, state):
    recording = project.recordings.create(name="meeting", duration_ms=1000)
    for method, run_state in (each.split(":") for each in oldest_first.split()):
        recording.runs.create(method=method, state=run_state)
    assert with_state(project.recordings.all()).get().state == state
    assert site.open("api:list_recordings", state=state).json()["items"][0]["state"] == state
    found = site.open("project", project.id, show="cancelled").context["rows"]
    assert len(found) == ("cancelled" in oldest_first and state != "finished")
