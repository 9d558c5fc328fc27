"""Everyone's accounts, for administrators."""

from datetime import datetime

from django.urls import reverse
from ninja import Field, Query, Router, Schema, Status

from diarize_web.api.base import ApiRequest, Body, Page, Paging, page_of
from diarize_web.teams.accounts import account_named, all_accounts, update_account
from diarize_web.teams.models import User
from diarize_web.teams.passwords import start_password_reset

router = Router(tags=["Administration"])


class ListedAccount(Schema):
    username: str
    active: bool = Field(validation_alias="is_active")
    administrator: bool = Field(validation_alias="is_superuser")
    last_login: datetime | None


class AccountChange(Body):
    active: bool | None = Field(None, description="False closes it: its password, sessions and tokens stop working.")
    administrator: bool | None = None
    hand_over: bool = Field(
        False, description="Another member takes over each project that this closed account leaves with no owner."
    )


class ResetLink(Schema):
    link: str = Field(description="Give it to the account's holder. It works once, for three days.")


@router.get("/accounts", response=Page[ListedAccount])
def list_accounts(request: ApiRequest, paging: Query[Paging]) -> dict:
    return page_of(all_accounts(request.user), paging)


@router.patch("/accounts/{username}", response=ListedAccount)
def change_account(request: ApiRequest, username: str, body: AccountChange) -> User:
    account = account_named(request.user, username)
    update_account(request.user, account, **body.model_dump())
    return account


@router.post("/accounts/{username}/password-reset", response={201: ResetLink})
def start_reset(request: ApiRequest, username: str) -> Status:
    key = start_password_reset(request.user, account_named(request.user, username))
    return Status(201, {"link": request.build_absolute_uri(reverse("password-reset", args=[key]))})
