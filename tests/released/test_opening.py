"""What a release stored opens whole: today's API says all that the release's own API said about it."""

import hashlib
import json
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest
import requests

from tests.harness.installation import Client, Installation, wait_for

RELEASE = Path(__file__).with_name("0.1.0")
KNOWN = json.loads((RELEASE / "answers.json").read_text())
WORDING = {"title", "labels_title", "summary", "description", "link"}  # made when asked for, and not stored


def losses(then, now, place):
    """Today's answer may have more fields, and list accounts in another order."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - WORDING:
            yield from losses(then[key], now.get(key, "nothing"), f"{place}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        by_account = partial(sorted, key=lambda item: item.get("username", "") if isinstance(item, dict) else "")
        for index, pair in enumerate(zip(by_account(then), by_account(now), strict=True)):
            yield from losses(*pair, f"{place}[{index}]")
    elif then != now:
        yield f"{place} was {then!r}, and is {now!r}"


def answer(client, path):
    reply = client.call("GET", path)
    if "json" in reply.headers["Content-Type"]:
        return reply.json()
    return reply.text if path.endswith(".rttm") else hashlib.sha256(reply.content).hexdigest()


def check_whole(installation):
    """Returns the owner's client."""
    clients = {name: Client(installation, token) for name, token in KNOWN["tokens"].items()}
    lost = [
        loss
        for name, answers in KNOWN["answers"].items()
        for path, then in answers.items()
        for loss in losses(then, answer(clients[name], path), path)
    ]
    retaken = "/people.waiting was 0, and is 2"  # that release's voice prints do not say which network made them
    assert all(loss.endswith(retaken) for loss in lost), "\n".join(lost)

    browser, sign_in = requests.Session(), f"{installation.url}/accounts/login/"
    form = {"login": "viewer", "password": KNOWN["password"]}
    browser.post(sign_in, form | {"csrfmiddlewaretoken": browser.get(sign_in).cookies["csrftoken"]})
    assert browser.get(f"{installation.url}/api/v1/me").json()["username"] == "viewer"
    assert installation.client("newcomer").post("/invitations/accept", {"key": KNOWN["invitation"]})["role"] == "viewer"
    return clients["owner"]


def test_its_data_folder_opens_and_its_unfinished_work_goes_on(tmp_path):
    ZipFile(RELEASE / "folder.zip").extractall(tmp_path)
    with Installation(tmp_path, "--workers=0") as installation:
        owner = check_whole(installation)
        assert owner.call("HEAD", f"/uploads/{KNOWN['upload']}").headers["Upload-Offset"] == "4"
        [queued] = owner.get("/runs?state=queued")["items"]
    installation.arguments = ()
    with installation:
        wait_for(lambda: owner.get(f"/runs/{queued['id']}")["state"] == "finished", "the queued run")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_its_backup_is_restored(tmp_path, database, request):
    url = request.getfixturevalue("postgres_url") if database == "postgresql" else ""
    installation = Installation(tmp_path / "a #1 folder?", "--workers=0", DATABASE_URL=url)
    with ZipFile(RELEASE / "backup.zip") as released, ZipFile(tmp_path / "old.zip", "w") as copy:
        for name in released.namelist():  # with a position that SQLite accepted then, and PostgreSQL cannot hold
            copy.writestr(name, released.read(name).replace(b'"position_ms": 4500', b'"position_ms": 2400000000'))
    installation.command("restore", str(tmp_path / "old.zip"))
    installation.command("backup", str(tmp_path / "new.zip"))
    assert not (installation.data / "restoring").exists()
    for model in (
        "socialaccount.socialaccount",
        "review.voiceprint",
        "recordings.pendingdeletion",
    ):  # no API shows these
        assert not list(losses(rows(tmp_path / "old.zip", model), rows(tmp_path / "new.zip", model), model))
    with installation:
        check_whole(installation)


def rows(backup, model):
    every = map(json.loads, ZipFile(backup).read("database.jsonl").splitlines())
    return [row for row in every if row["model"] == model]
