"""Whatever is double-clicked, reloaded or raced, an action happens once."""

import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
from django.db import OperationalError, connection
from django.test import Client

from diarize_web.teams.invitations import invite
from diarize_web.teams.models import Project
from tests.fixtures.people import PASSWORD


def form_on(client, page, **fields):
    return {"csrfmiddlewaretoken": re.search(r'token" value="(\w+)"', client.get(page).text)[1], **fields}


def test_a_form_sent_twice_gets_the_same_reply_whose_secret_is_not_stored(signed_in, owner):
    client = signed_in(owner)
    form = form_on(client, "/tokens/", name="laptop")
    first, second = (re.search(r"dw_\w+", client.post("/tokens/", form).text)[0] for _ in range(2))
    assert (first, owner.api_tokens.count()) == (second, 1)

    client.post("/tokens/", form | {"name": "desktop"})
    client.post("/tokens/", form_on(client, "/tokens/", name="laptop"))
    assert owner.api_tokens.count() == 3
    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM cache")
        assert not any(first.encode() in b64decode(value) for (value,) in cursor.fetchall())


def test_the_second_click_on_a_sign_up_is_signed_in_too(client, owner, project):
    link = f"/join/{invite(owner, project, 'viewer')[1]}/"
    form = form_on(client, link, username="ada", password=PASSWORD)
    before = deepcopy(client.cookies)
    client.post(link, form)
    client.cookies = before  # the browser dropped that reply
    assert "Interviews" in client.post(link, form, follow=True).text


def test_of_many_sent_at_once_one_acts(transactional_db, signed_in, owner):
    client = signed_in(owner)
    form = form_on(client, "/projects/", name="Raced")

    def send(_):
        twin = Client()
        twin.cookies = deepcopy(client.cookies)
        try:
            return twin.post("/projects/", form)["Location"]
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(send, range(6))) == {f"/projects/{Project.objects.get(name='Raced').id}/"}


def test_an_idempotency_key_is_its_senders_own(with_token, owner, reviewer):
    def send(client, key):
        headers = {"Idempotency-Key": key}
        return client.post("/api/v1/projects", {"name": "A"}, "application/json", headers=headers).json()["id"]

    mine, theirs = with_token(owner), with_token(reviewer)
    assert send(mine, "1") == send(mine, "1")
    assert len({send(mine, "1"), send(mine, "2"), send(theirs, "1"), send(mine, ""), send(mine, "")}) == 5


@pytest.mark.parametrize("failing", ["add", "set"])
def test_a_form_works_while_nothing_can_be_stored(failing, signed_in, owner, labelled, monkeypatch):
    def full(*_):
        raise OperationalError("database or disk is full")

    client = signed_in(owner)
    form = form_on(client, "/projects/")
    monkeypatch.setattr(f"django.core.cache.backends.db.DatabaseCache.{failing}", full)
    assert client.post(f"/recordings/{labelled.id}/delete/", form).status_code == 302
    assert not labelled.project.recordings.exists()
