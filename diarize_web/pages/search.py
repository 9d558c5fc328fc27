"""Searching what was said, in every project."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from diarize_web.pages.request import PageRequest
from diarize_web.refusals import Invalid
from diarize_web.teams.access import get_project
from diarize_web.teams.models import Project
from diarize_web.transcripts.search import LONGEST_QUERY, search

PAGE_SIZE = 50


class SearchForm(forms.Form):
    q = forms.CharField(required=False)
    speaker = forms.CharField(required=False)
    project = forms.UUIDField(required=False)
    page = forms.IntegerField(required=False, min_value=1)


def search_page(request: PageRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    if not form.is_valid():
        raise Invalid("This link to a search is damaged.")
    asked, page = form.cleaned_data, form.cleaned_data["page"] or 1
    project = get_project(request.user, asked["project"]) if asked["project"] else None
    hits, more = search(request.user, asked["q"], asked["speaker"], project, (page - 1) * PAGE_SIZE, PAGE_SIZE)
    context = {
        "asked": asked,
        "longest": LONGEST_QUERY,
        "projects": Project.objects.visible_to(request.user),
        "hits": hits,
        "previous": page - 1,
        "next": more and page + 1,
    }
    return render(request, "diarize_web/search.html", context)
