"""Small tags and filters that any page may use: `{% load pages %}`."""

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

from clustering.audio.channels import Channels
from diarize_web.recordings import videos
from diarize_web.recordings.models import Recording
from diarize_web.teams.access import ROLES_AT_LEAST, role_in, role_to_remove
from diarize_web.teams.models import Project, Role

COLOURS = 12  # speakers' colours in the stylesheet

register = template.Library()


@register.simple_tag
def icon(name: str) -> str:
    sheet = static("diarize_web/icons.svg")
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sheet, name)


@register.simple_tag(takes_context=True)
def may(context: template.Context, project: Project, least: str) -> bool:
    """Whether to offer a control. The rule behind the control checks again."""
    roles = vars(context["request"]).setdefault("roles", {})  # a list asks in every row
    if project.id not in roles:
        roles[project.id] = role_in(context["user"], project)
    return roles[project.id] in ROLES_AT_LEAST[Role(least)]


@register.simple_tag(takes_context=True)
def may_delete(context: template.Context, project: Project, maker_id: int | None) -> bool:
    return may(context, project, role_to_remove(context["user"], maker_id))


@register.simple_tag
def oidc_name() -> str:
    """What the OpenID Connect provider is called. Empty if there is none."""
    return settings.OIDC_NAME if settings.OIDC_ISSUER else ""


@register.simple_tag
def videos_of(recording: Recording) -> list[dict[str, str | int]]:
    """What video.js reads."""
    return [
        {"url": reverse("api:video", args=[recording.id, number]), "start_ms": video.start_ms, "end_ms": video.end_ms}
        for number, video in videos.videos_of(recording).items()
    ]


@register.filter
def plays_in_stereo(recording: Recording) -> bool:
    return Channels(recording.channels_kind, weights=()).two_signals


@register.filter
def clock(ms: int) -> str:
    minutes, seconds = divmod(int(ms) // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


@register.filter
def slot_class(slot: int) -> str:
    return f"slot-{slot % COLOURS}"
