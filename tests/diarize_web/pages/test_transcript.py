import pytest
from playwright.sync_api import expect

from clustering.formats.cues import Cue, write_cues

CUES = [Cue(1000, 3000, "Hello."), Cue(4000, 8000, "<img src=x> Hi. Well."), Cue(10_000, 12_000, "Bye.")]
CAPTIONS = write_cues(CUES, "srt").encode()


@pytest.mark.usefixtures("server")
def test_it_follows_the_playhead_in_a_browser(page, upload):
    page.goto(f"/recordings/{upload().id}/")
    page.get_by_role("button", name="Add a transcript").click()
    page.get_by_label("Transcript file").set_input_files(
        {"name": "a.srt", "mimeType": "text/plain", "buffer": CAPTIONS}
    )
    page.get_by_role("button", name="Add", exact=True).click()
    lines = page.locator("#transcript li")
    expect(lines.nth(1)).to_contain_text("also S1")
    expect(lines.nth(1)).to_contain_text("<img src=x>")

    lines.nth(1).click()
    expect(lines.nth(1)).to_have_attribute("aria-current", "true")
    expect(lines.nth(2)).to_have_attribute("aria-current", "true")

    page.locator("#transcript").get_by_text("Export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Name: words").click()
    assert download.value.path().read_text().startswith("S1: Hello.\nS2: ")
