"""What every resource of the API shares: who is calling, request bodies, and pages of a list."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any, Generic, TypeVar

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.security import HttpBearer, SessionAuth
from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, field_validator

from clustering.formats.times import MAX_SECONDS
from diarize_web.api.bodies import stop_at_first_problem
from diarize_web.parameters import refuse_unknown
from diarize_web.refusals import Invalid
from diarize_web.teams.models import User
from diarize_web.teams.tokens import user_for_token

Item = TypeVar("Item")
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS, strict=True)]


def to_ms(seconds: float) -> int:
    return round(seconds * 1000)


class ApiRequest(HttpRequest):
    """Only for annotations: authentication has set the user."""

    user: User


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := user_for_token(token.strip()):
            request.user = user
        return user


class Session(SessionAuth):
    """For the pages' own scripts. Someone who is signed out gets 401, before any complaint about CSRF.

    So does a page that was opened by someone else than is now signed in, or their work would go under the wrong name.
    """

    def __call__(self, request: HttpRequest) -> Any:
        is_theirs = request.headers.get("X-Page-User", "") in ("", str(request.user.pk))
        return super().__call__(request) if request.user.is_authenticated and is_theirs else None


class Body(BaseModel):
    """A JSON body. A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        schema = handler(source)
        stop_at_first_problem(handler.resolve_ref_schema(schema))
        return schema

    @field_validator("*")
    @classmethod
    def _can_be_stored(cls, value: object) -> object:
        if isinstance(value, str) and b"\0" in value.encode():  # encoding refuses half a surrogate pair
            raise ValueError("text cannot hold a NUL character")
        return value


def refusing_unknown(view: Callable[..., Any]) -> Callable[..., Any]:
    """As in a JSON body, so in the query and in a form: what the view does not declare is refused."""
    declared: dict[str, list[str]] = defaultdict(list)
    lists = []
    for model in view._ninja_operation.models:  # type: ignore[attr-defined]
        declared[model.__ninja_param_source__] += getattr(model, "__ninja_flatten_map__", model.model_fields)
        lists += model.__ninja_collection_fields__
    fields = [*declared["file"], *declared["form"]]

    @wraps(view)
    def checked(request: HttpRequest, **arguments: Any) -> Any:
        refuse_unknown(request.GET, declared["query"], lists)
        if fields:
            form = request.POST.copy()
            form.pop("csrfmiddlewaretoken", None)
            for given in (request.FILES, form):
                refuse_unknown(given, fields, lists, "field")
            if name := next((name for name in declared["file"] if form.get(name)), None):
                raise Invalid(f"{name} must be a file, not text. With curl, that is -F {name}=@PATH.")
        return view(request, **arguments)

    return checked


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


class Page(Schema, Generic[Item]):
    count: int = Field(description="Of all pages together.")
    items: list[Item]


def page_of(rows: QuerySet[Any], paging: Paging, describe: Callable[[list[Any]], Sequence[Any]] = list) -> dict:
    """`describe` sees the whole page at once, so that it can make a fixed number of queries."""
    return {"count": rows.count(), "items": describe(list(rows[paging.offset : paging.offset + paging.limit]))}
