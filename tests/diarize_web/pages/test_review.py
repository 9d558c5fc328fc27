import re

import numpy as np
import pytest
from playwright.sync_api import expect

from diarize_web.review.models import Review, Revision
from tests.fixtures.review import add_run, spoken


@pytest.fixture
def at(labelled):
    return lambda page="": f"/recordings/{labelled.id}/{page}"


@pytest.fixture
def send(signed_in, owner, at):
    """Send a form as the owner, from the recording's page, and give the page that follows."""
    client = signed_in(owner)
    return lambda path, **fields: client.post(path, fields, headers={"Referer": at()}, follow=True).text


def test_history_shows_sittings_and_their_changes_and_restores(ann, bob, at, send, signed_in, viewer):
    first = ann.save("Ann 1 3, S2 4 6, Ann 7 9")
    second = ann.save("Ann 1 3, S2 4 6.5, Ann 7 9")
    head = bob.save("")
    read = signed_in(viewer).get
    page = read(at("history/")).text
    assert "Renamed S1 to Ann; 1 turn moved" in page and "2 saves" in page and "3 turns deleted" in page
    assert "Restore" not in page
    assert "S1 is now" in read(f"/revisions/{second}/?sitting").text
    alone = read(f"/revisions/{second}/").text
    assert "S1 is now" not in alone and "0:04.00–0:06.50" in alone

    assert "bob has saved revision 3" in send(f"/revisions/{first}/restore/", head=second)
    assert "Restored revision 1 by ann, as revision 4" in send(f"/revisions/{first}/restore/", head=head)


def test_combining_names_the_moments_that_were_left_out(ann, bob, send):
    head = ann.save("S1 1 3, S2 4 6, S1 7 8")
    kept = bob.post("{}/revisions", base=None, turns=spoken("S1 1 2, S2 4 6, S1 7 10")).json()["kept"]["id"]
    assert "1 change, at 0:07." in send(f"/revisions/{kept}/combine/", head=head)
    assert ann.labels()["turns"] == spoken("S1 1 2, S2 4 6, S1 7 8")


def test_the_panel_assigns_approves_and_tells_of_newer_edits(ann, at, send, signed_in, owner):
    assert "To review" in send(at("assign/"), assignee="owner")
    assert "meeting.wav" in signed_in(owner).get("/queue/").text
    assert "Approved by owner" in send(at("approve/"), head="")
    assert "Nothing is waiting" in signed_in(owner).get("/queue/").text
    ann.save("Ann 1 3")
    assert "edits newer than the approved" in send(at("request-changes/"), note="<b>Again</b>")
    assert "&lt;b&gt;Again" in signed_in(owner).get(at("history/")).text


def test_a_run_that_the_page_did_not_show_is_not_approved(labelled, at, send, signed_in, owner):
    shown = re.search(r'name="run" value="(.+?)"', signed_in(owner).get(at()).text)[1]
    better = add_run(labelled, "fused", "S1 1 9")
    page = send(at("approve/"), head="", run=shown)
    assert "Nothing was approved" in page and "automatically (Fused)" in page
    assert not Revision.objects.exists()
    assert "Approved by owner" in send(at("approve/"), head="", run=better.id)
    assert Review.of(labelled).approved.origin_run == better


def test_a_finished_blind_pass_opens_beside_the_first(ann, caller, labelled, at, send, owner, signed_in):
    ann.save("Ann 1 3, Cy 4 6, Ann 7 9")
    assert "other than you" in send(at("blind-pass/"), reviewer="owner")
    ann.post("{}/blind-passes", reviewer="owner", start=str(labelled.runs.get().id))
    assert "To label blind" in signed_in(owner).get("/queue/").text
    caller(owner).save("A 1 3, B 4 6, B 7 9")
    page = send(at("blind-pass/finish/"))
    assert "66.7%" in page and "Both started from HMM" in page
    assert "66.7% agreement" in signed_in(owner).get(at()).text


def test_compare_counts_slight_differences_and_lists_the_rest(ann, at, signed_in, viewer):
    ann.save("S1 1.01 3, S2 4 6, S1 7 9")
    page = signed_in(viewer).get(at("compare/")).text
    assert "1 difference of under a quarter" in page and "say the same" not in page
    ann.save("S1 1.01 3, S2 4 5, S1 7 9")
    listed = signed_in(viewer).get(at("compare/")).context["differences"]
    assert [(start_ms, length) for start_ms, length, _ in listed] == [(5000, 1)]


def test_compare_needs_two_sets_of_labels_and_a_sound_collar(ann, at, signed_in, viewer):
    read = signed_in(viewer).get
    assert "Nothing to compare yet" in read(at("compare/")).text
    ann.save("Ann 1 3")
    assert "50.0%" in read(at("compare/")).text
    assert read(at("compare/"), {"collar": "-1"}).status_code == 422


def test_commenting_and_confirming_a_voice_in_the_browser(page, at, labelled, make_labelled, project):
    project.remembers_voices = True
    project.save()
    voice = {"turns": [[4000, 6000, ""]], "vector": np.ones(1, "float32").tobytes(), "model": "one"}
    make_labelled().voice_prints.create(speaker="Cy", person=project.people.create(name="Cy"), **voice)
    labelled.voice_prints.create(speaker="S2", **voice)

    page.goto(at("?t=4.5"))
    expect(page.get_by_role("button", name="At 0:04.5")).to_be_visible()
    page.get_by_label("New comment").fill("Who is <i>this</i>?")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".comment-mark a")).to_have_attribute("title", "Comment at 0:04: Who is <i>this</i>?")
    page.get_by_label("Reply to owner").fill("It is Cy")
    page.keyboard.press("Enter")
    expect(page.locator(".reply")).to_contain_text("It is Cy")
    link = page.get_by_label("Copy a link").get_attribute("href")
    page.get_by_role("button", name="Resolve").click()
    expect(page.locator(".comment-mark")).to_have_count(0)

    page.goto("/queue/")
    page.goto(link)
    expect(page.locator(".player .clock")).to_have_text(re.compile("^0:04.5"))
    expect(page.locator(".thread:target .reply")).to_be_visible()

    page.get_by_label("Yes, S2 is Cy").click()
    expect(page.get_by_role("link", name="Revision 1 by owner", exact=True)).to_be_visible()
    assert Review.of(labelled).head == Revision.objects.get(renamed=[["S2", "Cy"]])
