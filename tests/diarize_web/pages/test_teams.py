import re

from django.test import Client

from diarize_web.teams.access import role_in
from diarize_web.teams.accounts import update_account
from diarize_web.teams.invitations import invite_first_administrator
from diarize_web.teams.models import Project, User
from tests.fixtures.people import PASSWORD


def secret_in(response):
    return re.search(r'id="secret"[^>]*value="([^"]+)"', response.text)[1]


def test_the_first_account_is_made_once_and_lands_on_the_sample(client, db):
    link = f"/join/{invite_first_administrator()}/"
    assert "too short" in client.post(link, {"username": "ada", "password": "abc"}).text
    welcomed = client.post(link, {"username": "ada", "password": PASSWORD}, follow=True)
    assert "Try the sample meeting" in welcomed.text
    assert User.objects.get().is_superuser
    assert Client().get(link).status_code == 404


def test_a_project_left_with_a_closed_owner_is_handed_over_only_on_request(
    signed_in, administrator, project, owner, reviewer
):
    for account, active in [(reviewer, False), (owner, False), (reviewer, True)]:
        update_account(administrator, account, active=active)
    accounts, members = signed_in(administrator), f"/projects/{project.id}/members/"
    assert "Ask an administrator to hand it over" in signed_in(reviewer).get(members).text
    page = accounts.get("/accounts/").text
    assert "reviewer becomes the owner of Interviews" in page
    assert 'type="hidden" name="hand_over"' not in page  # or any of that account's buttons would hand over

    accounts.post(f"/accounts/{owner.pk}/", {"administrator": "off"})
    assert role_in(reviewer, project) == "reviewer"
    accounts.post(f"/accounts/{owner.pk}/", {"hand_over": ""})
    assert role_in(reviewer, project) == "owner"
    assert "hand it over" not in signed_in(reviewer).get(members).text


def test_an_invitation_makes_an_account_with_its_role(site, project, client):
    link = secret_in(site.send("members", project.id, role="viewer"))
    assert link not in site.open("members", project.id).text
    client.post(link, {"username": "ada", "password": PASSWORD})
    assert role_in(User.objects.get(username="ada"), project) == "viewer"


def test_opening_an_invitation_joins_nobody_until_they_agree(site, project, stranger, signed_in):
    link, client = secret_in(site.send("members", project.id, role="reviewer")), signed_in(stranger)
    assert "Join as stranger" in client.get(link).text
    assert role_in(stranger, project) is None
    client.post(link)
    assert role_in(stranger, project) == "reviewer"


def test_a_revoked_invitation_is_dead(site, project, client):
    link = secret_in(site.send("members", project.id, role="viewer"))
    site.send("invitation-revoke", project.id, project.invitations.get().id)
    assert client.get(link).status_code == 404


def test_members_are_changed_and_removed_but_an_owner_remains(site, project, owner, viewer):
    site.send("member-role", project.id, viewer.pk, role="reviewer")
    assert role_in(viewer, project) == "reviewer"
    site.send("member-remove", project.id, viewer.pk)
    assert role_in(viewer, project) is None
    assert "A project needs an owner" in site.send("member-remove", project.id, owner.pk).text


def test_a_token_is_shown_once_and_works_until_it_is_revoked(site, owner):
    secret = secret_in(site.send("tokens", name="nightly"))
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert secret not in site.open("tokens").text
    assert script.get("/api/v1/recordings").status_code == 200
    site.send("token-revoke", owner.api_tokens.get().id)
    assert script.get("/api/v1/recordings").status_code == 401


def test_a_password_is_changed_with_the_old_one(site, owner):
    new = {"password1": "a different phrase", "password2": "a different phrase"}
    assert "current password" in site.send("account_change_password", oldpassword="wrong", **new).text
    site.send("account_change_password", oldpassword=PASSWORD, **new)
    owner.refresh_from_db()
    assert owner.check_password("a different phrase")


def test_an_administrator_resets_a_password_and_closes_an_account(visitor, administrator, viewer, client):
    link = secret_in(visitor(administrator).send("accounts", reset="viewer"))
    assert "password is saved" in client.post(link, {"password": "a different phrase"}, follow=True).text
    assert Client().get(link).status_code == 404
    visitor(administrator).send("account-change", viewer.pk, active="off")
    assert "Sign in" in client.get("/", follow=True).text


def test_a_project_is_made_set_up_and_deleted_only_by_its_name(site):
    site.send("projects", name="Field notes")
    project = Project.objects.get(name="Field notes")
    site.send("project-settings", project.id, name="Fieldwork", methods=["edsc", "hmm"])
    assert site.open("upload", project.id).context["ticked"] == ["hmm", "edsc"]
    assert "nothing was deleted" in site.send("project-delete", project.id, name="Field notes").text
    site.send("project-delete", project.id, name="Fieldwork")
    assert not Project.objects.filter(id=project.id).exists()
