"""From a list of values to a plot and its files, with a real worker."""

from django.core.files.base import ContentFile
from playwright.sync_api import expect

from diarize_web.jobs.models import UNFINISHED
from diarize_web.runs.models import Run
from tests.fixtures.jobs import DUET_RTTM
from tests.harness.installation import wait_for


def test_a_sweep_is_started_from_the_list_and_plotted(page, upload, project):
    for name in ("one.wav", "two.wav", "unticked.wav"):
        upload(methods=[], name=name, reference=ContentFile(DUET_RTTM, "duet.rttm"))
    page.goto(f"/projects/{project.id}/")
    for name in ("one.wav", "two.wav"):
        page.get_by_label(f"Select {name}").check()
    page.get_by_role("button", name="Run methods").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("checkbox", name="EDSC Seats").check()
    dialog.get_by_label("Number of speakers").fill("1, many")
    dialog.get_by_role("button", name="Run", exact=True).click()
    expect(dialog).to_contain_text("not 'many'")
    dialog.get_by_label("Number of speakers").fill("1, 2")
    dialog.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_text("4 runs started")).to_be_visible()
    wait_for(lambda: not Run.objects.filter(state__in=UNFINISHED).exists(), "the runs")

    page.goto(f"/projects/{project.id}/results/")
    expect(page.get_by_role("img", name="DER against speakers").locator(".scatterlayer .point")).to_have_count(2)
    page.get_by_label("Collar").fill("0.5")
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    assert "a collar of 0.5 s" in download.value.path().read_text()
