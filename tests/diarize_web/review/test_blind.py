import io
import re
import zipfile
from itertools import product

import numpy as np
import pytest
from django.urls import URLResolver, get_resolver

from diarize_web.recordings.deletion import delete_audio
from diarize_web.recordings.references import add_reference
from diarize_web.review.models import BlindPass, Person
from tests.fixtures.pages import rttm
from tests.fixtures.review import add_run, spoken
from tests.fixtures.words import add_file, retype, whisper_json, words_in

SECRET = "zelda"  # in all that the first reviewer made
SECRET_TIME = "41.237"


@pytest.fixture
def first_pass(ann, labelled, project):
    """Ann's work, in every place to which it can get."""
    project.remembers_voices = True
    project.save()
    revision = ann.save(f"Zelda 1 3, S2 4 6, Zelda 7 {SECRET_TIME}")
    ann.post("{}/revisions", base=None, turns=spoken("Zelda 1 2"))
    ann.post(f"/revisions/{revision}/reference")
    ann.post("{}/comments", text="Zelda mumbles", start=1)
    ann.post("{}/review/approve", revision=revision, note="Zelda is right")
    imported = add_run(labelled, "imported", "Zelda 1 3", name="Zelda's copy")
    add_file(ann, whisper_json("Zelda 1 3 Hello"))
    correction = retype(ann, words_in(ann, 0), "Hello Zelda").json()
    voice = {"turns": [[1000, 3000, ""]], "vector": np.ones(4, "float32").tobytes(), "model": "one"}
    labelled.voice_prints.create(speaker="Zelda", person=Person.objects.get(name="Zelda"), **voice)
    return {
        "revision_id": revision,
        "run_id": imported.id,
        "comment_id": labelled.comments.get().id,
        "correction_id": correction["id"],
    }


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def leaks(client, values, queries):
    """Every address, in every way that `values` can fill it, whose answer shows the first reviewer's work."""
    found = set()
    for route in set(routes(get_resolver().url_patterns)):
        names = re.findall(r"<(?:\w+:)?(\w+)>", route)
        asked = queries if re.search("labels|compar|correct|transcript", route) else [{}]
        for chosen, query in product(product(*(values.get(name, ["1"]) for name in names)), asked):
            response = client.get(re.sub(r"<.*?>", "{}", route).format(*chosen), query)
            assert response.status_code < 500, route
            content = response.getvalue()
            if zipfile.is_zipfile(io.BytesIO(content)):
                with zipfile.ZipFile(io.BytesIO(content)) as archive:
                    content = b"".join(map(archive.read, archive.namelist()))
            if re.search(f"{SECRET}|{SECRET_TIME.replace('.', '.?')}\\b".encode(), content, re.IGNORECASE):
                found.add(route)
    return found


@pytest.mark.parametrize("role", ["reviewer", "owner"])
def test_no_address_shows_the_first_pass_until_the_blind_one_is_finished(
    role, first_pass, ann, labelled, project, make_member, make_labelled, caller, signed_in
):
    second = make_member("second", role)
    other = make_labelled(name="other.wav")
    other.voice_prints.create(speaker="S1", turns=[], vector=np.ones(4, "float32").tobytes(), model="one")
    blind_pass = ann.post("{}/blind-passes", reviewer="second").json()
    caller(second).save("A 1 3")
    values = {name: [value] for name, value in first_pass.items()} | {
        "recording_id": [labelled.id, other.id],
        "project_id": [project.id],
        "pass_id": [blind_pass["id"]],
        "extension": ["json", "rttm"],
    }
    keys = ("reference", first_pass["revision_id"], first_pass["run_id"])
    queries = [{}, *({"of": key, "from": key, "first": key, "second": "head"} for key in keys if role == "reviewer")]
    assert leaks(signed_in(second), values, queries) == set()

    if role == "owner":
        caller(second).post("{}/blind-pass/finish")
        assert len(leaks(signed_in(second), values, queries)) > 15  # so the walk does find such things


def test_no_save_or_action_shows_or_touches_the_first_pass(first_pass, ann, bob):
    first, comment = first_pass["revision_id"], first_pass["comment_id"]
    ann.post("{}/blind-passes", reviewer="bob")
    assert bob.labels() | {"blind": True, "head": None, "approved": None, "turns": []} == bob.labels()
    for status, response in [
        (409, bob.post("{}/revisions", base=first, turns=spoken("A 1 3, S2 4 6"))),
        (409, bob.post("{}/revisions", base=None, turns=spoken("A 1 3"), started_from=first)),
        (201, bob.post("{}/revisions", base=None, turns=spoken("A 1 3"))),
        (404, bob.post(f"/revisions/{first}/restore", base=None)),
        (404, bob.post(f"/comments/{comment}/replies", text="Hello")),
        (403, bob.post("{}/review/approve", revision=None)),
        (403, bob.post(f"/revisions/{bob.labels()['head']}/reference")),
    ]:
        assert response.status_code == status
        assert not re.search(f"{SECRET}|ann\\b|{first}", response.content.decode(), re.IGNORECASE)
    assert ann.labels()["head"] == first


def test_the_first_reviewer_does_not_see_an_open_pass_either(ann, bob):
    ann.save("Ann 1 3")
    ann.post("{}/blind-passes", reviewer="bob")
    hidden = bob.save("B 1 3")
    assert ann.send("get", f"/revisions/{hidden}").status_code == 404
    assert [one["author"] for one in ann.get("{}/revisions")["items"]] == ["ann"]
    assert [one["name"] for one in bob.get("/queue")["blind_passes"]] == ["meeting.wav"]


@pytest.mark.parametrize("from_the_run", [False, True])
def test_agreement_is_with_the_labels_as_they_were_and_says_what_each_started_from(ann, bob, labelled, from_the_run):
    first = ann.save("Ann 1 3, Cy 4 6, Ann 7 9")
    ann.post("{}/blind-passes", reviewer="bob", start=str(labelled.runs.get().id) if from_the_run else None)
    assert len(bob.labels()["turns"]) == 3 * from_the_run
    assert bob.post("{}/blind-pass/finish").status_code == 409
    bob.save("A 1 3")
    bob.save("A 1 3, B 4 6, B 7 9")
    bob.post("{}/blind-pass/finish")
    assert bob.labels()["head"] == first

    ann.save("Ann 1 3, Cy 4 6, Cy 7 9")
    compared = ann.get("{}/blind-passes")[0]["comparison"]
    assert (compared["agreement"], compared["same_start"]) == (pytest.approx(200 / 3), from_the_run)
    assert compared["first"]["started_from"] == "HMM"
    assert compared["second"]["started_from"] == ("HMM" if from_the_run else None)


def test_a_pass_that_could_not_be_blind_is_refused(ann, bob, labelled, viewer):
    revision = ann.save("Ann 1 3")
    given = add_run(labelled, "edsc", "S1 1 3", on_reference_segments=True)
    assert bob.post("{}/blind-passes", reviewer="ann").status_code == 409
    assert ann.post("{}/blind-passes", reviewer="viewer").status_code == 422
    for start in (revision, str(given.id)):
        assert ann.post("{}/blind-passes", reviewer="bob", start=start).status_code == 422
    assert not BlindPass.objects.exists()


def test_a_cancelled_pass_gives_the_recording_back_and_keeps_its_work(ann, bob, caller, reviewer):
    address = f"/blind-passes/{ann.post('{}/blind-passes', reviewer='bob').json()['id']}/cancel"
    saved = bob.save("B 1 3")
    assert ann.post("{}/review/assign", assignee="bob").status_code == 409
    assert caller(reviewer).post(address).status_code == 403
    assert bob.post(address).json()["state"] == "cancelled"
    assert not bob.labels()["blind"]
    assert ann.labels(of=saved)["turns"] == spoken("B 1 3")


def test_work_from_an_editor_opened_before_the_pass_is_kept_out_of_it(ann, bob):
    opened = bob.labels()
    ann.post("{}/blind-passes", reviewer="bob")
    reply = bob.post("{}/revisions", base=None, turns=opened["turns"], started_from=opened["run"])
    assert (reply.status_code, "label this recording blind" in reply.json()["message"]) == (409, True)
    assert bob.labels()["turns"] == []
    assert bob.get(f"/revisions/{reply.json()['kept']['id']}/labels.json")["turns"] == opened["turns"]


def agreement(caller):
    compared = caller.get("{}/blind-passes")[-1]["comparison"]
    return compared and round(compared["agreement"])


def finish_first(asker, bob):
    asker.post("{}/blind-passes", reviewer="bob")
    saved = bob.save("Zelda 1 3, B 4 6")
    assert bob.post("{}/blind-pass/finish").json()["state"] == "finished"
    return saved


def test_a_pass_that_finishes_first_is_hidden_until_a_decision_fixes_its_agreement(
    ann, bob, labelled, owner, project, signed_in
):
    add_reference(owner, labelled, rttm("A 1 3"))
    hidden = finish_first(ann, bob)
    first = ann.save("Ann 1 3, Ann 4 6")
    values = {"recording_id": [labelled.id], "project_id": [project.id], "revision_id": [hidden], "extension": ["json"]}
    queries = [{}, {"of": hidden}, {"from": hidden}, {"first": hidden, "second": "head"}]
    assert leaks(signed_in(owner), values, queries) == set()
    assert agreement(ann) is None

    ann.post("{}/review/approve", revision=first)
    assert (agreement(ann), ann.get("{}/blind-passes")[0]["caveat"]) == (50, None)
    assert ann.post(f"/revisions/{hidden}/restore", base=first).status_code == 201
    ann.post("{}/review/approve", revision=ann.labels()["head"])
    assert agreement(ann) == 50
    assert ann.get("{}/comparison", first=first, second=hidden)["caveat"] is None
    assert "saved after the pass" in ann.get("{}/comparison", first="head", second=hidden)["caveat"]


def test_a_pass_that_finishes_first_can_be_compared_with_the_reference_for_good(ann, bob, labelled, owner):
    finish_first(ann, bob)
    assert ann.post("{}/blind-passes/compare").status_code == 409
    add_reference(owner, labelled, rttm("A 1 3, A 4 6"))
    ann.post("{}/blind-passes/compare")
    add_reference(owner, labelled, rttm("A 1 3, B 4 6"))
    ann.save("A 1 3, B 4 6")
    ann.post("{}/blind-passes/compare")
    assert agreement(ann) == 50


def test_a_pass_says_if_its_reviewer_also_made_the_other_labels(ann, bob):
    finish_first(ann, bob)
    ann.post("{}/review/approve", revision=bob.save("A 1 3"))
    assert "had a hand" in ann.get("{}/blind-passes")[0]["caveat"]


def test_a_pass_says_if_its_reviewer_gave_one_up_before(ann, bob):
    first = ann.post("{}/blind-passes", reviewer="bob").json()
    bob.post(f"/blind-passes/{first['id']}/cancel")
    assert first["caveat"] is None
    assert "could see the other labels" in ann.post("{}/blind-passes", reviewer="bob").json()["caveat"]


def test_there_is_no_pass_for_oneself_or_without_audio(ann, bob, labelled, owner):
    assert ann.post("{}/blind-passes", reviewer="ann").status_code == 409
    ann.post("{}/blind-passes", reviewer="bob")
    delete_audio(owner, labelled)
    assert bob.get("{}/blind-passes")[0]["state"] == "cancelled"
    assert ann.post("{}/blind-passes", reviewer="owner").status_code == 409
