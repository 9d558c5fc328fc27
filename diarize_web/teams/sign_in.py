"""Who may sign in, and where it is needed."""

from collections.abc import Callable
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect


class InvitedOnly(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False


class SignInRequired(LoginRequiredMiddleware):
    """Closes every page that is not marked open. The API checks its own tokens, and answers 401."""

    def process_view(
        self, request: HttpRequest, view_func: Callable[..., Any], view_args: Any, view_kwargs: Any
    ) -> HttpResponseBase | None:
        if request.path_info.startswith("/api/v1/"):
            return None
        return super().process_view(request, view_func, view_args, view_kwargs)

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> HttpResponseRedirect:
        """After a form, signing in leads back to its page, since the form's own address shows nothing."""
        if request.method != "POST":
            return super().handle_no_permission(request, view_func)
        messages.warning(request, "You were no longer signed in, so nothing was changed. Sign in, then try again.")
        return redirect_to_login(request.headers.get("Referer", "/"))  # the sign-in follows only an address of ours
