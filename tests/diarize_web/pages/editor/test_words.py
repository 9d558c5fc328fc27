"""Correcting words, in Chromium. The turns at the start are conftest's TURNS."""

import json
import random

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from diarize_web.review.blind import ask_blind_pass
from diarize_web.review.workflow import approve
from diarize_web.transcripts.files import set_transcript
from diarize_web.transcripts.reading import read
from tests.fixtures.words import whisper_json

SAID = ["S1 1 3 Shall we begin? Yes please.", "S1 4 6 The bud get is late.", "S2 10 12 Whose bud get? Buddy's."]
DOUBTFUL = {"late.", "Whose"}
TO_FIRST_WORD = "Escape Escape Home Shift+ArrowRight"


@pytest.fixture(autouse=True)
def transcript(recording, owner):
    content = json.loads(whisper_json(*SAID))
    for word in (word for segment in content["segments"] for word in segment["words"]):
        word["score"] = 0.2 if word["word"] in DOUBTFUL else 0.9
    set_transcript(owner, recording, ContentFile(json.dumps(content).encode(), "words.json"))


def stored(editor):
    return read(editor.user, editor.recording, "head").paragraphs


def said(editor):
    """Save now, and give the text that the server then has, which the page must be showing too."""
    editor.saved()
    paragraphs = stored(editor)
    expect(editor.page.locator("#words p")).to_have_text([one.text for one in paragraphs])
    expect(editor.page.locator("#words strong")).to_have_text([one.speaker for one in paragraphs])
    return [f"{one.speaker}: {one.text}" for one in paragraphs]


def times(editor):
    return [(word.start_ms, word.end_ms) for one in stored(editor) for word in one.words]


def retype(editor, word, text):
    editor.page.locator("#words span").get_by_text(word, exact=True).first.click()
    editor.page.keyboard.type(text + "\n")


def test_words_and_turns_are_corrected_by_keyboard_with_one_undo(editor):
    page, at_first = editor.page, (times(editor), editor.stored())
    editor.press(TO_FIRST_WORD + " ArrowRight" * 3 + " Shift+ArrowRight 0 2")  # a wrong number first
    expect(page.locator("#words strong")).to_have_text(["S1", "S2", "S1", "S2"])
    editor.press("Tab")
    page.keyboard.type("ready")
    editor.press("Tab Control+Enter")
    expect(editor.message).to_have_text("No doubtful word is left.")
    assert times(editor) == at_first[0]

    editor.press("Control+f")
    page.keyboard.type("bud get")
    editor.press("Tab b u d g e t")
    expect(page.locator("#finding output")).to_have_text("2 of 2")
    editor.press("Control+Enter Escape")
    assert said(editor) == [
        "S1: Shall we begin?",
        "S2: Yes please.",
        "S1: The budget is ready.",
        "S2: Whose budget? Buddy's.",
    ]
    given = at_first[0][3][0]
    assert editor.stored()[:2] == [(1000, given, "S1"), (given, 3000, "S2")]

    editor.press("Control+z " * 4)
    assert said(editor) == ["S1: Shall we begin? Yes please. The bud get is late.", "S2: Whose bud get? Buddy's."]
    assert (times(editor), editor.stored()) == at_first
    expect(page.locator("#doubtful-words")).to_have_text("2 doubtful words")
    editor.press("Control+y Control+y")
    editor.press("Escape ArrowUp Enter")  # a turn in which nothing was heard
    page.keyboard.type("Very good.\n")
    assert said(editor)[1:3] == ["S2: Yes please.", "S1: The bud get is ready. Very good."]
    assert times(editor)[11][1] == 9000


def test_words_follow_their_turn_and_outlive_a_lost_connection_and_a_reload(editor):
    page = editor.page
    page.route("**/api/v1/**/{corrections,revisions}", lambda route: route.abort())
    page.evaluate("() => { fetch = () => Promise.reject() }")
    editor.press("ArrowDown 2")
    expect(page.locator("#words strong")).to_have_text(["S2", "S1", "S2"])
    retype(editor, "begin?", "start now")
    editor.press("ArrowRight Delete Control+s")
    expect(editor.save_state).to_have_text("Not saved: no connection")
    editor.open()
    expect(page.locator("#words p").first).to_have_text("Shall we start now? please.")
    page.unroute("**/api/v1/**/{corrections,revisions}")
    assert said(editor)[0] == "S2: Shall we start now? please."
    summaries = [(one.author, one.summary) for one in editor.recording.transcript.corrections.all()]
    assert {author for author, _ in summaries} == {editor.user}
    assert "Changed “begin?” to “start now?”" in summaries[-1][1]


def test_a_save_that_a_closing_editor_sent_is_neither_called_unsaved_nor_made_twice(editor):
    page, recording = editor.page, editor.recording
    page.evaluate("() => { const send = fetch; fetch = (...call) => (send(...call), new Promise(() => {})) }")
    editor.press("ArrowDown 2")
    retype(editor, "begin?", "start")
    page.goto(f"/recordings/{recording.id}/")
    page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes('draft'))")
    expect(page.locator(".said").first).to_contain_text("S2")
    expect(page.locator(".said p").first).to_contain_text("Shall we start?")
    expect(page.locator("main")).not_to_contain_text("not saved yet")
    assert (recording.revisions.count(), recording.transcript.corrections.count()) == (1, 1)


def test_the_history_lists_every_changed_word_and_which_are_approved(editor, owner):
    page, recording = editor.page, editor.recording
    for old, new in [("Shall", "Can"), ("Yes", "No"), ("late.", "lost"), ("Whose", "Which")]:
        retype(editor, old, new)
    editor.saved()
    approve(owner, recording, None, seen_run=recording.runs.get().id)
    retype(editor.open(), "begin?", "start")
    page.get_by_role("link", name="Done").click()
    expect(page.locator(".said p").first).to_contain_text("Can we start?")
    page.get_by_role("button", name="Download").click()
    page.get_by_label("Format of the transcript").select_option(label="Plain text, names and words only")
    for version, text in [("With the newer edits", "start?"), ("As approved, without the newer edits", "begin?")]:
        page.get_by_label("Version").select_option(label=version)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the transcript").click()
        assert f"Can we {text}" in download.value.path().read_text()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="See the changed words").click()
    expect(page.locator(".history .badge")).to_have_text(["Not approved yet", "Approved"])
    expect(page.locator("main")).to_contain_text("Changed “Whose” to “Which”")


def test_on_a_phone_the_commands_stay_in_view_with_the_words(open_editor, reviewer):
    page = open_editor(reviewer, viewport={"width": 375, "height": 700}, has_touch=True).page
    page.locator("#words").evaluate("(box) => box.scrollIntoView({ block: 'center' })")
    page.locator("#words").get_by_text("late.").tap()
    expect(page.get_by_role("button", name="Edit text").first).to_be_in_viewport(ratio=1)
    expect(page.locator("#words .chosen")).to_be_in_viewport()


def test_two_people_collide_only_on_the_same_word(open_editor, owner, reviewer):
    first, second = open_editor(owner), open_editor(reviewer)
    second.page.context.set_offline(True)
    retype(second, "Whose", "Which")
    retype(second, "late.", "lost")
    retype(first, "Shall", "Can")
    retype(first, "late.", "early")
    first.saved()
    second.page.context.set_offline(False)
    assert said(second) == ["S1: Can we begin? Yes please. The bud get is early.", "S2: Which bud get? Buddy's."]
    expect(second.page.locator("#word-clash-list")).to_contain_text("“lost.”")
    first.press("Control+z")
    assert said(first) == ["S1: Can we begin? Yes please. The bud get is late.", "S2: Which bud get? Buddy's."]

    for editor, word, key in [(first, "please.", "2"), (second, "Buddy's.", "1")]:
        editor.page.get_by_text(word, exact=True).click()
        editor.press(key)
        text = said(editor)
    assert (text[1], text[-1]) == ("S2: please.", "S1: Buddy's.")


def test_the_mouse_selects_words_and_only_what_applies_is_offered_accessibly(open_editor, reviewer):
    editor = open_editor(reviewer)
    page = editor.page

    def offered():
        return page.locator("#toolbar button:visible").evaluate_all("all => all.map((one) => one.firstChild.data)")

    assert offered() == ["Next doubtful word", "Next turn", "Next doubtful turn", "Mark from here"]
    page.get_by_text("Yes", exact=True).hover(position={"x": 2, "y": 8})
    page.mouse.down()
    last = page.get_by_text("please.").bounding_box()
    page.mouse.move(last["x"] + 20, last["y"] + 8, steps=5)
    page.mouse.up()
    expect(page.locator(".chosen")).to_have_text(["Yes", "please."])
    assert offered() == ["Play", "Edit text", "Delete words", "Next doubtful word", "Change speaker"]
    page.get_by_role("button", name="Change speaker").click()
    page.keyboard.type("<b>Cy</b>\n")
    assert said(editor)[1] == "<b>Cy</b>: Yes please."
    page.get_by_role("button", name="Find and replace").click()
    page.get_by_text("Whose").dblclick()
    expect(page.get_by_label("What S2 says")).to_be_focused()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert Axe().run(page).response["violations"] == []


def test_a_blind_pass_shows_no_words(recording, signed_in, owner, reviewer):
    ask_blind_pass(owner, recording, reviewer)
    assert 'id="words"' not in signed_in(reviewer).get(f"/recordings/{recording.id}/correct/").text


RESPELL = """async (cases) => {
  const { respell } = await import("/static/diarize_web/editor/words/spelling.js");
  const { textOf } = await import("/static/diarize_web/words.js");
  return cases.map(([words, text]) => [respell(words, text), textOf(respell(words, text))]);
}"""


def test_any_typing_reads_as_typed_in_the_order_of_time_and_spares_the_rest(editor):
    rng, cases = random.Random(0), []
    for _ in range(300):
        vocabulary, space = rng.choice(
            [(["a", "cat", "Sat,", "on", "(it)."], " "), (["我们", "开始", "吧。", "好"], "")]
        )
        texts = ["first", *rng.choices(vocabulary, k=rng.randint(1, 8)), "last"]
        step = rng.choice([0.002, 0.3, 1])
        words = [
            {"start": round(at * step, 3), "end": round(at * step + min(step, 0.3), 3), "text": text}
            | {"attached": bool(at and not space), "origin": []}
            for at, text in enumerate(texts)
        ]
        cut = rng.randint(1, len(texts) - 1)
        texts[cut : min(cut + rng.randint(0, 2), len(texts) - 1)] = rng.choices(
            [*vocabulary, "新"], k=rng.randint(0, 4)
        )
        cases.append((words, space.join(texts)))
    for (words, text), (typed, reads) in zip(cases, editor.page.evaluate(RESPELL, cases), strict=True):
        starts = [word["start"] for word in typed]
        assert (reads, typed[0]) == (text, words[0])
        assert starts == sorted(set(starts)) and all(word["start"] <= word["end"] for word in typed)
        assert typed[-1] == words[-1] or words[1]["start"] < 0.01
