"""Recordings, runs, references and results, as a script sees them."""

import csv
import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from clustering.formats import WRITABLE, read_labels
from diarize_web.recordings import uploads
from diarize_web.recordings.models import Recording
from diarize_web.review.comments import add_comment
from diarize_web.runs.models import Run
from tests.fixtures.jobs import DUET_RTTM

JSON = "application/json"


@pytest.fixture
def api(with_token, owner):
    return with_token(owner)


@pytest.fixture
def post(api, duet):
    def post_recording(name="duet.wav", **fields):
        return api.post("/api/v1/recordings", {"file": SimpleUploadedFile(name, duet.read_bytes()), **fields})

    return post_recording


def rttm(content=DUET_RTTM, name="duet.rttm"):
    return SimpleUploadedFile(name, content)


def test_from_upload_to_labels_and_scores(api, post, run_jobs, owner):
    reply = post(methods="mgsc, edsc", reference=rttm(), options='{"edsc": {"speakers": 2}}')
    assert reply.status_code == 201, reply.content
    assert reply.json()["project"] == str(owner.personal_project.id)
    url = f"/api/v1/recordings/{reply.json()['id']}"
    edsc, mgsc = reply.json()["runs"]
    assert (edsc["method"], edsc["state"], edsc["options"]["speakers"], mgsc["method"]) == ("edsc", "queued", 2, "mgsc")
    for early in f"{url}/labels.rttm", f"/api/v1/runs/{edsc['id']}/labels.rttm", f"{url}/audio":
        assert api.get(early).status_code == 409

    run_jobs()
    found = api.get(url).json()
    assert (found["duration"], found["playable"], found["runs"][0]["state"]) == (13, True, "finished")
    assert found["runs"][0]["scores"]["der"] < 15
    assert api.get(url, {"collar": 0.25}).json()["runs"][0]["scores"]["der"] == 0
    labels = api.get(f"{url}/labels.rttm")
    assert labels.content == api.get(f"/api/v1/runs/{edsc['id']}/labels.rttm").content
    assert labels["Content-Disposition"] == 'attachment; filename="duet.rttm"'
    assert [len(line.split()) for line in labels.content.splitlines()] == [10] * 4
    assert "explanation" in api.get(f"/api/v1/runs/{edsc['id']}").json()["details"]

    assert api.delete(f"{url}/audio").status_code == 204
    assert api.get(f"{url}/labels.rttm").content == labels.content
    assert api.get(f"{url}/audio").status_code == api.get(f"{url}/files/1").status_code == 409
    assert api.delete(url).status_code == 204
    assert api.get(url).status_code == 404


def test_a_mistyped_upload_is_refused_not_half_obeyed(post):
    assert "no field 'method'" in post(method="hmm").json()["message"]
    assert "no field 'ref'" in post(ref=rttm()).json()["message"]
    assert "reference=@PATH" in post(reference="truth.rttm").json()["message"]
    assert post(options='{"hmm": 3}').json()["message"].startswith("options.hmm: ")
    assert not Recording.objects.exists()


@pytest.mark.parametrize("address", ["reference", "imported-runs", "transcript"])
def test_a_mistyped_field_beside_a_label_file_is_refused(post, with_token, owner, address):
    url = f"/api/v1/recordings/{post().json()['id']}/{address}"
    reply = with_token(owner).post(url, {"file": rttm(), "tier": "Ann", "name": "Other"})
    assert (reply.status_code, reply.json()["message"][:24]) == (422, "There is no field 'tier'")


def test_every_method_runs_by_default_and_a_second_upload_is_noticed(post, project):
    first, second = post(project=project.name).json(), post("again.wav", project=project.id, methods="none").json()
    assert [run["method"] for run in first["runs"]] == ["fused", "hmm", "edsc", "mgsc"]
    assert first["project"] == second["project"] == str(project.id)
    assert (first["duplicate_of"], second["runs"]) == (None, [])
    assert second["duplicate_of"] == {"id": first["id"], "name": "duet.wav"}


@pytest.mark.parametrize(
    ("fields", "status", "cause"),
    [
        ({"methods": "best"}, 422, "no method called 'best'"),
        ({"options": "{"}, 422, "options"),
        ({"speakers": 0}, 422, "speakers must be"),
        ({"channels": "1,3"}, 422, "no channel 3"),
        ({"project": "Nobody's"}, 404, "no such project"),
        ({"file": []}, 422, "Choose a file"),
    ],
)
def test_a_refused_upload_names_the_cause(post, fields, status, cause):
    reply = post(**fields)
    assert reply.status_code == status
    assert cause in reply.json()["message"]
    assert not Recording.objects.exists()


def test_a_bad_reference_does_not_lose_the_recording(post):
    reply = post(reference=rttm(DUET_RTTM + b"SPEAKER duet 1 soon 1 <NA> <NA> Ann\n"))
    assert reply.status_code == 422
    assert "line 5" in reply.json()["message"]
    assert Recording.objects.get(id=reply.json()["recording"]).runs.count() == 4


def test_a_bad_reference_leaves_no_resumable_upload_behind(post, owner, duet):
    sent = uploads.begin_upload(owner, duet.name, duet.stat().st_size)
    uploads.add_piece(sent, 0, io.BytesIO(duet.read_bytes()), sent.size)
    assert post(file=[], upload=sent.id, reference=rttm(b"SPEAKER duet 1 soon")).json()["recording"]
    assert not owner.uploads.exists()


def test_several_files_as_one_recording_with_a_choice_of_channels(api, post, duet):
    def both():
        return [SimpleUploadedFile(name, duet.read_bytes()) for name in ("1.wav", "2.wav")]

    assert post(file=both()).json()["duration"] == 26
    tracks = post(file=both(), simultaneous=True, channels="1,4", methods="edsc").json()
    assert (tracks["duration"], tracks["channels"]["chosen"]) == (13, [1, 4])
    assert tracks["channels"]["names"][3] == "2.wav, right"
    changed = api.patch(f"/api/v1/recordings/{tracks['id']}", {"name": "Two", "channels": [2]}, JSON).json()
    assert (changed["name"], changed["channels"]["chosen"], len(changed["runs"])) == ("Two", [2], 2)


def test_starting_cancelling_retrying_and_deleting_runs(api, upload, project):
    recording = upload(methods=[])
    url = f"/api/v1/recordings/{recording.id}/runs"
    assert api.post(url, {"method": "hmm", "options": {"colour": 1}}, JSON).status_code == 422
    assert api.post(url, {"method": "hmm", "option": {}}, JSON).status_code == 422
    started = api.post(url, {"method": "hmm", "options": {"speakers": 2}}, JSON)
    assert started.status_code == 201
    run = f"/api/v1/runs/{started.json()['id']}"
    assert api.post(f"{run}/cancel").json()["state"] == "cancelled"
    assert api.post(f"{run}/cancel").status_code == 409
    assert api.post(f"{run}/retry").json()["state"] == "queued"
    assert len(api.post(f"/api/v1/projects/{project.id}/runs", {"method": "mgsc"}, JSON).json()["runs"]) == 1
    assert [one["method"] for one in api.get("/api/v1/runs", {"state": "queued"}).json()["items"]] == ["mgsc", "hmm"]
    assert api.delete(run).status_code == 204
    assert api.get("/api/v1/runs", {"method": "hmm"}).json() == {"count": 0, "items": []}


def test_imported_runs_follow_a_reference_that_comes_later(api, upload, project):
    url = f"/api/v1/recordings/{upload(methods=[]).id}"
    theirs = api.post(f"{url}/imported-runs", {"name": "Theirs", "file": rttm()}).json()
    assert (theirs["title"], theirs["scores"]) == ("Theirs", None)
    files = [rttm(DUET_RTTM.replace(b"Bob", b"Ann")), rttm(DUET_RTTM.replace(b"duet", b"x"), "x.rttm")]
    bulk = api.post(f"/api/v1/projects/{project.id}/imported-runs", {"name": "Other", "file": files}).json()
    assert (len(bulk["runs"]), len(bulk["problems"])) == (1, 1)

    assert api.post(f"{url}/reference", {"file": rttm()}).status_code == 201
    assert [run["scores"]["der"] for run in api.get(url).json()["runs"]] == [0, 50]
    results = api.get(f"/api/v1/projects/{project.id}/results").json()
    assert {total["title"]: total["scores"]["der"] for total in results["totals"]} == {"Theirs": 0, "Other": 50}
    assert len(results["items"][0]["results"]) == 2
    assert api.patch(f"{url}/reference", {"scope": "labelled"}, JSON).json()["scored"] == [[1, 12]]
    assert api.get(f"{url}/reference.rttm").content.count(b"Bob") == 2
    assert api.delete(f"{url}/reference").status_code == 204
    assert api.get(url).json()["runs"][0]["scores"] is None


def test_labels_in_every_format_and_with_export_options(api, upload):
    recording = upload(methods=[], name='Réunion "1"/2.wav')
    run = api.post(f"/api/v1/recordings/{recording.id}/imported-runs", {"name": "x", "file": rttm()}).json()
    url = f"/api/v1/runs/{run['id']}/labels"
    for known in WRITABLE.values():
        content = api.get(f"{url}.{known.extension}").content
        assert read_labels(content, f"a.{known.extension}") == read_labels(DUET_RTTM, "a.rttm")
    assert b"duet.wav" in api.get(f"{url}.eaf").content
    shaped = api.get(f"{url}.json", {"bridge": 5, "anonymous": True}).json()["turns"]
    assert shaped == [{"start": 1, "end": 9, "speaker": "S1"}, {"start": 4, "end": 12, "speaker": "S2"}]
    assert len(api.get(f"{url}.json", {"max_turn": 1}).json()["turns"]) == 8
    assert api.get(f"{url}.json", {"bridge": "nan"}).status_code == 422
    assert api.get(f"{url}.doc").status_code == 404


def test_lists_are_paged_and_filtered_in_a_fixed_number_of_queries(
    api, project, with_token, stranger, django_assert_max_num_queries
):
    for number in range(30):
        recording = Recording.objects.create(project=project, name=f"Week {number}", duration_ms=1000)
        Run.objects.create(recording=recording, method="hmm", state="failed" if number < 3 else "queued")
    recording.references.create(name="truth", turns=[])
    with django_assert_max_num_queries(9):
        page = api.get("/api/v1/recordings", {"limit": 20, "offset": 5}).json()
    assert (page["count"], [one["name"] for one in page["items"]]) == (30, [f"Week {n}" for n in range(24, 4, -1)])
    for wanted, count in [({"search": "week 2"}, 11), ({"run_state": "failed"}, 3), ({"has_reference": False}, 29)]:
        assert api.get("/api/v1/recordings", wanted).json()["count"] == count
    assert api.get("/api/v1/recordings", {"review_state": "approved"}).json()["count"] == 0
    assert "'to_review'" in api.get("/api/v1/recordings", {"review_state": "to review"}).json()["message"]
    assert with_token(stranger).get("/api/v1/recordings", {"project": project.id}).json()["count"] == 0


def test_a_project_exports_as_one_zip(api, upload, run_jobs, owner, project):
    first = upload(name="../day/A.wav", reference=rttm())
    upload(name=".._day_a.flac", methods=[])
    run_jobs()
    add_comment(owner, first, "Is this Ann?", 1000)

    def export(**options):
        reply = api.get(f"/api/v1/projects/{project.id}/export.zip", options)
        with zipfile.ZipFile(io.BytesIO(reply.getvalue())) as archive:
            return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}

    files = export(format="csv")
    folders = ["labels", "reference", "runs/edsc"]
    records = {"records/_day_A.json", "records/_day_a-2.json"}
    assert set(files) == {"scores.csv", "reference.uem", *records, *(f"{folder}/_day_A.csv" for folder in folders)}
    record = json.loads(files["records/_day_A.json"])
    assert record["review"]["comments"][0]["text"] == "Is this Ann?"
    assert record["runs"][0].keys() >= {"options", "version", "models", "details", "scores"}
    assert record["labels"] == {"run": record["runs"][0]["id"]}
    assert float(next(csv.DictReader(io.StringIO(files["scores.csv"])))["der"]) < 15

    anonymous = "".join(export(anonymous=True).values())
    assert "S2" in anonymous
    assert not any(name in anonymous for name in ("Ann", "Bob", "owner"))
    assert api.get(f"/api/v1/projects/{project.id}/export.zip", {"max_turn": 0}).status_code == 422
