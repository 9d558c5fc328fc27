"""The wheel, built from only the files that the image is given."""

import os
import re
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.harness.installation import ROOT

PACKAGED = ("clustering", "diarize_web", "static", "templates")
VISIT = """
import diarize_web, django.test
client = django.test.Client(SERVER_NAME="localhost")
paths = "/accounts/login/", "/static/diarize_web/site.js"
print(diarize_web.__file__, *(client.get(path).status_code for path in paths))
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "--target=wheel"], cwd=source, check=True)
    with ZipFile(next(source.glob("dist/*.whl"))) as archive:
        yield archive


def test_it_holds_every_template_script_weight_and_the_sample(wheel):
    held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    files = [path for folder in PACKAGED for path in (ROOT / folder).rglob("*") if path.is_file()]
    manual = {f"diarize_web/manual/{path.name}" for path in (ROOT / "docs").iterdir()}
    assert held == {str(path.relative_to(ROOT)) for path in files if "__pycache__" not in path.parts} | manual
    assert {name.rpartition(".")[2] for name in held} >= {"html", "js", "css", "npz", "ogg", "rttm"}


def test_it_serves_pages_away_from_the_checkout(wheel, tmp_path):
    wheel.extractall(tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "DIARIZE_DATA": str(tmp_path), "DATABASE_URL": ""}
    code = f"from diarize_web.operations.migrating import migrate; migrate(){VISIT}"
    command = [sys.executable, "-m", "diarize_web", "shell", "--no-imports", "--command", code]
    printed = subprocess.check_output(command, env=environment, cwd=tmp_path, text=True)
    assert printed.split() == [str(tmp_path / "site/diarize_web/__init__.py"), "200", "200"]
