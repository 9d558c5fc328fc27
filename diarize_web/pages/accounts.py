"""The administrator's list of accounts."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.teams.accounts import account_named, all_accounts, describe_heirs, heirs_of, update_account
from diarize_web.teams.passwords import start_password_reset

SWITCH = {"on": True, "off": False}


@never_cache
def accounts(request: PageRequest) -> HttpResponse:
    """Sending a username starts a password reset, whose link is shown this once."""
    listed = [(account, describe_heirs(heirs_of(account))) for account in all_accounts(request.user)]
    context: dict[str, object] = {"accounts": listed}
    if request.method == "POST":
        account = account_named(request.user, request.POST.get("reset", ""))
        link = reverse("password-reset", args=[start_password_reset(request.user, account)])
        context |= {"secret": request.build_absolute_uri(link), "label": f"Give this link to {account.username}."}
    return render(request, "diarize_web/teams/accounts.html", context)


@require_POST
def change(request: PageRequest, user_id: int) -> HttpResponse:
    account = get_object_or_404(all_accounts(request.user), pk=user_id)
    changes = {name: SWITCH.get(request.POST.get(name, "")) for name in ("active", "administrator")}
    update_account(request.user, account, hand_over="hand_over" in request.POST, **changes)
    return back(request, f"{account.username}'s account is changed.")
