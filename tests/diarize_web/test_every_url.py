"""Every address, by every method, as every kind of caller.

A new address is found by itself, and is held to the default: viewers read, reviewers change, strangers get 404.
"""

import re
from copy import deepcopy
from functools import cache

import pytest
from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from diarize_web.api.urls import api
from diarize_web.recordings.uploads import begin_upload
from diarize_web.review.blind import ask_blind_pass
from diarize_web.review.comments import add_comment
from diarize_web.review.revisions import save_revision
from diarize_web.teams.invitations import invite
from diarize_web.teams.tokens import create_token
from diarize_web.transcripts.corrections import respelt, save_correction
from diarize_web.transcripts.files import set_transcript
from diarize_web.transcripts.storage import rows_of
from diarize_web.transcripts.transcribing import Hints, transcribe
from tests.fixtures.jobs import DUET_RTTM

JSON = "application/json"
SECRET = "Confidential"
RANKS = ["stranger", "viewer", "reviewer", "owner", "administrator"]
CAPTIONS = f"WEBVTT\n\n00:01.000 --> 00:03.000\n{SECRET}\n".encode()

# Patterns for "METHOD route", in which each parameter is *.
OPEN = r"\w+ (accounts/(login|logout|inactive)/|join/\*/|reset/\*/|api/v1/(docs|openapi.json)?)"
LEAST_ROLE = {  # the first that matches
    r"\w+ (accounts/(\*/)?|status/|api/v1/accounts.*)": "administrator",
    r"\w+ ([^*]*|help/\*/)": "stranger",  # about oneself, or a list of what one may see
    r"\w+ (api/v1/)?projects/\*/invitations.*": "owner",
    r"GET (projects/\*/upload|recordings/\*/correct)/": "reviewer",
    r"GET .*": "viewer",
    r"\w+ (api/v1/)?(projects/\*(/(settings|delete|members|people)\b.*)?|people/.*)": "owner",
    # Reviewers may delete or cancel only what is their own.
    r"POST (recordings|runs)/\*/(delete|delete-audio)/": "owner",
    r"POST (api/v1/)?blind-passes/\*/cancel/?": "owner",
    r"DELETE api/v1/(recordings/\*(/audio)?|runs/\*|comments/\*)": "owner",
    r".*": "reviewer",
}
PERSONAL = r"\w+ (api/v1/)?(tokens|uploads)/\*.*"  # only their holder's, who is the owner here


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


@cache
def body_fields(media_type):
    """The fields that each operation requires. It refuses any that it does not know."""
    schema = api.get_openapi_schema()
    fields = {}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            if body := operation.get("requestBody", {}).get("content", {}).get(media_type):
                model = body["schema"].get("allOf", [body["schema"]])[0]  # a body that may be left out is wrapped
                if "$ref" in model:
                    model = schema["components"]["schemas"][model["$ref"].split("/")[-1]]
                name = f"{method.upper()} {re.sub('{.*?}', '*', path[1:])}"
                fields[name] = model.get("required") or list(model["properties"])[:1]
    return fields


@pytest.fixture
def walk(project, owner, make_member, upload, run_jobs):
    """`walk(client)` gives the reply to each "METHOD route". Whatever a request changes is undone."""
    project.name = SECRET
    project.save()
    recording = upload(name=SECRET, reference=ContentFile(DUET_RTTM, "duet.rttm"))
    run_jobs()
    recording.refresh_from_db()
    set_transcript(owner, recording, ContentFile(CAPTIONS, "captions.vtt"))
    correction = save_correction(owner, recording, [respelt(rows_of(recording.transcript), f"{SECRET} words")])
    transcribe(owner, recording, Hints(terms=(SECRET,)))
    revision = save_revision(owner, recording, recording.reference.diarization, None)
    colleague, second = make_member("colleague", "reviewer"), make_member("second", "reviewer")
    parameters = {
        "project_id": project.id,
        "recording_id": recording.id,
        "reference_id": recording.reference.id,
        "run_id": recording.runs.get().id,
        "revision_id": revision.id,
        "correction_id": correction.id,
        "comment_id": add_comment(owner, recording, SECRET, 0).id,
        "pass_id": ask_blind_pass(owner, recording, second).id,
        "person_id": project.people.create(name=SECRET).id,
        "invitation_id": invite(owner, project, "viewer")[0].id,
        "token_id": create_token(owner, SECRET)[0].id,
        "upload_id": begin_upload(owner, SECRET, 100).id,
        "user_id": colleague.id,
        "username": colleague.username,
        "key": "made-up",
        "chapter": "api",
        "extension": "json",
        "number": 1,
    }
    values = {
        **dict.fromkeys(["base", "head", "revision"], str(revision.id)),
        **dict.fromkeys(["assignee", "reviewer"], colleague.username),
        **dict.fromkeys(["name", "text", "note", "speaker", "key", "current", "new"], "Words"),
        **{
            "method": "edsc",
            "methods": "edsc",
            "role": "viewer",
            "scope": "whole",
            "start": 0,
            "turns": [],
            "tiers": ["A"],
        },
        **{"recording": recording.id, "recordings": [str(recording.id)], "resolved": True, "remembers_voices": True},
        "active": True,
        "language": "en",
        "changes": [{"before": [], "after": [[0, 1, "Word", None, False, [0, 1, "", "given"]]]}],
    }

    def request(client, method, route):
        name = f"{method} {re.sub('<.*?>', '*', route)}"
        path = "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda match: str(parameters[match[1]]), route)
        if method == "GET":
            body = {"data": {"first": "reference", "second": "head"} if re.search("compar|difference", route) else {}}
        elif fields := body_fields(JSON).get(name):
            body = {"data": {field: values[field] for field in fields}, "content_type": JSON}
        else:
            form = values | {field: ContentFile(DUET_RTTM, "duet.rttm") for field in ("file", "files")}
            if name == "POST projects/*/delete/":
                form["name"] = project.name
            elif fields := body_fields("multipart/form-data").get(name):
                form = {field: form[field] for field in {"file", *fields} & form.keys()}
            body = {
                "data": form if method == "POST" else "",
                "headers": {"Upload-Offset": "0", "Tus-Resumable": "1.0.0"},
            }
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            reply = getattr(client, method.lower())(path, **body)
            transaction.set_rollback(True)
        wrote = any(query["sql"].startswith(("INSERT", "UPDATE", "DELETE")) for query in queries)
        if reply.status_code == 200 and not wrote and not route.startswith("api/"):
            name = name.replace("POST", "GET")  # a page without a form shows itself whatever the method
        return name, reply

    def walk_as(client):
        cookies = deepcopy(client.cookies)
        for route in dict.fromkeys(routes()):
            for method in ("GET", "POST", "PUT", "PATCH", "DELETE") if route.startswith("api/") else ("GET", "POST"):
                name, reply = request(client, method, route)
                client.cookies = deepcopy(cookies)  # after signing out
                if reply.status_code != 405:
                    yield name, reply

    return walk_as


def leaks(reply):
    return SECRET.encode() in reply.getvalue()


def test_signed_out_everything_asks_for_a_sign_in(walk, client):
    wrong = {}
    for name, reply in walk(client):
        asks = reply.status_code == 401 or reply.get("Location", "").startswith("/accounts/login/")
        if leaks(reply) or not (asks or re.fullmatch(OPEN, name)):
            wrong[name] = reply.status_code
    assert wrong == {}


@pytest.mark.parametrize("role", RANKS[:-1])
def test_each_role_reaches_what_it_should_and_no_more(walk, signed_in, request, role):
    wrong, served = {}, 0
    for name, reply in walk(signed_in(request.getfixturevalue(role))):
        least = next(least for pattern, least in LEAST_ROLE.items() if re.fullmatch(pattern, name))
        if re.fullmatch(OPEN, name):
            is_right = reply.status_code < 500
        elif re.fullmatch(PERSONAL, name):
            is_right = (reply.status_code == 404) == (role != "owner")
        elif RANKS.index(role) >= RANKS.index(least):
            is_right = reply.status_code not in (401, 403) and reply.status_code < 500
        else:
            is_right = reply.status_code == (404 if role == "stranger" and least != "administrator" else 403)
        if not is_right or (role == "stranger" and leaks(reply)):
            wrong[name] = reply.status_code
        served += leaks(reply)
    assert wrong == {}
    assert role == "stranger" or served > 10
