"""The REST API: a router for each resource, and its OpenAPI description."""

from typing import Any

from django.urls import URLPattern, path, re_path
from ninja import NinjaAPI, Swagger

from clustering.version import __version__
from diarize_web.api import (
    account,
    administration,
    clips,
    comments,
    corrections,
    label_files,
    people,
    playback,
    projects,
    recordings,
    references,
    results,
    reviews,
    revisions,
    runs,
    search,
    transcriptions,
    transcripts,
    uploads,
)
from diarize_web.api.base import Session, Token, refusing_unknown
from diarize_web.api.bodies import BoundedParser
from diarize_web.api.errors import HANDLED, Error, error_response, guarded, no_such_address

ROUTERS = [
    recordings.router,
    runs.router,
    results.router,
    references.router,
    label_files.router,
    projects.router,
    account.router,
    administration.router,
    playback.router,
    clips.router,
    uploads.router,
    revisions.router,
    reviews.router,
    comments.router,
    people.router,
    transcripts.router,
    corrections.router,
    search.router,
    transcriptions.router,
]


class Api(NinjaAPI):
    def get_openapi_schema(self, **arguments: Any) -> Any:
        """Any operation may refuse, always in the same shape."""
        schema = super().get_openapi_schema(**arguments)
        schema["components"]["schemas"]["Error"] = Error.model_json_schema()
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
        for operations in schema["paths"].values():
            for operation in operations.values():
                operation["responses"]["default"] = {"description": "A refusal, with its cause", "content": content}
        return schema

    def get_openapi_operation_id(self, operation: Any) -> str:
        return operation.view_func.__name__


api = Api(
    title="diarize-web",
    version=__version__,
    description="Who spoke when in your recordings. Times are in seconds. What you may not see is 404.",
    urls_namespace="api",
    parser=BoundedParser(),
    auth=[Token(), Session()],
    docs=Swagger(settings={"validatorUrl": None}),  # or the page would show its address to swagger.io
)
api.add_decorator(refusing_unknown)
for kind in HANDLED:
    api.add_exception_handler(kind, error_response)
for router in ROUTERS:
    api.add_router("", router)

urls = api.urls
for pattern in urls[0]:
    if isinstance(pattern, URLPattern):
        pattern.callback = guarded(pattern.callback)
        if str(pattern.pattern).startswith("uploads"):
            pattern.callback = uploads.speaking_tus(pattern.callback)

urlpatterns = [path("", urls), re_path("", no_such_address)]
