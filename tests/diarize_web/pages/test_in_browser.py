"""The main job in Chromium, through a real server and worker."""

import re

import pytest
from playwright.sync_api import expect

import clustering
from diarize_web.teams.invitations import invite_first_administrator
from tests.fixtures.jobs import DUET_RTTM
from tests.fixtures.people import PASSWORD


def chosen(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def stage(page, expression):
    return page.evaluate(f"import('/static/diarize_web/stage.js').then(({{player, timeline}}) => {expression})")


@pytest.fixture
def upload_page(page, project):
    project.default_methods = ["edsc"]
    project.save()
    page.goto(f"/projects/{project.id}/upload/")
    return page


def test_from_the_first_account_to_a_downloaded_rttm(open_page, duet, tmp_path):
    page = open_page()
    page.goto(f"/join/{invite_first_administrator()}/")
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("link", name="Upload recordings").click()
    page.set_input_files("#files", [chosen("réunion 1.wav", duet.read_bytes()), chosen("réunion 1.rttm", DUET_RTTM)])
    page.get_by_text("Methods and options").click()
    for method in ("fused", "hmm", "mgsc"):
        page.locator(f"[name=methods][value={method}]").uncheck()
    page.get_by_role("button", name="Upload and run").click()

    expect(page.locator(".lane-title")).to_have_text([re.compile("Reference"), "EDSC"])
    expect(page.locator("#scores tbody tr")).to_have_count(1)
    page.locator(".chart").scroll_into_view_if_needed()
    expect(page.locator(".chart .point")).to_have_count(4)

    area = page.locator(".timeline-area")
    area.click(position={"x": area.bounding_box()["width"] / 2, "y": 40})
    expect(page.locator("[data-control=clock]")).to_have_text(re.compile(r"0:0[7-9]|0:1"))
    page.get_by_label("Zoom in").click()
    assert stage(page, "timeline.view[1] - timeline.view[0]") == pytest.approx(6.5)
    page.get_by_label("Channel", exact=True).select_option("left")
    stage(page, "player.pause()")
    page.get_by_label("Show the whole recording").click()
    width = area.bounding_box()["width"]
    area.drag_to(area, source_position={"x": width / 13, "y": 40}, target_position={"x": width * 3 / 13, "y": 40})
    assert stage(page, "timeline.view") == pytest.approx([1, 3], abs=0.05)

    page.get_by_role("button", name="Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the labels").click()
    assert download.value.suggested_filename == "réunion 1.rttm"
    download.value.save_as(tmp_path / "found.rttm")
    (tmp_path / "truth.rttm").write_bytes(DUET_RTTM)
    assert clustering.score(tmp_path / "truth.rttm", tmp_path / "found.rttm").der < 10


def test_bad_files_are_refused_with_their_cause_and_the_rest_is_kept(upload_page, project, duet):
    page, sound = upload_page, duet.read_bytes()
    files = {"a.wav": sound, "a.rttm": DUET_RTTM, "b.wav": b"not sound", "c.wav": sound, "c.rttm": b"SPEAKER c 1 x"}
    page.set_input_files("#files", [chosen(*file) for file in files.items()])
    page.get_by_role("button", name="Upload and run").click()

    expect(page.locator("#outcome")).to_contain_text("2 of 3 uploaded")
    expect(page.locator("#recordings .error")).to_contain_text("b.wav")
    expect(page.locator("#recordings .warning")).to_contain_text("line 1")
    assert {one.name: bool(one.reference) for one in project.recordings.all()} == {"a.wav": True, "c.wav": False}
    page.get_by_role("link", name="Go to the recordings").click()
    expect(page.locator(".recordings .badge.success")).to_have_count(2)


def test_references_are_matched_by_name_or_by_an_id_inside_but_never_guessed(upload_page):
    files = dict.fromkeys(["Board.wav", "duet.mp3", "tie.wav", "board.TextGrid", "tie.csv", "tie.vtt"], b"x")
    upload_page.set_input_files("#files", [chosen(*file) for file in (files | {"corpus.rttm": DUET_RTTM}).items()])
    expect(upload_page.locator("#recordings option:checked")).to_have_text(
        ["board.TextGrid", "corpus.rttm", "No reference"]
    )
    expect(upload_page.locator("#spare-labels .notice")).to_have_count(2)


def test_parts_become_one_recording_in_the_order_shown(upload_page, project, duet):
    page = upload_page
    page.set_input_files("#files", [chosen(f"part {number}.wav", duet.read_bytes()) for number in (10, 2, 3)])
    page.get_by_label("Parts of one recording").check()
    page.get_by_label("Move part 3.wav up").click()
    page.get_by_label("Number of speakers").fill("2")
    page.get_by_role("button", name="Upload and run").click()

    expect(page.locator(".lane-title")).to_have_count(1)
    recording = project.recordings.get()
    assert [part.name for part in recording.originals.all()] == ["part 3.wav", "part 2.wav", "part 10.wav"]
    assert (recording.duration_ms, recording.runs.get().options["speakers"]) == (39_000, 2)
