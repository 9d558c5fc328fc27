"""The caller's own account and API tokens."""

from datetime import datetime
from uuid import UUID

from allauth.core import ratelimit
from ninja import Field, Query, Router, Schema, Status

from diarize_web.api.base import ApiRequest, Body, Page, Paging, page_of
from diarize_web.refusals import TooOften
from diarize_web.teams import passwords, tokens

router = Router(tags=["Account"])


class AccountOut(Schema):
    username: str
    administrator: bool
    personal_project: UUID


class PasswordChange(Body):
    current: str
    new: str


class TokenOut(Schema):
    id: UUID
    name: str
    created_at: datetime
    last_used_at: datetime | None


class TokenWithSecret(TokenOut):
    token: str = Field(description="It is not shown again.")


class NewToken(Body):
    name: str


@router.get("/me", response=AccountOut)
def show_account(request: ApiRequest) -> dict[str, object]:
    user = request.user
    return {"username": user.username, "administrator": user.is_superuser, "personal_project": user.personal_project.id}


@router.post("/me/password", response={204: None})
def change_password(request: ApiRequest, body: PasswordChange) -> Status:
    """It signs you out of every browser. Your tokens keep working."""
    if not ratelimit.consume(request, action="change_password", user=request.user):  # shared with the page
        raise TooOften("Too many tries. Wait a minute.", 60)
    passwords.change_password(request.user, body.current, body.new)
    return Status(204, None)


@router.get("/tokens", response=Page[TokenOut])
def list_tokens(request: ApiRequest, paging: Query[Paging]) -> dict:
    return page_of(request.user.api_tokens.all(), paging)


@router.post("/tokens", response={201: TokenWithSecret})
def create_token(request: ApiRequest, body: NewToken) -> Status:
    token, secret = tokens.create_token(request.user, body.name)
    return Status(201, {**vars(token), "token": secret})


@router.delete("/tokens/{uuid:token_id}", response={204: None})
def revoke_token(request: ApiRequest, token_id: UUID) -> Status:
    tokens.revoke_token(request.user, token_id)
    return Status(204, None)
