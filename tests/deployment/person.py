"""Someone at a real server's pages, without the cost of a browser."""

import html
import re
from urllib.parse import urljoin, urlsplit

import requests

from tests.harness.installation import PATIENCE_SECONDS


class Person(requests.Session):
    def __init__(self, address, certificate=True):
        super().__init__()
        self.address, self.verify, self.trust_env = address, certificate, False

    def request(self, method, url, **options):
        return super().request(method, urljoin(self.address, url), timeout=PATIENCE_SECONDS, **options)

    def send_form(self, page, button, headers=None, **fields):
        """Sends the page's form whose button has these words, with its hidden fields."""
        (form,) = [form for form in re.findall(r"<form.*?</form>", page.text, re.DOTALL) if button in form]
        action = re.search(r'<form[^>]* action="(.*?)"', form)
        hidden = re.findall(r'type="hidden" name="(.*?)" value="(.*?)"', form)
        fields = {name: html.unescape(value) for name, value in hidden} | fields
        headers = {"Origin": "{}://{}".format(*urlsplit(page.url))} | (headers or {})
        return self.post(urljoin(page.url, action[1] if action else ""), data=fields, headers=headers)

    def call(self, method, path, headers=None, **options):
        """The API, as the pages' scripts call it."""
        headers = {"Origin": self.address, "X-CSRFToken": self.cookies["csrftoken"]} | (headers or {})
        return self.request(method, urljoin("/api/v1/", path), headers=headers, **options)

    @property
    def username(self):
        """None when signed out."""
        found = re.search(r'aria-label="Account: (.*?)"', self.get("/projects/").text)
        return found and found[1]

    def invitation_link(self):
        project = self.call("POST", "projects", json={"name": "Interviews"}).json()
        return self.call("POST", f"projects/{project['id']}/invitations", json={"role": "viewer"}).json()["link"]


def first_link(log):
    return re.search(r"\S+/join/\S+", log)[0]
