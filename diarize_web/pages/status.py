"""The administrator's view of the queue, the workers, their models and the disk."""

from django.http import HttpResponse
from django.shortcuts import render

from diarize_web.operations.status import status_for
from diarize_web.pages.request import PageRequest


def status(request: PageRequest) -> HttpResponse:
    return render(request, "diarize_web/status.html", status_for(request.user))
