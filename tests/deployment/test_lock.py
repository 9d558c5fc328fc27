"""requirements.lock, from which make and the image install."""

import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.harness.installation import ROOT


def requirements(name):
    return [Requirement(line) for line in (ROOT / name).read_text().splitlines() if not line.startswith("#")]


def test_it_has_one_allowed_version_of_everything_and_names_no_place():
    locked = {pin.name: str(pin.specifier).removeprefix("==") for pin in requirements("requirements.lock")}
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    for wanted in [*requirements("requirements.txt"), *map(Requirement, extras["dev"] + extras["benchmark"])]:
        version = locked.get(canonicalize_name(wanted.name))
        assert version and version in wanted.specifier, f"{wanted} has changed: run `make lock`"
    assert "/" not in (ROOT / "requirements.lock").read_text()
