import json

import pytest

from diarize_web.recordings.models import Recording
from diarize_web.review.export import review_record
from diarize_web.review.workflow import with_review
from tests.fixtures.review import add_run, spoken


def state(caller):
    return caller.get("{}/review")["state"]


def queue(caller):
    return {part: [one["name"] for one in found] for part, found in caller.get("/queue").items() if found}


def test_from_assignment_to_approval_and_round_again(ann, bob):
    assert (state(ann), queue(ann)) == (None, {})
    bob.post("{}/review/assign", assignee="ann")
    assert (state(ann), queue(ann), queue(bob)) == ("to_review", {"assigned": ["meeting.wav"]}, {})

    ann.save("Ann 1 3")
    assert (state(ann), queue(bob)) == ("in_review", {"to_decide": ["meeting.wav"]})
    bob.post("{}/review/request-changes", note="The end is missing.")
    assert (state(ann), queue(bob)) == ("changes_requested", {})
    assert ann.get("{}/review")["decisions"][0]["note"] == "The end is missing."

    bob.post("{}/review/approve", revision=ann.save("Ann 1 9"))
    assert (state(ann), queue(ann), queue(bob)) == ("approved", {}, {})

    ann.save("Ann 1 8")
    assert (state(ann), ann.get("{}/review")["newer_edits"]) == ("in_review", True)
    assert queue(bob) == {"to_decide": ["meeting.wav"]}


def test_nobody_approves_edits_that_they_have_not_seen(ann, bob):
    seen = ann.save("Ann 1 3")
    ann.save("Ann 1 4")
    response = bob.post("{}/review/approve", revision=seen)
    assert (response.status_code, state(bob)) == (409, "in_review")
    assert "ann has saved revision 2" in response.json()["message"]


def test_an_approved_run_is_not_replaced_by_a_better_one(ann, labelled):
    assert ann.post("{}/review/approve", revision=None).json()["state"] == "approved"
    add_run(labelled, "fused", "S1 0 60")
    assert ann.labels()["turns"] == spoken("S1 1 3, S2 4 6, S1 7 9")


def test_a_run_that_came_after_the_one_checked_is_not_approved(ann, labelled):
    checked = ann.labels()["run"]
    add_run(labelled, "fused", "S1 0 60")
    assert ann.post("{}/review/approve", revision=None, run=checked).status_code == 409
    assert ann.post("{}/review/approve", revision=None, run=ann.labels()["run"]).json()["state"] == "approved"


def test_asking_for_changes_withdraws_the_approval_and_finds_the_author(ann, bob):
    bob.post("{}/review/approve", revision=ann.save("Ann 1 3"))
    review = bob.post("{}/review/request-changes").json()
    assert (review["approved"], review["assignee"]) == (None, "ann")


def test_changes_are_not_requested_of_a_revision_that_was_not_seen(ann, bob):
    seen = ann.save("Ann 1 3")
    ann.post("{}/review/approve", revision=ann.save("Ann 1 4"))
    assert bob.post("{}/review/request-changes", revision=seen).status_code == 409
    assert bob.get("{}/review")["state"] == "approved"


def test_an_approval_outlasts_saves_that_leave_the_labels_as_they_were(ann, bob):
    bob.post("{}/review/approve", revision=ann.save("Ann 1 3"))
    for text, state in ("Ann 1 3", "approved"), ("Ann 1 4", "in_review"), ("Ann 1 3", "approved"):
        ann.save(text)
        review = ann.get("{}/review")
        assert (review["state"], review["newer_edits"]) == (state, state == "in_review")


def test_unassigning_puts_the_state_back(ann):
    for prepare, expected in (
        (lambda: None, None),
        (lambda: ann.save("Ann 1 3"), "in_review"),
        (lambda: ann.post("{}/review/approve", revision=ann.labels()["head"]), "approved"),
    ):
        prepare()
        ann.post("{}/review/assign", assignee="ann")
        assert ann.post("{}/review/assign", assignee=None).json()["state"] == expected


def test_many_are_assigned_at_once_but_only_to_reviewers(ann, project, make_labelled, viewer, caller):
    ids = [str(make_labelled(name=f"{number}.wav").id) for number in range(3)]
    address = f"/projects/{project.id}/assignments"
    assert ann.post(address, recordings=ids, assignee="viewer").status_code == 422
    assert caller(viewer).post(address, recordings=ids, assignee="ann").status_code == 403
    assert ann.post(address, recordings=[*ids, str(project.id)], assignee="ann").status_code == 404
    assert queue(ann) == {}
    assert ann.post(address, recordings=ids, assignee="ann").status_code == 204
    assert queue(ann) == {"assigned": ["0.wav", "1.wav", "2.wav"]}

    project.memberships.filter(user__username="ann").delete()
    assert queue(ann) == {}


def test_a_list_gets_every_status_from_its_one_query(ann, owner, make_labelled, django_assert_num_queries):
    make_labelled(name="untouched.wav")
    ann.post("{}/review/assign", assignee="ann")
    ann.post("{}/review/approve", revision=ann.save("Ann 1 3"))
    ann.save("Ann 1 3, Bob 4 6")
    for start in (1, 2):
        ann.post("{}/comments", text="Who?", start=start)
    with django_assert_num_queries(1):
        rows = [
            (row.review_state, row.assignee_name, row.has_newer_edits, row.revision_speakers, row.open_comments)
            for row in with_review(Recording.objects.visible_to(owner)).order_by("name")
        ]
    assert rows == [("in_review", "ann", True, 1, 2), ("", None, False, None, 0)]


def test_an_anonymous_record_keeps_who_is_who_but_no_name(ann, bob, labelled, owner):
    ann.save("Zelda 1 3, S2 4 6, Zelda 7 9")
    thread = bob.post("{}/comments", text="Is this zelda?", start=1).json()["id"]
    ann.post(f"/comments/{thread}/replies", text="Yes, Zelda.")
    bob.post("{}/review/request-changes", note="Zelda, not S2")
    assert "Is this zelda?" in json.dumps(review_record(owner, labelled), default=str)

    record = review_record(owner, labelled, aliases={})
    assert not any(name in json.dumps(record, default=str).lower() for name in ("zelda", "ann", "bob"))
    assert record["revisions"][0]["author"] == record["comments"][0]["replies"][0]["author"] == "R1"


def test_neither_assigning_nor_a_stale_start_undoes_an_approval(ann, bob):
    bob.post("{}/review/approve", revision=ann.save("Ann 1 3"))
    assert bob.post("{}/review/assign", assignee="ann").json()["state"] == "approved"
    assert (ann.post("{}/review/start").status_code, state(ann), queue(ann)) == (409, "approved", {})


def test_assigning_again_does_not_restart_the_work(ann, bob):
    bob.post("{}/review/assign", assignee="ann")
    ann.save("Ann 1 3")
    assert bob.post("{}/review/assign", assignee="ann").json()["state"] == "in_review"


def test_labels_that_are_sent_back_give_way_to_the_ones_approved_before(ann, bob):
    bob.post("{}/review/approve", revision=ann.save("Ann 1 3"))
    bob.post("{}/review/approve", revision=ann.save("Ann 1 4"))
    ann.save("Ann 1 4")  # takes the approval over
    bob.post("{}/review/request-changes")
    assert ann.labels()["turns"] == spoken("Ann 1 3")


@pytest.mark.parametrize("how", ["removed", "made a viewer", "closed"])
def test_the_work_of_someone_who_has_gone_comes_back(how, ann, bob, caller, owner, administrator, make_labelled):
    other = make_labelled(name="other.wav")
    bob.post("{}/review/assign", assignee="ann")
    ann.save("Ann 1 3")
    caller(owner, other).post("{}/blind-passes", reviewer="ann")
    member = f"/projects/{other.project_id}/members/ann"
    if how == "closed":
        caller(administrator).send("patch", "/accounts/ann", active=False)
    else:
        caller(owner).send("delete" if how == "removed" else "patch", member, role="viewer")

    assert queue(bob) == queue(caller(owner)) == {"to_assign": ["meeting.wav"]}
    assert bob.get("{}")["assignee"] is bob.post("{}/review/request-changes").json()["assignee"] is None
    assert bob.post("{}/review/assign", assignee="ann").status_code == 422
    assert (other.blind_passes.get().state, other.hidden_from.count()) == ("cancelled", 0)
    bob.post("{}/review/assign", assignee="bob")
    assert (queue(bob), queue(caller(owner))) == ({"assigned": ["meeting.wav"]}, {})


def test_an_owner_decides_in_place_of_someone_who_has_gone(ann, bob, caller, owner, project):
    bob.post("{}/review/assign", assignee="ann")
    ann.save("Ann 1 3")
    bob.send("delete", f"/projects/{project.id}/members/bob")
    assert queue(caller(owner)) == {"to_decide": ["meeting.wav"]}


def test_the_same_decision_from_a_second_tab_is_recorded_once(ann, bob):
    revision = ann.save("Ann 1 3")
    for verdict in ("approve", "approve", "request-changes", "request-changes", "approve"):
        review = bob.post("{}/review/" + verdict, revision=revision).json()
    assert [one["verdict"] for one in review["decisions"]] == ["approved", "changes_requested", "approved"]
