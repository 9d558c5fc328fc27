"""The correction editor. Its script loads and saves the labels through the API."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from clustering.formats.label_file import NAME_CLEANING
from diarize_web.jobs.models import UNFINISHED
from diarize_web.pages.lanes import speaker_slots
from diarize_web.pages.request import PageRequest
from diarize_web.recordings.access import get_audible_recording
from diarize_web.recordings.models import Recording
from diarize_web.review.blind import compared_passes
from diarize_web.review.labels import Labels, find_labels, open_pass, revision_lanes
from diarize_web.review.models import Review
from diarize_web.runs.models import Run
from diarize_web.runs.ranking import finished_runs
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Role, User
from diarize_web.transcripts.models import Transcription
from diarize_web.transcripts.reading import has_transcript


@never_cache
@require_safe
def correct(request: PageRequest, recording_id: UUID) -> HttpResponse:
    """Opens the latest revision, so that edits newer than the approved ones go on; `?from=` opens other labels."""
    user = request.user
    recording = get_audible_recording(user, recording_id)
    require_role(user, recording.project, Role.REVIEWER)
    blind_pass = open_pass(user, recording)
    key = "head" if blind_pass else request.GET.get("from", "head")
    labels = find_labels(user, recording, key)
    reference = None if blind_pass else recording.reference
    colours = speaker_slots([source.diarization for source in (reference, labels) if source])[-1]

    setup: dict[str, object] = {
        "recording": recording.id,
        "name": recording.name,
        "scope": f"{user.pk}:{(blind_pass or recording).id}",
        "isBlind": blind_pass is not None,
        "open": "head" if key == "head" else labels.key,
        "slots": list(colours.items()),
        "otherRuns": [],
        "words": False,
        "nameCleaning": NAME_CLEANING,
    }
    context = {"recording": recording, "labels": labels, "blind": bool(blind_pass), "setup": setup}
    if not blind_pass:
        review = Review.of(recording)
        runs = finished_runs(recording)
        setup["otherRuns"] = _second_opinions(runs, labels)
        context["transcribing"] = Transcription.objects.filter(recording=recording, state__in=UNFINISHED).exists()
        setup["words"] = context["transcribing"] or has_transcript(recording)
        context["review"] = review
        context["replaces"] = review.head if review.head != labels.source else None
        context["guides"] = _guides(user, recording, runs)
    return render(request, "diarize_web/editor/page.html", context)


def _second_opinions(runs: list[Run], labels: Labels) -> list[UUID]:
    """The newest run of each method and imported system, but for the one that the work started from."""
    origin = labels.revision.origin_run if labels.revision else labels.run
    newest = {(run.method, run.name): run.id for run in reversed(runs)}
    return [run for method, run in newest.items() if not origin or method != (origin.method, origin.name)]


def _guides(user: User, recording: Recording, runs: list[Run]) -> list[Labels]:
    revisions = revision_lanes(recording)
    passes = compared_passes(user, recording)
    offered = [Labels(recording.reference), *(Labels(blind_pass.head) for blind_pass in passes), *map(Labels, runs)]
    return [labels for labels in offered if labels.source] + revisions
