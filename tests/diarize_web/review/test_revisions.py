import json
import random
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F

from clustering.timeline import Diarization, Turn
from diarize_web.review import history
from diarize_web.review.models import Revision
from diarize_web.review.revisions import Collision, save_revision
from tests.fixtures.review import add_run, spoken


def test_current_labels_are_the_approved_else_the_latest_else_the_best_run(ann, labelled):
    assert ann.labels()["revision"] is ann.labels()["head"] is None
    assert ann.labels()["turns"] == spoken("S1 1 3, S2 4 6, S1 7 9")

    first = ann.save("Ann 1 2.5")
    add_run(labelled, "fused", "S1 0 60")
    labels = ann.labels()
    assert (labels["revision"], labels["head"], labels["turns"]) == (first, first, spoken("Ann 1 2.5"))

    ann.post("{}/review/approve", revision=first)
    assert not ann.labels()["newer_edits"]
    second = ann.save("Ann 1 2")
    labels = ann.labels()
    assert (labels["revision"], labels["head"], labels["newer_edits"]) == (first, second, True)
    assert ann.labels(of="head")["turns"] == spoken("Ann 1 2")
    rttm = ann.send("get", "{}/labels.rttm")
    assert rttm.content.decode() == "SPEAKER meeting 1 1.000 1.500 <NA> <NA> Ann <NA> <NA>\n"
    assert rttm["X-Newer-Edits"] == "true"


def test_scripts_wait_for_a_better_run_but_a_reviewer_need_not(ann, labelled):
    add_run(labelled, "fused", "", state="queued")
    assert ann.send("get", "{}/labels.json").status_code == ann.send("get", "{}/labels.rttm").status_code == 409
    assert len(ann.labels(of="head")["turns"]) == 3
    ann.save("Ann 1 2")
    assert ann.labels()["turns"] == spoken("Ann 1 2")


def test_confidence_and_position_come_back(ann, bob):
    turns = [{"start": 1.0, "end": 2.0, "speaker": "Zoë 李", "confidence": 0.25}, *spoken("B 3 4")]
    assert ann.post("{}/revisions", base=None, turns=turns, position=12.5).status_code == 201
    assert ann.labels()["turns"] == turns
    assert (ann.labels()["position"], bob.labels()["position"]) == (12.5, None)


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        ({"end": 1}, "not after its start"),
        ({"end": 1.0004}, "not after its start"),
        ({"start": -1}, "start"),
        ({"end": 500}, "only 1 min"),
        ({"end": float("nan")}, "end"),
        ({"end": "2"}, "number"),
        ({"speaker": " \t"}, "no speaker"),
        ({"speaker": "x" * 201}, "200 characters"),
        ({"speaker": "a\0"}, "NUL"),
        ({"confidence": 7}, "confidence"),
    ],
)
def test_a_bad_turn_is_refused_with_the_cause(ann, turn, cause):
    response = ann.post("{}/revisions", base=None, turns=[{"start": 1, "end": 2, "speaker": "Ann"} | turn])
    assert response.status_code == 422
    assert cause in response.json()["message"]
    assert not Revision.objects.exists()


def test_viewers_read_but_do_not_save(caller, viewer, stranger):
    assert caller(viewer).labels()["turns"]
    assert caller(viewer).post("{}/revisions", base=None, turns=[]).status_code == 403
    assert caller(stranger).post("{}/revisions", base=None, turns=[]).status_code == 404


@pytest.mark.parametrize("base", [None, str(uuid.uuid4())], ids=["no base", "an unknown base"])
def test_a_stale_save_is_kept_and_overwrites_nothing(ann, bob, base):
    head = ann.save("Ann 1 3")
    response = bob.post("{}/revisions", base=base, turns=spoken("Bob 4 6"))
    answer = response.json()
    assert (response.status_code, answer["head"]["id"], answer["head"]["author"]) == (409, head, "ann")
    assert (bob.labels()["head"], bob.labels()["turns"]) == (head, spoken("Ann 1 3"))
    assert bob.get(f"/revisions/{answer['kept']['id']}/labels.json")["turns"] == spoken("Bob 4 6")


def test_kept_work_is_combined_with_the_latest(ann, bob):
    head = ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    kept = bob.post("{}/revisions", base=None, turns=spoken("S1 1 3, S2 4 6, S1 7 10")).json()["kept"]["id"]
    assert bob.post(f"/revisions/{kept}/combine", base=None).status_code == 409
    response = bob.post(f"/revisions/{kept}/combine", base=head)
    assert (response.status_code, response.json()["clashes"]) == (201, [])
    assert ann.labels()["turns"] == spoken("Ann 1 3, S2 4 6, Ann 7 10")


def test_kept_work_is_combined_once_with_what_was_confirmed_after_the_collision(ann, bob, labelled, signed_in, owner):
    def keep(confidence):
        turns = [*spoken("S1 1 3, S2 4 6"), {"start": 7, "end": 10, "speaker": "S1", "confidence": confidence}]
        return bob.post("{}/revisions", base=None, turns=turns, key="tab").json()

    def offers():
        return signed_in(owner).get(f"/recordings/{labelled.id}/history/").text.count("/combine/")

    head = ann.save("S1 1 2.5, S2 4 6, S1 7 9")
    first, confirmed = keep(0.3), keep(1)
    assert (confirmed["settled"], offers()) == (False, 1)
    head = bob.post(f"/revisions/{confirmed['kept']['id']}/combine", base=head).json()["id"]
    assert bob.labels()["turns"][-1]["confidence"] == 1
    assert (keep(1)["settled"], offers()) == (True, 0)
    assert "already" in bob.post(f"/revisions/{first['kept']['id']}/combine", base=head).json()["message"]


def test_kept_work_is_not_combined_once_the_run_it_corrected_is_deleted(ann, bob, labelled):
    head = ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    kept = bob.post("{}/revisions", base=None, turns=spoken("S1 1 3, S2 4 6, S1 7 10")).json()["kept"]["id"]
    labelled.runs.all().delete()
    assert "Restore it instead" in bob.post(f"/revisions/{kept}/combine", base=head).json()["message"]
    assert bob.post(f"/revisions/{kept}/restore", base=head).status_code == 201


def test_a_retry_after_a_lost_answer_saves_nothing_twice(ann, bob):
    body = {"base": None, "turns": spoken("Ann 1 3"), "key": "one"}
    first = ann.post("{}/revisions", **body)
    bob.save("Bob 1 3")
    again = ann.post("{}/revisions", **body)
    assert (again.status_code, again.json()) == (201, first.json())

    stale = body | {"key": "two"}
    kept = {ann.post("{}/revisions", **stale).json()["kept"]["id"] for _ in range(2)}
    assert len(kept) == 1
    assert ann.post("{}/revisions", **body | {"key": ""}).status_code == 409


def test_of_saves_at_one_moment_one_wins_and_the_rest_are_kept(transactional_db, labelled, owner):
    def save(number):
        try:
            return save_revision(owner, labelled, Diarization([Turn(0, 1000 + number, "A")]), None).kind
        except Collision:
            return "kept"
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(save, range(4))) == ["edit", "kept", "kept", "kept"]
    assert {revision.diarization.end_ms for revision in Revision.objects.all()} == {1000, 1001, 1002, 1003}


def test_a_revision_tells_what_it_changed_and_is_restored_as_a_new_one(ann, bob):
    first = ann.save("Ann 1 3, S2 4 6.5, Ann 7 9")
    told = ann.get(f"/revisions/{first}")
    assert (told["summary"], told["started_from"]) == ("Renamed S1 to Ann; 1 turn moved", "HMM")
    assert told["changes"][0]["after"] == spoken("S2 4 6.5")

    second = ann.save("")
    assert bob.post(f"/revisions/{first}/restore", base=first).status_code == 409
    restored = bob.post(f"/revisions/{first}/restore", base=second).json()
    assert (restored["number"], restored["note"]) == (3, "Restored revision 1 by ann")
    assert bob.labels()["turns"] == spoken("Ann 1 3, S2 4 6.5, Ann 7 9")
    assert [one["number"] for one in bob.get("{}/revisions")["items"]] == [3, 2, 1]


def test_work_outlives_the_run_that_it_corrected(ann, labelled):
    run = labelled.runs.get()
    run_id = str(run.id)
    ann.save("Ann 1 3", started_from=run_id)
    run.delete()
    ann.save("Ann 1 4", started_from=run_id)
    assert ann.labels()["turns"] == spoken("Ann 1 4")


def test_autosaves_are_stored_small_read_back_exactly_and_go_with_the_recording(labelled, owner):
    rng = random.Random(0)
    turns = [Turn(100 * i, 100 * i + 50, f"S{i % 4}", round(rng.random(), 3)) for i in range(500)]
    saved, base = [], None
    for _ in range(60):
        index = rng.randrange(len(turns))
        turns[index] = replace(turns[index], speaker="Ann", confidence=None)
        base = save_revision(owner, labelled, Diarization(turns), base).id
        saved.append([(turn, turn.confidence) for turn in turns])

    revisions = Revision.objects.order_by("number")
    assert [[(turn, turn.confidence) for turn in one.diarization] for one in revisions] == saved
    stored = sum(len(json.dumps([one.added, one.removed])) for one in revisions)
    assert stored < 60 * len(json.dumps(revisions[0].added)) / 8
    labelled.delete()
    connection.check_constraints()
    assert not Revision.objects.exists()


def test_history_folds_a_persons_saves_until_a_break_or_someone_else(ann, bob, labelled, owner):
    ann.save("An 1 3, S2 4 6, An 7 9")
    ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    for end in (9.1, 9.2, 9.3):
        ann.save(f"Ann 1 3, Ann 7 {end}")
    Revision.objects.update(created_at=F("created_at") - timedelta(hours=1))
    ann.save("Ann 1 3")
    bob.save("Ann 1 4")
    revisions = history.revisions_of(owner, labelled)
    sittings = history.sittings(revisions, history.sitting_ids(revisions))
    assert [len(one.revisions) for one in sittings] == [1, 1, 5]
    assert sittings[-1].summary == "Renamed S1 to Ann; 1 turn moved, 1 deleted"


def test_an_anonymous_download_names_nobody(ann):
    ann.save("Zelda 1 3, Yorick 4 6")
    for extension in ("json", "rttm", "eaf"):
        text = ann.send("get", f"{{}}/labels.{extension}", anonymous=True).content.decode()
        assert "S2" in text
        assert not any(name in text for name in ("Zelda", "Yorick", "by ann"))
