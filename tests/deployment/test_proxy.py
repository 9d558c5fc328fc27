"""Behind nginx with TLS, configured by the very block in docs/deployment.md."""

import os
import re
import subprocess
from contextlib import suppress
from urllib.parse import urljoin

import pytest
import requests
from requests.adapters import HTTPAdapter

from tests.deployment.person import Person, first_link
from tests.fixtures.people import PASSWORD
from tests.harness.installation import COMMAND, ROOT, Installation, wait_for
from tests.harness.services import free_port

HOST = "127.0.0.2"  # on loopback, but not a name that the server answers to by default
TEMPORARY = " ".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


class FromAddress(HTTPAdapter):
    def __init__(self, address):
        self.address = address
        super().__init__()

    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, **options, source_address=(self.address, 0))


@pytest.fixture(scope="module")
def site(program, start, tmp_path_factory):
    nginx, folder, address = program("nginx"), tmp_path_factory.mktemp("proxy"), f"{HOST}:{free_port()}"
    certify = "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=test -addext"
    subprocess.run([program("openssl"), *certify.split(), f"subjectAltName=IP:{HOST}"], cwd=folder, check=True)

    def person(source="127.0.0.1"):
        visitor = Person(f"https://{address}", str(folder / "fullchain.pem"))
        visitor.mount("https://", FromAddress(source))
        return visitor

    def answers():
        with suppress(requests.ConnectionError):
            return person().get("/healthz")

    with Installation(folder / "data", "--workers=0", DIARIZE_URL=f"https://{address}/") as server:
        block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
        block = block.replace("listen 443", f"listen {address}").replace("http://127.0.0.1:8000", server.url)
        block = block.replace("/etc/ssl/diarize", str(folder))
        main = "daemon off; master_process off; pid nginx.pid; events {}"
        (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {TEMPORARY} {block} }}")
        start([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        wait_for(answers, "nginx to start")
        server.person = person
        yield server


@pytest.fixture(scope="module")
def ann(site):
    ann = site.person()
    assert first_link(site.log).startswith(f"{ann.address}/join/")
    ann.send_form(ann.get(first_link(site.log)), "Create account", username="ann", password=PASSWORD)
    assert ann.username == "ann"
    return ann


def test_cookies_are_secure_and_the_browser_is_told_to_stay_on_https(ann):
    assert {cookie.name: cookie.secure for cookie in ann.cookies} == {"csrftoken": True, "sessionid": True}
    assert "max-age=31536000" in ann.get("/").headers["Strict-Transport-Security"]


def test_plain_http_is_sent_to_the_public_address_but_for_the_health_check(site, ann):
    direct = Person(site.url)
    assert direct.get("/projects/", allow_redirects=False).headers["Location"] == f"{ann.address}/projects/"
    assert direct.get("/healthz", allow_redirects=False).status_code == 200


def test_only_the_sites_own_pages_can_change_anything(ann):
    def status(**headers):
        return ann.call("POST", "projects", json={"name": "Interviews"}, headers=headers).status_code

    assert status() == 201
    assert status(Origin=ann.address.replace("https", "http")) == 403
    assert status(**{"X-CSRFToken": ""}) == 403


def test_an_invitation_links_to_the_public_address(site, ann):
    link, bob = ann.invitation_link(), site.person()
    assert link.startswith(f"{ann.address}/join/")
    assert "Interviews" in bob.send_form(bob.get(link), "Create account", username="bob", password=PASSWORD).text


def test_an_upload_in_pieces_stays_on_https_and_passes_nginxs_usual_limit(ann, duet):
    sound = duet.read_bytes() + bytes(3 << 20)
    begun = ann.call("POST", "uploads", headers={"Upload-Length": str(len(sound))})
    location = urljoin(begun.url, begun.headers["Location"])
    assert location.startswith(f"{ann.address}/api/v1/uploads/")
    for offset in (0, 2 << 20):
        headers = {"Upload-Offset": str(offset), "Content-Type": "application/offset+octet-stream"}
        assert ann.call("PATCH", location, headers=headers, data=sound[offset : offset + (2 << 20)]).status_code == 204
    recording = ann.call("POST", "recordings", data={"upload": location.split("/")[-1], "methods": "none"}).json()
    assert ann.call("GET", f"recordings/{recording['id']}/files/1").content == sound


def test_sign_ins_are_throttled_by_the_visitors_address_not_the_proxys_or_a_claimed_one(site, ann):
    def attempt(person, **fields):
        claim = {"X-Forwarded-For": "127.0.0.4"}
        return person.send_form(person.page, ">Sign in<", headers=claim, **fields).status_code

    hasty, colleague = site.person("127.0.0.3"), site.person("127.0.0.4")
    hasty.page, colleague.page = hasty.get("/"), colleague.get("/")
    assert any(attempt(hasty) == 429 for _ in range(2000))
    attempt(colleague, login="ann", password=PASSWORD)
    assert colleague.username == "ann"


def check(url):
    command = [*COMMAND, "check", "--deploy", "--fail-level=WARNING"]
    environment = os.environ | {"DIARIZE_URL": url, "DJANGO_ALLOW_ASYNC_UNSAFE": ""}  # which only the tests set
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_djangos_deployment_checks_pass():
    outcome = check("https://diarize.example.org")
    assert outcome.returncode == 0, outcome.stderr


@pytest.mark.parametrize("url", ["diarize.example.org", "https://example.org/diarize"])
def test_an_address_that_cannot_work_is_refused_in_a_line(url):
    outcome = check(url)
    assert (outcome.returncode, outcome.stderr.count("\n")) == (1, 1)
    assert "DIARIZE_URL must be like" in outcome.stderr
