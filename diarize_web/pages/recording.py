"""A recording's page: its timeline, its words, its scores, and how each set of labels came about."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from clustering.formats import WRITABLE
from clustering.methods.registry import DEFAULT_METHOD
from clustering.transcription.writing import TRANSCRIPT_FORMATS
from diarize_web.jobs.leases import any_worker_alive, transcribing_workers
from diarize_web.jobs.models import UNFINISHED, Preparation, State
from diarize_web.pages.explanations import picture_of
from diarize_web.pages.forms import cleaned
from diarize_web.pages.lanes import Lane, line_up
from diarize_web.pages.method_choices import method_choices
from diarize_web.pages.request import PageRequest
from diarize_web.recordings.access import LabellingBlind, get_recording, require_reviewer
from diarize_web.recordings.intake import duplicate_of
from diarize_web.recordings.models import Recording
from diarize_web.refusals import Conflict, NotFound
from diarize_web.review.labels import current_labels, latest_labels, revision_lanes
from diarize_web.review.models import Review
from diarize_web.review.speakers import name_speaker
from diarize_web.runs.access import get_run
from diarize_web.runs.configurations import IMPORTED
from diarize_web.runs.models import Run
from diarize_web.runs.ranking import rank
from diarize_web.teams.access import has_role
from diarize_web.teams.models import Role, User
from diarize_web.transcripts.models import Transcript, Transcription
from diarize_web.transcripts.reading import has_transcript
from diarize_web.transcripts.transcribing import brief, transcription_of


class NameForm(forms.Form):
    """`labels` and `of` are what the page showed."""

    labels = forms.CharField()
    speaker = forms.CharField(strip=False)
    name = forms.CharField(required=False)
    of = forms.CharField(required=False)


def recording_page(request: PageRequest, recording_id: UUID) -> HttpResponse:
    try:
        recording = get_recording(request.user, recording_id)
    except LabellingBlind:
        return redirect("correct", recording_id)
    reference = recording.reference
    runs = sorted(recording.runs.select_related("created_by"), key=rank)

    truth = [Lane("reference", "Reference", reference.diarization, reference.name)] if reference else []
    revisions = [Lane(labels.key, labels.title, labels.diarization) for labels in revision_lanes(recording)]
    finished = _lanes_of([run for run in runs if run.state == State.FINISHED])
    lanes = [*truth, *revisions, *finished.values()]
    line_up(lanes, first_is_truth=bool(reference), uem=reference.scored_spans if reference else None)
    by_key, latest = {lane.id: lane for lane in lanes}, latest_labels(recording).key
    current = by_key.get(_current_key(request.user, recording))
    of = "head" if request.GET.get("of") == "head" else "current"
    shown = current if current and of == "current" else by_key.get(latest)
    opened = [shown, *truth] if of == "head" or not reference else lanes
    may_edit = has_role(request.user, recording.project, Role.REVIEWER)

    context = {
        "recording": recording,
        "may_edit": may_edit,
        "may_rename": may_edit and shown is by_key.get(latest),
        "duplicate": duplicate_of(request.user, recording),
        "reference": reference,
        "truth": truth[0] if truth else None,
        "lanes": lanes,
        "lanes_json": [{**lane.as_json(), "open": lane in opened} for lane in lanes],
        "current": current,
        "shown": shown,
        "shown_run": next((run for run, lane in finished.items() if lane is shown), None),
        "of": of,
        "has_newer_edits": Review.of(recording).has_newer_edits,
        "labellings": [(lane, None, None) for lane in revisions]
        + [(lane, run, picture_of(run)) for run, lane in finished.items()],
        "without_labels": [run for run in runs if not run.is_unfinished and run not in finished],
        "scores": [(lane.title, lane.subtitle, lane.verdict.scores) for lane in lanes if lane.verdict],
        "has_transcript": has_transcript(recording) or bool(transcription_of(recording)),
        "formats": WRITABLE.values(),
        "transcript_formats": TRANSCRIPT_FORMATS.values(),
        **method_choices([DEFAULT_METHOD]),
        **_jobs(recording, runs),
    }
    return render(request, "diarize_web/recording/page.html", context)


def progress(request: PageRequest, recording_id: UUID) -> HttpResponse:
    """The small part of the page that is asked for again and again while jobs run."""
    recording = get_recording(request.user, recording_id)
    runs = sorted(Run.objects.filter(recording=recording).brief(), key=rank)
    return render(request, "diarize_web/recording/progress.html", {"recording": recording, **_jobs(recording, runs)})


@require_POST
def name(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    require_reviewer(request.user, recording)
    form = cleaned(NameForm, request.POST)
    name_speaker(request.user, recording, form["labels"], form["speaker"], form["name"])
    # The approved labels do not have the new name.
    query = "?of=head" if form["of"] == "head" or Review.of(recording).has_newer_edits else ""
    return redirect(reverse("recording", args=[recording_id]) + query)


def explanation(request: PageRequest, run_id: UUID) -> HttpResponse:
    run = get_run(request.user, run_id)
    if (picture := picture_of(run)) is None:
        raise NotFound("This run has no picture.")
    return JsonResponse(picture.draw(run.details["explanation"]))


def _lanes_of(runs: Sequence[Run]) -> dict[Run, Lane]:
    """Runs of one configuration are numbered from the oldest."""
    alike = defaultdict(list)
    for run in sorted(runs, key=lambda run: run.created_at):
        alike[run.configuration].append(run)
    lanes = {}
    for configuration, twins in alike.items():
        about = "imported" if configuration.method == IMPORTED else configuration.differences
        for number, run in enumerate(twins, 1):
            which = f"run {number} of {len(twins)}" if len(twins) > 1 else ""
            lanes[run] = Lane(
                str(run.id), configuration.system, run.diarization, ", ".join(filter(None, [about, which]))
            )
    return {run: lanes[run] for run in runs}


def _current_key(user: User, recording: Recording) -> str:
    try:
        return current_labels(user, recording).key
    except Conflict:
        return ""


def _jobs(recording: Recording, runs: Sequence[Run]) -> dict[str, Any]:
    preparation = Preparation.objects.filter(recording=recording).first()
    pending = [job for job in (preparation, *runs) if job and job.is_unfinished]
    transcription = brief(Transcription.objects.filter(recording=recording, state__in=UNFINISHED)).first()
    version = Transcript.objects.filter(recording=recording).values_list("version", flat=True).first()
    review = Review.of(recording)
    stage = [recording.is_playable, bool(transcription), version, review.head_id, review.approved_id]
    return {
        "preparation": preparation,
        "transcription": transcription,
        "no_transcriber": bool(transcription) and not transcribing_workers().exists(),
        "words_version": version,
        "pending": pending,
        "no_worker": bool(pending) and not any_worker_alive(),
        # The page is drawn again when this changes.
        "stage": " ".join(map(str, [*stage, *(job.id for job in pending)])),
    }
