"""Reading a recording by its words, in Chromium."""

import io
import re

import av
import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from clustering.formats.cues import Cue, write_cues
from diarize_web.recordings.intake import new_recording
from diarize_web.recordings.preparation import prepare
from diarize_web.recordings.references import add_reference
from diarize_web.review.blind import ask_blind_pass
from diarize_web.review.labels import latest_labels
from diarize_web.review.speakers import name_speaker
from diarize_web.review.workflow import approve
from diarize_web.transcripts.files import set_transcript
from tests.fixtures.pages import rttm
from tests.fixtures.review import add_run
from tests.fixtures.words import whisper_json

TALK = [
    "S1 0 4 Shall we <b>begin</b> with the harbour budget?",
    "S2 1.5 2 Mm-hm.",
    "S2 3 7 Yes, the café needs a roof.",
    "S1 8 11 Then it is agreed.",
]


def give_words(user, recording, turns):
    add_run(recording, "hmm", ",".join(" ".join(turn.split()[:3]) for turn in turns))
    words = whisper_json(*turns).replace(b'"score": 0.5', b'"score": 0.2', 1)
    set_transcript(user, recording, ContentFile(words, "words.json"))
    return recording


def film(seconds=12):
    """A WebM file with silent sound."""
    file = io.BytesIO()
    with av.open(file, "w", "webm") as container:
        picture = container.add_stream("libvpx", 5, width=64, height=48)
        sound = container.add_stream("libopus", 16_000, layout="mono")
        for shade in range(5 * seconds):
            container.mux(picture.encode(av.VideoFrame.from_ndarray(np.full((48, 64, 3), 4 * shade, "uint8"))))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 16_000 * seconds), "int16"), layout="mono")
        silence.sample_rate, silence.pts = 16_000, 0
        container.mux([*sound.encode(silence), *sound.encode(), *picture.encode()])
    return ContentFile(file.getvalue(), "meeting.webm")


@pytest.fixture
def meeting(owner, project):
    with new_recording(owner, project, [film()]) as recording:
        pass
    prepare(recording, lambda fraction: None)
    return give_words(owner, recording, TALK)


@pytest.fixture
def long_meeting(owner, project):
    turns = [f"S{1 + n % 2} {5 * n} {5 * n + 4} This is sentence number{n} of many." for n in range(300)]
    return give_words(owner, project.recordings.create(name="Long", duration_ms=1_500_000), turns)


def violations(page, scope):
    page.evaluate(Axe().axe_script)
    return [one["id"] for one in page.evaluate("(scope) => axe.run(scope)", scope)["violations"]]


def word(page, text):
    return page.locator("#paragraphs").get_by_text(text, exact=True)


def test_words_are_read_played_and_downloaded_without_plotly_and_the_video_keeps_step(server, page, meeting):
    page.route("**/plotly.min.js", lambda route: None)  # it never comes
    page.goto(f"/recordings/{meeting.id}/", wait_until="domcontentloaded")
    expect(page.locator(".said p")).to_have_text([turn.split(maxsplit=3)[3] for turn in TALK])
    expect(page.locator(".said.aside p")).to_have_text("Mm-hm.")
    expect(page.locator(".said").nth(2)).to_contain_text("while S1 speaks")
    expect(page.locator(".unsure")).to_have_text("Shall")

    word(page, "Then").click()
    expect(page.locator(".heard")).to_have_text("agreed.")
    page.wait_for_function("() => document.querySelector('video').currentTime > 9")
    page.evaluate("document.querySelector('audio').pause()")
    page.keyboard.press("ArrowUp")
    expect(page.locator(".heard")).to_have_text(["harbour", "Yes,"])
    expect(page.locator("video")).to_be_visible()
    page.wait_for_function("""() => {
      const video = document.querySelector("video");
      return video.paused && Math.abs(video.currentTime - 3) < 0.05;
    }""")

    page.get_by_role("button", name="Download").click()
    page.get_by_label("Format of the transcript").select_option(label="Plain text, names and words only")
    for what, start in [
        ("transcript", b"S1: Shall we"),
        ("labels", b"SPEAKER "),
        ("sound", b"\x1aE"),
        ("clips", b"PK"),
    ]:
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download the {what}").click()
        assert download.value.path().read_bytes().startswith(start)


def test_a_speaker_is_named_and_words_are_quoted_and_commented_on(server, open_page, owner, meeting):
    page = open_page(owner, permissions=["clipboard-read"])
    page.goto(f"/recordings/{meeting.id}/")
    page.locator("#paragraphs").get_by_role("button", name="S2").last.click()
    page.keyboard.type("Zoë\n")
    expect(page.locator(".said .speaker")).to_have_text(["S1", "Zoë", "Zoë", "S1"])

    word(page, "café").hover()
    page.mouse.down()
    word(page, "roof.").hover()
    page.mouse.up()
    assert violations(page, "#transcript") == []
    page.get_by_role("button", name="Copy quotation").click()
    quoted, source = page.evaluate("navigator.clipboard.readText()").split("\n")
    assert quoted == "Zoë (0:04): “café needs a roof.”"
    assert source.startswith(f"meeting.webm, {server.url}/recordings/{meeting.id}/#t=4.")

    page.get_by_role("group", name="Selected words").get_by_role("button", name="Comment").click()
    page.keyboard.type("Which one?")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".commented")).to_have_text(["café", "needs", "a", "roof."])
    assert meeting.comments.get().text == "“café needs a roof.” Which one?"
    page.goto("about:blank")
    page.goto(f"/recordings/{meeting.id}/{meeting.comments.get().anchor}")
    expect(page.locator(".heard")).to_be_in_viewport()
    expect(page.locator(".thread")).to_be_in_viewport()


def test_naming_leaves_the_sound_playing_and_the_page_true(server, page, owner, meeting):
    def name(speaker, typed):
        page.locator("#paragraphs").get_by_role("button", name=speaker).first.click()
        page.keyboard.type(f"{typed}\n")

    page.goto(f"/recordings/{meeting.id}/")
    word(page, "Shall").click()
    sound = page.evaluate_handle("Object.assign(document.querySelector('audio'), { loop: true })")
    name("S1", "Ann")
    expect(page.locator("#review-state")).to_contain_text("Revision 1")
    name("S2", "Bob")
    expect(page.locator(".said .speaker")).to_have_text(["Ann", "Bob", "Bob", "Ann"])
    assert not sound.evaluate("(sound) => sound.paused")
    page.get_by_role("button", name="Approve these").click()
    expect(page.locator("main > .notice")).to_contain_text("Approved.")

    name("Ann", "Anne")
    expect(page.locator("#which-words")).to_contain_text("not approved yet")
    expect(page.locator(".said .speaker").first).to_have_text("Anne")
    name_speaker(owner, meeting, latest_labels(meeting).key, "Bob", "Robert")
    name("Bob", "Bert")
    expect(page.locator(".toast")).to_contain_text("The speakers have changed")
    expect(page.locator(".said .speaker")).to_have_text(["Anne", "Robert", "Robert", "Anne"])


def test_a_selection_can_be_dragged_down_past_where_its_buttons_appear(server, page, meeting):
    page.goto(f"/recordings/{meeting.id}/")
    word(page, "agreed.").scroll_into_view_if_needed()
    word(page, "Yes,").hover()
    page.mouse.down()
    word(page, "café").hover()
    page.wait_for_selector("#quoting:not([hidden])", state="attached")
    word(page, "agreed.").hover(force=True)
    page.mouse.up()
    expect(page.locator("#quoting")).to_be_visible()
    assert "Then it is" in page.evaluate("String(getSelection())")


def test_a_search_leads_to_its_word_with_the_player_in_view(server, open_page, viewer, long_meeting):
    for size in ({"width": 1280, "height": 800}, {"width": 375, "height": 740}):
        page = open_page(viewer, viewport=size)
        page.goto("/search/")
        page.get_by_label("Words", exact=True).fill("NÚMBER250")
        page.keyboard.press("Enter")
        hit = page.get_by_role("link", name="This is sentence number250")
        hit.wait_for()
        assert violations(page, "main") == []
        hit.click()
        expect(page.locator(".heard")).to_have_text("number250")
        expect(page.locator(".heard")).to_be_in_viewport()
        page.locator(".heard").hover(trial=True)  # nothing covers it
        expect(page.locator(".player")).to_be_in_viewport()
        expect(page.locator("[data-rename]")).to_have_count(0)


def test_new_words_come_in_by_themselves_and_a_caption_names_who_else_talks(server, page, owner, labelled):
    def add(*cues):
        set_transcript(owner, labelled, ContentFile(write_cues(cues, "srt").encode(), "a.srt"))
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # as on coming back to the tab

    page.goto(f"/recordings/{labelled.id}/")
    add(Cue(1000, 3000, "Hello."))
    expect(page.locator(".said p")).to_have_text(["Hello."])
    page.wait_for_selector(".js-fill", state="attached")
    add(Cue(1000, 3000, "Hello."), Cue(4000, 8000, "Hi. Well."))
    expect(page.locator(".said p")).to_have_text(["Hello.", "Hi. Well."])
    expect(page.locator(".said").last).to_contain_text("also S1")


def test_other_methods_are_a_click_away_until_there_is_a_reference(server, page, owner, labelled):
    add_run(labelled, "edsc", "S1 1 9")
    page.goto(f"/recordings/{labelled.id}/")
    titles = page.locator(".lane-title")
    expect(titles).to_have_text(["HMM"])
    add_reference(owner, labelled, rttm("Ann 1 9"))
    page.reload()
    expect(titles).to_contain_text(["Reference", "HMM", "EDSC"])
    page.get_by_role("group", name="Lanes shown").get_by_label("HMM").uncheck()
    page.reload()
    expect(titles).to_have_text([re.compile("Reference"), "EDSC"])


def test_a_name_is_refused_if_the_labels_have_changed_and_a_taken_one_merges(site, labelled):
    seen = latest_labels(labelled).key
    site.send("speaker-name", labelled.id, labels=seen, speaker="S1", name=" Ann ")
    assert "have changed" in site.send("speaker-name", labelled.id, labels=seen, speaker="S2", name="Bob").text
    seen = latest_labels(labelled).key
    assert "Give a name" in site.send("speaker-name", labelled.id, labels=seen, speaker="S2", name="\u200b").text
    site.send("speaker-name", labelled.id, labels=seen, speaker="S2", name="Ann")
    assert list(latest_labels(labelled).diarization.speakers) == ["Ann"]


def test_a_name_given_after_approval_is_shown_as_not_approved(site, owner, labelled):
    give_words(owner, labelled, TALK)
    approve(owner, labelled, None, seen_run=latest_labels(labelled).run.id, seen_words=labelled.transcript.version)
    named = site.send("speaker-name", labelled.id, labels=latest_labels(labelled).key, speaker="S1", name="Ann")
    assert ("Ann" in named.context["shown"].slots, "not approved yet" in named.text) == (True, True)
    approved = site.open("recording", labelled.id).context
    assert ("S1" in approved["shown"].slots, approved["may_rename"]) == (True, False)


def test_the_video_is_served_to_those_who_may_hear_and_goes_with_the_audio(
    site, signed_in, owner, reviewer, stranger, meeting
):
    def status(user):
        address = f"/api/v1/recordings/{meeting.id}/files/1/video"
        return signed_in(user).get(address, headers={"Range": "bytes=0-99"}).status_code

    ask_blind_pass(owner, meeting, reviewer)
    assert [status(user) for user in (owner, reviewer, stranger)] == [206, 206, 404]
    audio = f"/api/v1/recordings/{meeting.id}/audio"
    site.client.delete(audio)
    assert status(owner) == site.client.get(audio).status_code >= 400
    assert "<video" not in site.open("recording", meeting.id).text
