import os
import re
import subprocess

import pytest

from diarize_web.environment import service_url
from tests.harness.installation import COMMAND, ROOT


@pytest.mark.parametrize("path", ["/", "/accounts/login/", "/nothing-here/", "/api/v1/docs", "/api/v1/recordings"])
def test_every_reply_allows_only_our_own_scripts_and_no_framing(signed_in, owner, path):
    header = signed_in(owner).get(path, follow=True)["Content-Security-Policy"]
    policy = dict(directive.split(" ", 1) for directive in header.split("; "))
    assert policy.get("script-src", policy["default-src"]) == "'self'"
    assert policy["frame-ancestors"] == policy["object-src"] == policy["base-uri"] == "'none'"
    assert not re.search(r"https?:|\*", header)


def test_a_password_from_a_file_may_hold_any_character(monkeypatch, tmp_path):
    (tmp_path / "password").write_text("p@ss/word\n")
    monkeypatch.setenv("DATABASE_URL", "postgres://ann@host:5432/name?sslmode=require")
    monkeypatch.setenv("DATABASE_PASSWORD_FILE", str(tmp_path / "password"))
    assert service_url("DATABASE") == "postgres://ann:p%40ss%2Fword@host:5432/name?sslmode=require"


def test_the_manuals_table_has_every_setting_and_no_other():
    sources = [*ROOT.glob("clustering/**/*.py"), *ROOT.glob("diarize_web/**/*.py"), ROOT / "docker-compose.yml"]
    read = re.findall(
        r'(?:environ\.get\("|number\("|one_of\("|\$\{)(DIARIZE_\w+)', "".join(path.read_text() for path in sources)
    )
    listed = re.findall(r"^\| `(DIARIZE_\w+)`", (ROOT / "docs/deployment.md").read_text(), re.MULTILINE)
    assert set(listed) == set(read)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"DIARIZE_MAX_RECORDING_GB": "8GB"}, "DIARIZE_MAX_RECORDING_GB must be a number"),
        ({"DIARIZE_TIME_ZONE": "Zurich"}, "like Europe/Zurich"),
        ({"REDIS_URL": "redis://127.0.0.1", "REDIS_PASSWORD_FILE": "nowhere"}, "REDIS_PASSWORD_FILE cannot be read"),
        ({"DATABASE_URL": "postgres://%2Fnowhere/diarize"}, "The database cannot be used"),
    ],
)
def test_a_mistaken_setting_is_named_without_a_traceback(tmp_path, setting, cause):
    environment = os.environ | {"DIARIZE_DATA": str(tmp_path)} | setting
    outcome = subprocess.run([*COMMAND, "token", "ann"], env=environment, capture_output=True, text=True, check=False)
    assert (outcome.returncode, cause in outcome.stderr, "Traceback" in outcome.stderr) == (1, True, False)
