"""The manual, inside the application, so that it can be read with no network."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from diarize_web.pages.request import PageRequest
from diarize_web.refusals import NotFound

FIRST = "walk-through"  # its links give the order of the other pages
WRAPPERS = {"<table>": '<div class="scroll" tabindex="0"><table>', "</table>": "</table></div>"}


@dataclass(frozen=True)
class Chapter:
    title: str
    html: SafeString


def manual(request: PageRequest, chapter: str = FIRST) -> HttpResponse:
    if chapter not in chapters():
        raise NotFound("The manual has no such page.")
    return render(request, "diarize_web/manual.html", {"chapters": chapters(), "chapter": chapters()[chapter]})


@cache
def chapters() -> dict[str, Chapter]:
    texts = {path.stem: path.read_text("utf-8") for path in sorted(settings.MANUAL_DIR.glob("*.md"))}
    contents = re.findall(r"\(([\w-]+)\.md\)", texts[FIRST].rpartition("\n## ")[2])
    return {name: _rendered(texts[name]) for name in dict.fromkeys([FIRST, *contents, *texts])}


def _rendered(text: str) -> Chapter:
    markdown = MarkdownIt("js-default")  # tables, and no raw HTML
    tokens = markdown.parse(re.sub(r"\]\(([\w-]+)\.md", r"](/help/\1/", text))
    for opening, words in pairwise(tokens):
        if opening.type == "heading_open":  # as GitHub names it, so that one link works in both places
            opening.attrSet("id", re.sub(r"[^\w -]", "", words.content.lower()).replace(" ", "-"))
    html = markdown.renderer.render(tokens, markdown.options, {})
    return Chapter(tokens[1].content, mark_safe(re.sub("</?table>", lambda tag: WRAPPERS[tag[0]], html)))
