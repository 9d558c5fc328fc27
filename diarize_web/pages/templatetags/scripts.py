"""Fetching a script's modules together, and not one import after another: `{% load scripts %}`."""

import posixpath
import re
from functools import cache
from pathlib import Path

from django import template
from django.contrib.staticfiles import finders
from django.templatetags.static import static
from django.utils.html import format_html_join

IMPORT = re.compile(r'^import (?:[^"]* )?"(\.[^"]+)";', re.MULTILINE)

register = template.Library()


@register.simple_tag
@cache
def preload_modules(script: str) -> str:
    modules = [script]
    for module in modules:
        for relative in IMPORT.findall(Path(str(finders.find(module))).read_text("utf-8")):
            if (imported := posixpath.normpath(f"{module}/../{relative}")) not in modules:
                modules.append(imported)
    return format_html_join("\n", '<link rel="modulepreload" href="{}">', ((static(name),) for name in modules))
