"""axe-core on every page that links lead to, in light on a wide screen and in dark on a phone."""

from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.base import ContentFile
from django.urls import resolve

from diarize_web.review.assignment import assign
from diarize_web.review.comments import add_comment
from diarize_web.review.revisions import save_revision
from diarize_web.teams.invitations import invite
from diarize_web.teams.passwords import start_password_reset
from diarize_web.teams.tokens import create_token
from diarize_web.transcripts.files import set_transcript
from tests.fixtures.review import add_run
from tests.fixtures.words import whisper_json

# Every rule, and then those that depend on size or colour.
SCREENS = [
    ({"width": 1280, "height": 800}, "light", {}),
    (
        {"width": 375, "height": 740},
        "dark",
        {"runOnly": ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]},
    ),
]
# Menus stay shut, since they would cover what is under them.
UNFOLD = """document.querySelectorAll("details:not(.menu)").forEach((part) => (part.open = true))"""
LINKS = """[...document.querySelectorAll("a[href]:not([download])")].map((link) => link.href)"""


@pytest.fixture
def furnished(project, owner, reviewer, make_scored):
    """A recording with something in every part of every page."""
    owner.is_superuser = True
    owner.save()
    recording = make_scored(name="A_rather_long_name_for_a_recording_2031-04-05T10-00-00.wav")
    add_run(recording, "edsc", "S1 0 20")
    add_run(recording, "mgsc", "", state="failed", error="It ran out of memory.")
    save_revision(reviewer, recording, recording.reference.diarization, None)
    words = whisper_json("Ann 0 9 Shall we begin?", "Bob 2 3 Yes.", "Bob 8 20 With the budget.")
    set_transcript(owner, recording, ContentFile(words.replace(b"0.5}", b"0.2}", 1), "words.json"))
    add_comment(reviewer, recording, "Is this Ann?", 1000, 3000)
    assign(owner, [recording], owner)
    create_token(owner, "Nightly")
    return recording


def serious_violations(page, scope, rules):
    found = page.evaluate("(all) => axe.run(...all)", [scope, {"resultTypes": ["violations"], **rules}])["violations"]
    return [
        f"{page.url}: {violation['id']} at {node['target']}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def problems_at(page, path):
    page.goto(path)
    page.locator("#transcript-state:visible").wait_for(state="detached")
    page.evaluate(UNFOLD)
    page.evaluate(Axe().axe_script)
    problems = []
    for size, colours, rules in SCREENS:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=colours)
        problems += serious_violations(page, "html", rules)
        for dialog in page.locator("dialog").all():
            dialog.evaluate("(dialog) => dialog.showModal()")
            problems += serious_violations(page, "dialog[open]", rules)
            dialog.evaluate("(dialog) => dialog.close()")
    page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")  # it fits the phone
    return problems


def test_no_page_has_a_serious_violation(open_page, furnished, project, owner, reviewer):
    page, problems = open_page(None), []
    for path in (
        "/",
        f"/join/{invite(owner, project, 'viewer')[1]}/",
        f"/reset/{start_password_reset(owner, reviewer)}/",
    ):
        problems += problems_at(page, path)

    page = open_page(owner)
    for path in ("/nothing-here/", f"/projects/{owner.personal_project.id}/"):
        problems += problems_at(page, path)
    waiting, seen = [f"/projects/{project.id}/"], {"project"}
    while waiting:
        problems += problems_at(page, waiting.pop())
        for path in (urlsplit(link).path for link in page.evaluate(LINKS)):
            if not path.startswith("/api/") and resolve(path).url_name not in seen:
                seen.add(resolve(path).url_name)
                waiting.append(path)
    assert problems == []
    assert seen >= {
        "search",
        "recording",
        "upload",
        "results",
        "members",
        "accounts",
        "recording-settings",
        "correct",
        "compare",
        "revision",
    }
