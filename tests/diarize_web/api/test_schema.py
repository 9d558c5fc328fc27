"""schemathesis makes requests from the OpenAPI description, and none may end in a server error.

EXAMPLES=50 makes the search longer, and adds requests that break the description, which are slow to make.
"""

import os
from collections import Counter

import pytest
import schemathesis
from django.core.files.base import ContentFile
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from pydantic import BaseModel
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error

from diarize_web.api import urls
from diarize_web.recordings.uploads import begin_upload
from diarize_web.review.comments import add_comment
from diarize_web.review.revisions import save_revision
from diarize_web.teams.invitations import invite
from diarize_web.teams.tokens import create_token
from tests.fixtures.jobs import DUET_RTTM

EXAMPLES = int(os.environ.get("EXAMPLES", 0))
SEARCH = settings(
    max_examples=EXAMPLES or 5,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


@pytest.fixture
def application():
    """As Django's own test client does, this keeps the connection that holds the test's transaction."""
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in request_started, request_finished:
        signal.connect(close_old_connections)


@pytest.fixture
def real_ids(upload, run_jobs, owner, reviewer, project):
    """With made-up ids, every request would stop at 404."""
    recording = upload(reference=ContentFile(DUET_RTTM, "duet.rttm"))
    run_jobs()
    run = recording.runs.get()
    return {
        "project_id": project.id,
        "recording_id": recording.id,
        "run_id": run.id,
        "revision_id": save_revision(owner, recording, run.diarization, None).id,
        "comment_id": add_comment(owner, recording, "Who is this?", 1000).id,
        "invitation_id": invite(owner, project, "viewer")[0].id,
        "upload_id": begin_upload(owner, "a.wav", 10).id,
        "username": reviewer.username,
        "extension": "json",
    }


def test_no_two_schemas_share_a_name():
    """The description keeps only one of them, and gives its fields to the other."""

    def kinds_of(base):
        return {kind for child in base.__subclasses__() for kind in (child, *kinds_of(child))}

    ours = [kind.__name__ for kind in kinds_of(BaseModel) if kind.__module__.startswith(urls.__package__)]
    assert [name for name, count in Counter(ours).items() if count > 1] == []


def test_no_request_gives_a_server_error(application, real_ids, owner):
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    headers = {"Authorization": f"Bearer {create_token(owner, 'tests')[1]}"}
    succeeded = set()

    def search(operation, mode):
        @SEARCH
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            path = case.path_parameters or {}
            path.update({name: str(real_ids[name]) for name in path.keys() & real_ids.keys()})
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            case.validate_response(response, checks=[not_a_server_error])
            if response.status_code < 300:
                succeeded.add(operation.label)

        send()

    operations = [found.ok() for found in schema.get_all_operations()]
    for operation in operations:
        search(operation, GenerationMode.POSITIVE)
        if EXAMPLES and (operation.body or operation.query):
            search(operation, GenerationMode.NEGATIVE)
    assert len(succeeded) > len(operations) / 2
