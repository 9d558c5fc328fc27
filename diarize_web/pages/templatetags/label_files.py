"""Parts of the forms that take label files: `{% load label_files %}`."""

from typing import Any

from django import template

from clustering.formats import ENCODINGS

register = template.Library()


@register.inclusion_tag("diarize_web/parts/encoding.html")
def encoding_choice(chosen: str = "") -> dict[str, Any]:
    return {"encodings": ENCODINGS.items(), "chosen": chosen}
