"""The manual's own example of a method, installed as a package, in the command, the pages and the API."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from clustering import read_labels
from clustering.methods.registry import BUILT_IN
from diarize_web.teams.tokens import create_token
from tests.harness.installation import Client, wait_for

MANUAL = (Path(__file__).parents[2] / "docs/experiments.md").read_text()


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    """As pip leaves a package, in a folder that the processes started from here look in."""
    site = tmp_path_factory.mktemp("site")
    (site / "halves.py").write_text(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1])
    group, name, value = re.search(r'entry-points\."(.*)"\]\n(\w+) = "(.*)"', MANUAL).groups()
    (about := site / "halves-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: halves\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(f"[{group}]\n{name} = {value}\nbroken = not_installed:METHOD\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")])))
        yield


def test_in_the_command(duet, tmp_path):
    command = [sys.executable, "-c", "from clustering.cli import main; main()", "run", duet, "--out", tmp_path]
    done = subprocess.run(
        [*command, "--method", "halves", "--share", "0.2"], capture_output=True, text=True, check=True
    )
    assert read_labels(tmp_path / "duet.rttm").talk_time_ms() == {"S1": 2600, "S2": 10_400}
    assert "not_installed:METHOD was left out" in done.stderr


def test_on_the_pages_and_in_the_api(server, page, owner, project, duet):
    api = Client(server, create_token(owner, "tests")[1])
    assert '"share"' in api.call("GET", "/methods").text
    page.goto(f"/projects/{project.id}/upload/")
    page.set_input_files("#files", duet)
    page.get_by_text("Methods and options").click()
    for method in BUILT_IN:
        page.locator(f"[name=methods][value={method}]").uncheck()
    page.locator("[name=methods][value=halves]").check()
    page.get_by_role("button", name="Upload and run").click()
    expect(page.locator(".lane-title")).to_have_text(["Halves"])

    address = f"/recordings/{project.recordings.get().id}"
    run = api.call("POST", f"{address}/runs", json={"method": "halves", "options": {"share": 0.2}}).json()
    labels = wait_for(lambda: api.call("GET", f"/runs/{run['id']}/labels.json"), "the run to finish")
    assert labels.json()["turns"][0]["end"] == 2.6
