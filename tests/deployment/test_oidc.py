"""Signing in through a provider on loopback, which signs in whichever subject it is asked to."""

from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from oidc_provider_mock import run_server_in_thread

from tests.deployment.person import Person, first_link
from tests.fixtures.people import PASSWORD
from tests.harness.installation import Installation


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as provider:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # the provider's library wants TLS otherwise
        yield f"http://localhost:{provider.server_port}"


def installation(data, issuer, **more):
    client = {"DIARIZE_OIDC_CLIENT_ID": "diarize", "DIARIZE_OIDC_CLIENT_SECRET": "secret"}
    return Installation(data, "--workers=0", DIARIZE_OIDC_ISSUER=issuer, DIARIZE_OIDC_NAME="Campus", **client, **more)


@pytest.fixture(scope="module")
def site(issuer, tmp_path_factory):
    with installation(tmp_path_factory.mktemp("data"), issuer) as server:
        yield server


@pytest.fixture(scope="module")
def ann(site):
    """The administrator, who has a password."""
    ann = Person(site.url)
    ann.send_form(ann.get(first_link(site.log)), "Create account", username="ann", password=PASSWORD)
    return ann


def through_provider(person, path, subject, button="Continue with Campus", fields=None, **claims):
    """The page on which they land."""
    consent = person.send_form(person.get(path), button, **fields or {})
    if claims:
        requests.put("{}://{}/users/".format(*urlsplit(consent.url)) + subject, json=claims).raise_for_status()
    return person.post(consent.url, data={"sub": subject})


def test_an_invitation_makes_an_account_that_signs_in_from_then_on(site, ann):
    link, bob = ann.invitation_link(), Person(site.url)
    through_provider(bob, link, "1", preferred_username="bob")
    assert (bob.username, "Interviews" in bob.get("/projects/").text) == ("bob", True)
    assert Person(site.url).get(link).status_code == 404

    later = Person(site.url)
    landed = through_provider(later, "/tokens/", "1", preferred_username="robert")
    assert (later.username, landed.url) == ("bob", f"{site.url}/tokens/")


def test_nobody_gets_in_uninvited_whatever_they_are_called(site, ann):
    namesake = Person(site.url)
    refusal = through_provider(namesake, "/", "2", preferred_username="ann")
    assert (refusal.status_code, "invitation link" in refusal.text, namesake.username) == (403, True, None)
    assert through_provider(namesake, "/", "2", fields={"invitation": "mistyped"}).status_code == 404
    assert namesake.username is None


def test_a_matching_name_or_address_gets_an_account_of_its_own(site, ann):
    claims = {"preferred_username": "Ann", "email": "ann@example.org", "email_verified": True}
    first, second = Person(site.url), Person(site.url)
    through_provider(first, ann.invitation_link(), "3", **claims)
    assert through_provider(second, "/", "4", **claims).status_code == 403
    through_provider(second, ann.invitation_link(), "4")
    assert len({person.username.lower() for person in (ann, first, second)}) == 3
    assert first.get("/accounts/").status_code == 403


def test_an_account_with_a_password_is_linked_by_its_holder(site, ann):
    through_provider(ann, "/accounts/password/change/", "5", "Link Campus", {"link": ""})
    assert "You can sign in with Campus" in ann.get("/accounts/password/change/").text
    later = Person(site.url)
    through_provider(later, "/", "5")
    assert later.username == "ann"


def test_a_closed_account_stays_closed(site, ann):
    through_provider(Person(site.url), ann.invitation_link(), "6", preferred_username="cat")
    ann.send_form(ann.get("/accounts/"), "More for cat", active="off")
    cat = Person(site.url)
    assert "This account is closed" in through_provider(cat, "/", "6").text
    assert cat.username is None


def test_an_answer_counts_only_in_the_browser_that_asked_and_a_no_is_explained(site, ann):
    asker, other = Person(site.url), Person(site.url)
    consent = asker.send_form(asker.get(ann.invitation_link()), "Continue with Campus")
    assert parse_qs(urlsplit(consent.url).query)["code_challenge_method"] == ["S256"]
    answer = asker.post(consent.url, data={"sub": "7"}, allow_redirects=False).headers["Location"]
    assert (other.get(answer).status_code, other.username) == (400, None)
    assert "was cancelled or did not work" in asker.post(consent.url, data={"action": "deny"}).text


def test_open_sign_up_and_that_another_providers_subjects_are_other_people(issuer, tmp_path):
    with installation(tmp_path, issuer, DIARIZE_OIDC_SIGN_UP="open") as server:
        dan = Person(server.url)
        through_provider(dan, "/", "8", preferred_username="dan")
        assert (dan.username, dan.get("/accounts/").status_code) == ("dan", 403)
    with ExitStack() as provider:
        other = f"http://localhost:{provider.enter_context(run_server_in_thread()).server_port}"
        with installation(tmp_path, other) as server:
            eve = Person(server.url)
            assert through_provider(eve, "/", "8").status_code == 403
            provider.close()
            assert "did not work" in eve.send_form(eve.get("/"), "Continue with Campus").text
