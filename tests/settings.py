"""The real settings in a data folder of their own, so that tests never touch an installation.

TEST_DATABASE_URL and TEST_REDIS_URL put the tests on PostgreSQL and Redis.
"""

import atexit
import os
import shutil
import tempfile

os.environ["DIARIZE_DATA"] = tempfile.mkdtemp(prefix="diarize-test-")
atexit.register(shutil.rmtree, os.environ["DIARIZE_DATA"], ignore_errors=True)
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
if os.environ["REDIS_URL"] and (process := os.environ.get("PYTEST_XDIST_WORKER")):  # each has a queue of its own
    os.environ["REDIS_URL"] = f"{os.environ['REDIS_URL'].rpartition('/')[0]}/{process.removeprefix('gw')}"
os.environ.update(DIARIZE_URL="", DIARIZE_S3_BUCKET="", DIARIZE_OIDC_ISSUER="")
os.environ["DIARIZE_SPEECH_MODEL"] = "openai/whisper-tiny"
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in the tests' thread

from diarize_web.settings import *  # noqa: E402, F403
from diarize_web.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "diarize.sqlite3")}  # a file, for `server` to share
PASSWORD_HASHERS = ["tests.fixtures.people.QuickHasher"]
