"""Keys and mouse, in Chromium. The turns at the start are conftest's TURNS."""

import json
import random
import time

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from clustering.formats.label_file import clean_name
from clustering.scoring.matching import best_matching
from clustering.timeline import Diarization, Turn
from diarize_web.recordings.references import set_reference
from tests.harness.installation import wait_for

TRUTH = [(1000, 3000, "Ann"), (2000, 2500, "Cy"), (4000, 6000, "Bob"), (7000, 9000, "Ann"), (10000, 12000, "Bob")]


def test_a_whole_correction_by_keyboard_alone(editor):
    editor.press("n")
    expect(editor.selection).to_contain_text("confidence 30%")
    editor.press("2 F2")
    editor.page.keyboard.type("Bob x2")  # keys that are commands anywhere else
    editor.press("Enter ArrowDown Home ArrowRight s 0 p p Shift+Q")
    editor.press("Home m . . . Shift+Digit2")
    editor.press("Escape n End , , ]")
    editor.press("Escape Home ArrowDown x")
    assert editor.saved() == [
        (4000, 6000, "Bob x2"),
        (7000, 7950, "S1"),
        (7950, 8250, "Bob x2"),
        (7950, 9100, "S3"),
        (10000, 11800, "Bob x2"),
    ]
    expect(editor.page.locator("#doubts-left")).to_have_text("No doubtful turns")

    editor.press("u " * 10)
    assert editor.saved() == [(1000, 3000, "S1"), (4000, 6000, "S1"), (7000, 9000, "S1"), (10000, 12000, "S2")]
    editor.press("Control+Shift+Z y")
    assert editor.saved()[1] == (4000, 6000, "Bob x2")


def test_joining_merging_and_giving_by_name(editor):
    editor.press("ArrowDown j Shift+ArrowDown g")
    editor.page.keyboard.type("Zoë")
    editor.press("Enter")
    assert editor.saved() == [(1000, 6000, "Zoë"), (7000, 9000, "Zoë"), (10000, 12000, "S2")]
    editor.press("ArrowDown Shift+G z Enter")
    assert {speaker for *_, speaker in editor.saved()} == {"Zoë"}


def test_listening_keys_and_a_view_that_stays(editor):
    editor.press("> l ArrowDown")
    assert editor.stage("[player.rate, player.channel]") == [1.25, "left"]
    wait_for(lambda: not editor.stage("player.playing"), "the turn to end")
    assert 3 <= editor.stage("player.time") < 12

    editor.press("z Home . s 2 w u Shift+Digit1")
    assert editor.stage("timeline.view") == [0, 4]

    editor.press("ArrowDown ArrowDown ArrowDown End Space")
    expect(editor.selection).to_contain_text("0:10.00")  # the selection follows what is heard


def test_a_key_that_does_not_apply_says_why_and_changes_nothing(editor):
    for key, reason in [
        ("1", "Select a turn"),
        ("s", "inside a turn"),
        ("u", "Nothing to undo"),
        ("9", "no speaker 9"),
    ]:
        editor.press(key)
        expect(editor.message).to_contain_text(reason)
    expect(editor.save_state).to_have_text("No changes")


def test_doubts_include_what_other_methods_dispute(recording, add_run, open_editor, reviewer):
    add_run(recording, [(1000, 6000, "a"), (7500, 12000, "b")], "hmm")
    editor = open_editor(reviewer)
    editor.press("n c")
    expect(editor.selection).to_contain_text("methods disagree")
    expect(editor.selection).to_contain_text("0:07.00")
    editor.press("c")
    editor.saved()
    expect(editor.open().page.locator("#doubts-left")).to_have_text("1 doubtful turn")


def test_stepping_through_differences_and_taking_the_reference(recording, open_editor, owner):
    set_reference(owner, recording, Diarization(Turn(*turn) for turn in TRUTH), "truth.rttm")
    editor = open_editor(owner)
    editor.page.get_by_label("Compare with").select_option("reference")
    expect(editor.page.locator(".lane-title")).to_have_count(2)
    editor.press("d End t d End t d")
    expect(editor.message).to_have_text("No difference is left.")
    names = {"Ann": "S1", "Bob": "S2", "Cy": "Cy"}
    assert editor.saved() == [(start, end, names[speaker]) for start, end, speaker in TRUTH]


def test_the_mouse_moves_boundaries_and_turns_and_adds_them(editor):
    editor.drag((3, 0), (3.5, 0))
    editor.drag((5, 0), (5, 1))
    editor.drag((2, 1), (2.6, 1))
    editor.drag((7.5, 0), (8.5, 0))
    editor.page.get_by_role("button", name="Delete").click()
    editor.page.mouse.click(*editor.point(11, 1))
    editor.page.get_by_role("button", name="Split here").click()
    editor.page.get_by_role("button", name="Give the selection to S1").click()
    assert [(round(start, -2), round(end, -2), speaker) for start, end, speaker in editor.saved()] == [
        (1000, 3500, "S1"),
        (2000, 2600, "S2"),
        (4000, 6000, "S2"),
        (7000, 7500, "S1"),
        (8500, 9000, "S1"),
        (10000, 11000, "S2"),
        (11000, 12000, "S1"),
    ]
    editor.press("Space")  # not a second press of the button that was clicked last
    assert editor.stage("player.playing")


OVERLAPPED = [(1000, 9000, "S1"), (3000, 3600, "S2"), (10000, 12000, "S3")]


@pytest.mark.parametrize(
    ("keys", "turns"),
    [
        (
            "m ArrowRight ArrowRight 1 3",
            [(1000, 2000, "S1"), (2000, 4000, "S3"), (3000, 3600, "S2"), (4000, 9000, "S1")],
        ),
        ("ArrowDown 1 Control+s 3", [(1000, 9000, "S1"), (3000, 3600, "S3")]),
        ("s q", [(1000, 1950, "S1"), (1950, 9000, "S1"), (3000, 3600, "S2")]),
    ],
    ids=["a part is given, and the overlap stays", "a wrong key, then the right one", "a split is nudged"],
)
def test_an_edit_does_what_was_asked_and_nothing_else(recording, add_run, open_editor, reviewer, keys, turns):
    add_run(recording, OVERLAPPED)
    editor = open_editor(reviewer, "#t=2")
    editor.press(keys)
    assert editor.saved() == [*turns, OVERLAPPED[-1]]


def test_a_finger_scrolls_unless_it_holds_a_turn_first(recording, add_run, open_editor, reviewer):
    add_run(recording, OVERLAPPED)
    editor = open_editor(reviewer, has_touch=True, is_mobile=True, viewport={"width": 390, "height": 640})
    page, touch = editor.page, editor.page.context.new_cdp_session(editor.page)

    def swipe(pixels, held_seconds):
        x, y = editor.point(6, 0)
        began = time.time()
        steps = [("touchStart", 0), *(("touchMove", step / 4) for step in range(1, 5)), ("touchEnd", 1)]
        for kind, share in steps:
            points = [] if kind == "touchEnd" else [{"x": x, "y": y + share * pixels}]
            at = began + (share and held_seconds + share / 5)
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at})

    page.touchscreen.tap(*editor.point(6, 0))
    expect(editor.selection).to_contain_text("S1")
    page.evaluate("scrollTo(0, 100)")
    swipe(60, held_seconds=0)
    wait_for(lambda: page.evaluate("scrollY") < 100, "the page to scroll")
    expect(editor.save_state).to_have_text("No changes")
    expect(page.locator(".preview")).to_have_count(0)

    swipe(60, held_seconds=0.5)
    assert editor.saved()[0] == (1000, 9000, "S3")

    editor.press("m")
    page.touchscreen.tap(*editor.point(8, 1))
    expect(editor.selection).to_contain_text("Marked span")


def test_speakers_are_matched_as_the_server_matches_them(editor):
    rng = random.Random(0)
    tables = [{(a, b): rng.randint(1, 9) for a in "ABCDE" for b in "wxyz" if rng.random() < 0.6} for _ in range(200)]
    matchings = editor.page.evaluate(
        """async (tables) => {
          const { bestMatching } = await import("/static/diarize_web/editor/matching.js");
          return tables.map((pairs) => Object.fromEntries(bestMatching(pairs)));
        }""",
        [[{"our": a, "their": b, "shared": gain} for (a, b), gain in table.items()] for table in tables],
    )
    for table, found in zip(tables, matchings, strict=True):
        ours, servers = (sum(table[a, b] for b, a in one.items()) for one in (found, best_matching(table)))
        assert (ours, len(set(found.values()))) == (servers, len(found))


def test_names_are_cleaned_as_the_server_cleans_them(editor):
    names = [" Zoe\u0308\t Li ", "A\u2060nn", "A\ufeffnn\u200b", "\x1cB\x85o\xa0\u3000b\uffff", "😀 \u200b 李"]
    cleaned = editor.page.evaluate(
        "async (names) => names.map((await import('/static/diarize_web/editor/name-dialog.js')).cleanName)", names
    )
    assert cleaned == list(map(clean_name, names)) == ["Zoë Li", "Ann", "Ann", "B o b", "😀 李"]


def test_names_stay_text(recording, add_run, open_editor, reviewer):
    names = ["<img src=x onerror=alert(1)>", "</script><b>bold</b>", "__proto__"]
    add_run(recording, [(1000 * index, 1000 * index + 900, name) for index, name in enumerate(names)])
    editor = open_editor(reviewer)
    editor.press("ArrowDown F2")
    editor.page.keyboard.type('"><i>x</i>')
    editor.press("Enter")
    expect(editor.message).to_have_text(f'Renamed {names[0]} to "><i>x</i>')
    editor.press("g")
    expect(editor.page.locator(".choices")).to_contain_text(names[1])
    expect(editor.page.locator("#editor :is(img, b, i:not([class]))")).to_have_count(0)
    editor.press("Escape")
    assert [speaker for *_, speaker in editor.saved()] == ['"><i>x</i>', *names[1:]]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(open_editor, reviewer, scheme):
    editor = open_editor(reviewer, color_scheme=scheme)
    editor.page.route("**/revisions", lambda route: route.abort())
    editor.press("n w Control+s n")
    expect(editor.page.locator("[data-notice=offline]")).to_be_visible()
    for keys in ("", "g", "Escape ?"):
        editor.press(keys)
        violations = Axe().run(editor.page).response["violations"]
        assert [each for each in violations if each["impact"] in ("serious", "critical")] == []
    expect(editor.page.get_by_role("dialog")).to_contain_text("Split at the playhead")


RANDOM_EDITS = """async () => {
  const t = await import("/static/diarize_web/editor/turns.js");
  const { Work } = await import("/static/diarize_web/editor/work.js");
  let seed = 1;
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const span = (start = below(9000)) => ({ start: start / 1000, end: (start + 1 + below(1000)) / 1000 });
  const work = new Work([], 10);
  const states = [work.turns];
  for (let step = 0; step < 600; step++) {
    const speaker = `S${below(3)}`;
    const turn = work.turns[below(work.turns.length || 1)];
    const changes = [
      () => ({ added: [{ ...span(), speaker }] }),
      () => t.given([turn], speaker),
      () => t.split(turn, t.rounded(turn.start + (t.lengthOf(turn) * below(10)) / 10)),
      () => t.erased(work.turns, span()),
      () => t.spliced(work.turns, span(), [{ start: 0, end: 10, speaker }]),
      () => t.partGiven(work.turns, span(), turn.speaker, speaker),
      () => t.boundaryMoved(turn, below(2) ? "start" : "end", below(12000) / 1000 - 1, 10, work.turns, below(2)),
    ];
    work.edit("", changes[turn ? below(changes.length) : 0]());
    states.push(work.turns);
  }
  const undone = states.slice(0, -1).toReversed().map(() => (work.undo(), work.turns));
  return [states, undone].map((all) => JSON.stringify(all.map(t.tidy)));
}"""


def test_any_edits_leave_valid_turns_and_can_all_be_undone(editor):
    states, undone = map(json.loads, editor.page.evaluate(RANDOM_EDITS))
    assert undone == states[-2::-1]
    for turns in states:
        assert [turn["start"] for turn in turns] == sorted(turn["start"] for turn in turns)
        free_from = {}
        for turn in turns:
            assert free_from.get(turn["speaker"], 0) <= turn["start"] < turn["end"] <= 10
            free_from[turn["speaker"]] = turn["end"]
