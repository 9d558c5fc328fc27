"""Work is never lost, in Chromium. The turns at the start are conftest's TURNS."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from clustering.timeline import Diarization, Turn
from diarize_web.review.blind import ask_blind_pass
from diarize_web.review.revisions import combine_revision, save_revision
from tests.fixtures.people import PASSWORD

FIRST_TO_S2 = "Escape Home ArrowDown 2"


def speakers(turns):
    return " ".join(speaker for *_, speaker in turns)


def test_work_saves_itself_and_a_reload_picks_up_at_the_same_place(editor):
    editor.press("ArrowDown ArrowDown 2 z Home .")
    expect(editor.save_state).to_have_text("Saved")
    assert speakers(editor.stored()) == "S1 S2 S1 S2"
    place = editor.stage("[player.time, ...timeline.view]")
    assert editor.open().stage("[player.time, ...timeline.view]") == pytest.approx(place) == [4.1, 3, 7]
    expect(editor.selection).to_contain_text("S2")


def test_work_survives_a_lost_connection(editor):
    editor.page.context.set_offline(True)
    editor.press(FIRST_TO_S2 + " Control+s")
    expect(editor.save_state).to_have_text("Not saved: no connection")
    editor.page.locator("#editor").press("p")
    editor.page.context.set_offline(False)
    expect(editor.save_state).to_have_text("Saved")
    assert editor.stored()[0] == (1000, 3050, "S2")


def test_unsaved_work_survives_a_reload(editor):
    editor.page.route("**/revisions", lambda route: route.abort())
    editor.page.evaluate("() => { fetch = () => Promise.reject() }")  # a closing page's last save escapes the route
    editor.press(FIRST_TO_S2)
    editor.open()
    expect(editor.message).to_contain_text("Restored")
    assert not editor.recording.revisions.exists()
    editor.page.unroute("**/revisions")
    assert speakers(editor.saved()) == "S2 S1 S1 S2"
    assert not editor.page.evaluate("Object.keys(localStorage).filter((key) => key.includes('draft'))")


def test_a_save_whose_answer_was_cut_off_does_not_collide_with_itself(editor):
    editor.page.route("**/revisions", lambda route: route.fulfill(response=route.fetch(), body='{"id": "'))
    editor.press(FIRST_TO_S2 + " Control+s")
    expect(editor.save_state).to_have_text("Not saved: no connection")
    editor.page.locator("#editor").press("p")
    editor.open().page.unroute("**/revisions")
    assert editor.saved()[0] == (1000, 3050, "S2")
    assert [revision.kind for revision in editor.recording.revisions.all()] == ["edit", "edit"]


def test_work_is_not_saved_under_the_name_of_someone_else_who_signs_in(editor, signed_in, owner, server):
    session = signed_in(owner).cookies["sessionid"]
    editor.page.context.add_cookies([{"name": session.key, "value": session.value, "url": server.url}])
    editor.press(FIRST_TO_S2 + " Control+s")
    expect(editor.save_state).to_have_text("Not saved: signed out")
    assert not editor.recording.revisions.exists()


def test_work_survives_an_expired_sign_in(editor):
    Session.objects.all().delete()
    editor.press(FIRST_TO_S2 + " Control+s")
    with editor.page.context.expect_page() as opened:
        editor.page.get_by_role("link", name="Sign in, in a new tab").click()
    opened.value.locator("[name=login]").fill("reviewer")
    opened.value.locator("[name=password]").fill(PASSWORD)
    opened.value.keyboard.press("Enter")
    expect(editor.save_state).to_have_text("Saved")
    assert speakers(editor.stored()) == "S2 S1 S1 S2"


@pytest.mark.parametrize(
    ("choice", "outcome"),
    [("Combine both", "S2 S2 S1"), ("Keep mine", "S1 S2 S1"), ("Take theirs", "S2 S1 S1 S2")],
)
def test_two_reviewers_collide(open_editor, owner, reviewer, choice, outcome):
    first, second = open_editor(owner), open_editor(reviewer)
    first.press(FIRST_TO_S2)
    first.saved()
    second.press("n 2 Control+s")
    expect(second.page.get_by_role("alert")).to_contain_text("owner saved")
    assert speakers(second.stored()) == "S2 S1 S1 S2"
    assert (
        speakers((0, turn.speaker) for turn in second.recording.revisions.get(kind="kept").diarization) == "S1 S2 S1 S2"
    )

    second.press("n x")  # editing goes on while the question stands
    second.page.get_by_role("button", name=choice).dblclick()
    expect(second.save_state).to_have_text("Saved")
    assert speakers(second.stored()) == outcome
    if choice != "Keep mine":
        second.press("u")
        expect(second.message).to_contain_text("Nothing to undo")
    second.press("Escape Home ArrowDown p")
    assert speakers(second.saved()) == outcome


def test_clashes_are_listed_after_a_double_click_and_notices_leave_play_free(open_editor, owner, reviewer):
    first, second = open_editor(owner), open_editor(reviewer, viewport={"width": 390, "height": 700})
    first.press(FIRST_TO_S2)
    first.saved()
    second.press("ArrowDown x Control+s")
    second.page.get_by_role("button", name="Hide").click()
    second.page.get_by_role("button", name="Why?").click()
    second.page.get_by_role("button", name="Play", exact=True).click(trial=True)
    second.page.get_by_role("button", name="Combine both").dblclick()
    expect(second.page.locator("#clash-list")).to_have_text("0:01")


def test_work_that_was_combined_in_the_history_collides_no_more(recording, editor, owner, reviewer):
    head = save_revision(owner, recording, recording.runs.get().diarization.renamed({"S1": "Zoe"}), base=None)
    editor.press(FIRST_TO_S2 + " Control+s")
    expect(editor.page.get_by_role("alert")).to_contain_text("owner saved")
    expect(editor.save_state).to_have_text("Not saved")
    combine_revision(reviewer, recording.revisions.get(kind="kept"), head.id)
    expect(editor.open().save_state).to_have_text("Saved")
    assert (speakers(editor.stored()), recording.revisions.count()) == ("S2 Zoe Zoe S2", 3)


def test_a_named_speaker_without_a_turn_is_there_after_a_reload(editor):
    editor.page.get_by_role("button", name="Add a speaker").click()
    editor.page.keyboard.type("Cy\n")
    expect(editor.save_state).to_have_text("No changes")
    editor.open().press("Escape Home ArrowDown 3")
    assert speakers(editor.saved()) == "Cy S1 S1 S2"


def test_unsent_work_is_told_of_elsewhere_and_saved_before_other_labels_are_opened(recording, editor):
    editor.page.evaluate("() => { fetch = () => Promise.reject() }")
    editor.page.route("**/revisions", lambda route: route.abort())
    editor.press(FIRST_TO_S2)
    editor.page.goto("/")
    expect(editor.page.locator("main")).to_contain_text(f"corrections to {recording.name} are not saved")
    editor.page.unroute("**/revisions")
    editor.open(f"?from={recording.runs.get().id}")
    assert speakers(editor.stored()) == "S2 S1 S1 S2"
    editor.press("Escape Home ArrowDown ArrowDown 2")
    assert speakers(editor.saved()) == "S1 S2 S1 S2"
    editor.page.get_by_role("link", name="Go on from that instead").click()
    editor.page.wait_for_selector("#editor[data-ready]")
    assert speakers(editor.saved()) == "S2 S1 S1 S2"


def test_a_speaker_whom_a_colleague_renamed_keeps_their_key(recording, editor, owner):
    save_revision(owner, recording, recording.runs.get().diarization.renamed({"S1": "Zoe"}), base=None)
    editor.press(FIRST_TO_S2 + " Control+s")
    editor.page.get_by_role("button", name="Combine both").click()
    expect(editor.save_state).to_have_text("Saved")
    assert speakers(editor.stored()) == "S2 Zoe Zoe S2"
    editor.press("Escape Home ArrowDown 1")
    assert speakers(editor.saved()) == "Zoe Zoe Zoe S2"


def test_starting_from_a_run_replaces_the_latest_revision_only_once_edited(recording, open_editor, owner, reviewer):
    earlier = save_revision(owner, recording, Diarization([Turn(0, 500, "Ann")]), base=None)
    editor = open_editor(reviewer, f"?from={recording.runs.get().id}#t=7.5")
    expect(editor.selection).to_contain_text("0:07.00")
    assert editor.stored() == [(0, 500, "Ann")]
    editor.press("2")
    editor.page.get_by_role("link", name="Done").click()  # saves before it leaves
    editor.page.wait_for_url(f"**/{recording.id}/")
    assert speakers(editor.stored()) == "S1 S1 S2 S2"
    assert recording.revisions.first().parent == earlier


def test_a_blind_pass_from_an_empty_timeline(recording, open_editor, owner, reviewer):
    first = save_revision(owner, recording, Diarization([Turn(0, 500, "Ann")]), base=None)
    blind_pass = ask_blind_pass(owner, recording, reviewer)
    editor = open_editor(reviewer)
    editor.press("ArrowRight m ArrowRight ArrowRight 1")
    finish = editor.page.get_by_role("button", name="Finish the pass")
    editor.page.evaluate("() => { const ask = confirm; window.confirm = () => !(window.confirm = ask); }")  # no, once
    finish.click()
    editor.saved()
    editor.press("ArrowRight m ArrowRight 2")
    assert "Ann" not in editor.page.locator("main").inner_text()
    with editor.page.expect_navigation():
        finish.click()
    blind_pass.refresh_from_db()
    assert blind_pass.state == "finished"
    assert blind_pass.head.diarization == Diarization([Turn(1000, 3000, "S1"), Turn(4000, 5000, "S2")])
    assert recording.review.head == first
