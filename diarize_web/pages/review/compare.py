"""Any two sets of a recording's labels, side by side."""

import heapq
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from clustering.scoring import ErrorSpan
from diarize_web.pages.forms import cleaned
from diarize_web.pages.lanes import Lane, Verdict, line_up
from diarize_web.pages.request import PageRequest
from diarize_web.parameters import refuse_unknown
from diarize_web.recordings.access import get_recording
from diarize_web.recordings.models import Recording
from diarize_web.review.comparison import Compared, compare_labels
from diarize_web.review.history import revisions_of, sitting_ids, sittings
from diarize_web.review.labels import Labels
from diarize_web.runs.ranking import finished_runs
from diarize_web.teams.models import User

SITTINGS_OFFERED = 30  # older ones are reached from the history
DIFFERENCES_LISTED = 50
SLIGHT_MS = 250  # a shorter difference is too short to listen to


class CompareForm(forms.Form):
    first = forms.CharField(required=False)
    second = forms.CharField(required=False)
    collar = forms.FloatField(required=False)


def compare(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    refuse_unknown(request.GET, CompareForm.base_fields)
    asked = cleaned(CompareForm, request.GET)
    choices = _choices(request.user, recording)
    first = asked["first"] or next((key for key in choices if key != asked["second"]), None)
    second = asked["second"] or next((key for key in choices if key != first), None)
    context: dict[str, Any] = {"recording": recording, "collar": asked["collar"] or 0}
    if first and second:
        compared = compare_labels(request.user, recording, first, second, context["collar"])
        choices |= {labels.key: labels for labels in (compared.first, compared.second)}
        context |= {"choices": choices.values(), **_side_by_side(compared)}
    return render(request, "diarize_web/review/compare.html", context)


def _choices(user: User, recording: Recording) -> dict[str, Labels]:
    revisions = revisions_of(user, recording)
    sources = [
        recording.reference,
        *(sitting.last for sitting in sittings(revisions, sitting_ids(revisions)[:SITTINGS_OFFERED])),
        *finished_runs(recording),
    ]
    return {labels.key: labels for labels in map(Labels, filter(None, sources))}


def _side_by_side(compared: Compared) -> dict[str, Any]:
    first = Lane("first", compared.first.title, compared.first.diarization)
    second = Lane("second", compared.second.title, compared.second.diarization)
    line_up([first, second], first_is_truth=False, uem=compared.spans)
    second.verdict = Verdict.of(compared.result)
    errors = compared.result.errors()
    audible = [error for error in errors if error.end_ms - error.start_ms >= SLIGHT_MS]
    longest = heapq.nlargest(DIFFERENCES_LISTED, audible, key=lambda error: error.end_ms - error.start_ms)
    return {
        "compared": compared,
        "sides": [("first", compared.first), ("second", compared.second)],
        "truth": first,
        "lane": second,
        "lanes_json": [first.as_json(), second.as_json()],
        "scores": [(second.title, "", compared.result.scores)],
        "difference_count": len(audible),
        "slight_count": len(errors) - len(audible),
        "differences": [
            (error.start_ms, (error.end_ms - error.start_ms) / 1000, [_speaking(one, error) for one in (first, second)])
            for error in sorted(longest, key=lambda error: error.start_ms)
        ],
    }


def _speaking(lane: Lane, error: ErrorSpan) -> list[tuple[str, int]]:
    names = {turn.speaker for turn in lane.diarization if turn.start_ms < error.end_ms and error.start_ms < turn.end_ms}
    return [(lane.label(name), slot) for name, slot in lane.slots.items() if name in names]
