"""What every test may use. With NO_SKIPS set, as in CI, a test that skips fails."""

import os
from pathlib import Path

import pytest

pytest_plugins = [
    "tests.fixtures.people",
    "tests.fixtures.networks",
    "tests.fixtures.review",
    "tests.fixtures.jobs",
    "tests.fixtures.server",
    "tests.fixtures.browser",
    "tests.fixtures.pages",
]

SHARED = Path(os.environ.get("DIARIZE_SHARED") or Path(__file__).resolve().parents[2] / "shared")


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings, labels and models beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the real recordings and labels in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    """Processes that test side by side share a PostgreSQL server, but each has its own SQLite file already."""
    if os.environ["DATABASE_URL"]:
        request.getfixturevalue("django_db_modify_db_settings_xdist_suffix")


def fail_if_skipped(report):
    if report.skipped and os.environ.get("NO_SKIPS") and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"NO_SKIPS is set, but: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))
