"""Signing in, resets and tokens."""

import pytest
from allauth.socialaccount.models import SocialAccount
from django.core.management import CommandError, call_command

from diarize_web.refusals import Conflict, Forbidden, Invalid, NotFound
from diarize_web.teams.access import role_in
from diarize_web.teams.accounts import update_account
from diarize_web.teams.invitations import invite
from diarize_web.teams.models import ApiToken
from diarize_web.teams.passwords import find_password_reset, reset_password, start_password_reset
from diarize_web.teams.projects import remove_member
from diarize_web.teams.tokens import create_token, revoke_token, user_for_token
from tests.fixtures.people import PASSWORD


def signs_in(client, username, password):
    client.logout()
    client.post("/accounts/login/", {"login": username, "password": password})
    return "_auth_user_id" in client.session


def test_guessing_locks_that_account_only(client, owner, viewer):
    assert signs_in(client, "Owner", PASSWORD)
    for _ in range(5):
        assert not signs_in(client, "owner", "a guess")
    assert not signs_in(client, "owner", PASSWORD)
    assert signs_in(client, "viewer", PASSWORD)


def test_there_is_no_open_sign_up(client, db):
    assert client.get("/accounts/signup/").status_code == 404


def test_a_reset_works_once_and_ends_old_sessions(administrator, owner, signed_in, client):
    old_session = signed_in(owner)
    key = start_password_reset(administrator, owner)
    with pytest.raises(Invalid):
        reset_password(key, "short")
    reset_password(key, "a different passphrase")
    with pytest.raises(NotFound):
        reset_password(key, "yet another passphrase")
    assert old_session.get("/tokens/").status_code == 302
    assert signs_in(client, "owner", "a different passphrase")


def test_only_an_administrator_starts_a_reset(owner, viewer):
    with pytest.raises(Forbidden):
        start_password_reset(owner, viewer)


@pytest.mark.parametrize("key", ["", "1-", "x-y", "9" * 5000 + "-a-b"], ids=len)
def test_a_made_up_reset_link_is_not_found(owner, key):
    with pytest.raises(NotFound):
        find_password_reset(key)


def test_a_token_is_stored_hashed_and_revoked_only_by_its_holder(owner, stranger):
    token, secret = create_token(owner, "laptop")
    assert secret not in str(ApiToken.objects.values())
    with pytest.raises(NotFound):
        revoke_token(stranger, token.id)
    assert user_for_token(secret) == owner
    revoke_token(owner, token.id)
    assert user_for_token(secret) is None


def test_a_closed_account_loses_every_way_in(administrator, owner, signed_in, client):
    session, (_, secret) = signed_in(owner), create_token(owner, "laptop")
    update_account(administrator, owner, active=False)
    assert user_for_token(secret) is None
    assert session.get("/tokens/").status_code == 302
    assert not signs_in(client, "owner", PASSWORD)
    with pytest.raises(Conflict):
        update_account(administrator, administrator, active=False)


def test_the_token_command_makes_an_account_only_when_asked(db, capsys):
    with pytest.raises(CommandError, match="--create"):
        call_command("token", "script")
    for _ in range(2):
        call_command("token", "script", "--create")
    first, second = (user_for_token(secret) for secret in capsys.readouterr().out.splitlines())
    assert first == second
    assert (first.username, first.is_superuser, first.has_usable_password()) == ("script", False, False)


@pytest.mark.parametrize("how", ["a reset", "the command", "closing and reopening"])
def test_every_old_way_in_ends(how, administrator, owner, project, signed_in, client, monkeypatch):
    session, (_, secret) = signed_in(owner), create_token(owner, "laptop")
    owner.refresh_from_db()
    link, password = start_password_reset(administrator, owner), "a different passphrase"
    invite(owner, project, "owner")
    SocialAccount.objects.create(user=owner, provider="somewhere", uid="1")
    for _ in range(5):
        signs_in(client, "owner", "a guess")
    if how == "a reset":
        reset_password(link, password)
    elif how == "the command":
        monkeypatch.setattr("diarize_web.operations.management.commands.changepassword.getpass", lambda _: password)
        call_command("changepassword", "owner")
    else:
        password = PASSWORD
        for active in (False, True):
            update_account(administrator, owner, active=active)

    with pytest.raises(NotFound):
        find_password_reset(link)
    assert (user_for_token(secret), session.get("/tokens/").status_code) == (None, 302)
    assert not project.invitations.exists()
    assert SocialAccount.objects.exists() == (password == PASSWORD)
    assert signs_in(client, "owner", password)
    assert client.get("/tokens/").status_code == 200


def test_a_reset_link_ends_with_the_administrator_who_made_it(administrator, owner, make_user):
    link, other = start_password_reset(administrator, owner), make_user("other", is_superuser=True)
    for active in (False, True):
        update_account(other, administrator, active=active)
        with pytest.raises(NotFound):
            find_password_reset(link)


def test_a_project_keeps_an_owner_whose_account_is_open(administrator, project, owner, viewer, reviewer):
    with pytest.raises(Conflict, match="reviewer becomes the owner of Interviews"):
        update_account(administrator, owner, active=False)
    update_account(administrator, owner, active=False, hand_over=True)
    assert (role_in(reviewer, project), role_in(viewer, project)) == ("owner", "viewer")
    with pytest.raises(Conflict, match="needs an owner"):
        remove_member(reviewer, project, reviewer)


@pytest.mark.parametrize(("page", "then"), [("http://testserver/queue/", "/queue/"), ("http://other.invalid/", "/")])
def test_a_form_sent_when_signed_out_says_so_and_leads_back_to_its_page(client, owner, labelled, page, then):
    asked = client.post(f"/recordings/{labelled.id}/approve/", headers={"Referer": page}, follow=True)
    assert "nothing was changed" in asked.text
    signed = client.post(asked.redirect_chain[-1][0], {"login": "owner", "password": PASSWORD})
    assert signed["Location"].removeprefix("http://testserver") == then
