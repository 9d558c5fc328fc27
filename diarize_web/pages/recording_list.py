"""A project's recordings: searching and filtering them, and acting on many at once."""

from dataclasses import dataclass
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from diarize_web.folding import fold
from diarize_web.jobs.leases import any_worker_alive
from diarize_web.jobs.models import RETRIABLE, UNFINISHED, State
from diarize_web.pages.forms import cleaned
from diarize_web.pages.method_choices import chosen_runs, method_choices, started
from diarize_web.pages.progress import Standing, standing_of
from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.pages.transcripts import hints_in
from diarize_web.parameters import refuse_unknown
from diarize_web.recordings.access import get_recordings
from diarize_web.recordings.models import Recording, Reference
from diarize_web.review.assignment import assign_by_name, reviewers_of
from diarize_web.review.models import ReviewState
from diarize_web.review.workflow import with_review
from diarize_web.runs.configurations import Configuration
from diarize_web.runs.lifecycle import start_runs
from diarize_web.runs.models import Run
from diarize_web.runs.ranking import best_of
from diarize_web.runs.scores import scores_of
from diarize_web.runs.states import RecordingState, has_job, with_state
from diarize_web.teams.access import get_project, has_role, require_role
from diarize_web.teams.models import Project, Role
from diarize_web.transcripts.transcribing import transcribe_missing, with_transcript

PAGE_SIZE = 50
REASONS_SHOWN = 3

_has_reference = Exists(Reference.objects.filter(recording=OuterRef("pk")))
_is_being_transcribed = Q(transcription__state__in=UNFINISHED)
FILTERS = {
    "working": ("Queued or running", has_job(State.QUEUED) | has_job(State.RUNNING) | _is_being_transcribed),
    "failed": ("With a failed run", has_job(State.FAILED)),
    "cancelled": ("With a cancelled run", has_job(State.CANCELLED)),
    "reference": ("With a reference", _has_reference),
    "no_reference": ("Without a reference", ~_has_reference),
    "no_transcript": ("Without a transcript", Q(transcript=None)),
    **{state.value: (state.label, Q(review__state=state)) for state in ReviewState if state},
    "unassigned": ("Assigned to nobody", Q(review__assignee=None)),
}
ORDERS = {
    "-created_at": "Newest first",
    "created_at": "Oldest first",
    "name": "By name",
    "-duration_ms": "Longest first",
}


class FilterForm(forms.Form):
    q = forms.CharField(label="Search", required=False)
    show = forms.ChoiceField(choices=[(name, label) for name, (label, _) in FILTERS.items()], required=False)
    order = forms.ChoiceField(choices=list(ORDERS.items()), required=False)


@dataclass(frozen=True)
class Row:
    recording: Recording
    progress: Standing
    best: Run | None
    can_retry: bool

    @property
    def speakers(self) -> int | None:
        """In the current labels."""
        corrected = self.recording.revision_speakers  # type: ignore[attr-defined]  # added by `with_review`
        return self.best.speaker_count if corrected is None and self.best else corrected


def recording_list(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    runs = Run.objects.only(
        "recording", *Configuration._fields, "in_sweep", "state", "progress", "speaker_count", "created_at"
    )
    found = _found(request, project)
    # Only the page's own rows are annotated, or the database would do it for all before it sorts them.
    page = Paginator(found.values_list("id", flat=True), PAGE_SIZE).get_page(request.GET.get("page"))
    shown = with_transcript(with_state(with_review(found.filter(id__in=list(page))))).select_related("preparation")
    rows = [_row(recording) for recording in shown.prefetch_related(Prefetch("runs", runs))]
    scores = scores_of([row.best for row in rows if row.best])
    may_edit = has_role(request.user, project, Role.REVIEWER)
    context = {
        "project": project,
        "may_edit": may_edit,
        "page": page,
        "rows": [(row, scores.get(row.best.id) if row.best else None) for row in rows],
        "has_scores": any(scores.values()),
        "filters": [(name, label) for name, (label, _) in FILTERS.items()],
        "orders": ORDERS.items(),
        **method_choices(ticked=[]),
        "reviewers": reviewers_of(project),
        "no_worker": not any_worker_alive() and any(row.progress.fraction is not None for row in rows),
    }
    return render(request, "diarize_web/project/recordings.html", context)


@require_POST
def run_many(request: PageRequest, project_id: UUID) -> HttpResponse:
    recordings = _selected(request, get_project(request.user, project_id))
    runs, passed_over = start_runs(request.user, recordings, chosen_runs(request.POST))
    if passed_over:
        messages.warning(request, f"{len(passed_over)} could not be run. {' '.join(passed_over[:REASONS_SHOWN])}")
    return back(request, started(runs))


@require_POST
def transcribe_many(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    recordings = _selected(request, project)
    jobs = transcribe_missing(request.user, project, recordings, hints_in(request))
    if passed_over := len(recordings) - len(jobs):
        messages.info(request, f"{passed_over} passed over, for having a transcript already or no audio.")
    return back(request, f"{len(jobs)} recording{pluralize(jobs)} will be transcribed.")


@require_POST
def assign_many(request: PageRequest, project_id: UUID) -> HttpResponse:
    project = get_project(request.user, project_id)
    recordings = _selected(request, project)
    name = request.POST.get("assignee")
    if (approved := assign_by_name(request.user, project, recordings, name)) and name:
        messages.info(request, f"{approved} {pluralize(approved, 'is,are')} approved already, and will not be queued.")
    return back(request, f"{len(recordings)} recording{pluralize(recordings)} assigned to {name or 'nobody'}.")


def _found(request: PageRequest, project: Project) -> QuerySet[Recording]:
    refuse_unknown(request.GET, [*FilterForm.base_fields, "page"])
    search = cleaned(FilterForm, request.GET)
    found = get_recordings(request.user, project)
    for word in search["q"].split()[:10]:
        found = found.filter(Q(folded_name__contains=fold(word)) | Q(review__assignee__folded_name=fold(word)))
    if search["show"]:
        found = found.filter(FILTERS[search["show"]][1])
    return found.order_by({"name": "folded_name", "": "-created_at"}.get(search["order"], search["order"]), "id")


def _selected(request: PageRequest, project: Project) -> list[Recording]:
    """The ticked recordings, or all that the search in the address finds."""
    require_role(request.user, project, Role.REVIEWER)
    ticked = set(request.POST.getlist("recording"))
    found = _found(request, project).only("id")
    return [recording for recording in found if "all_matching" in request.POST or str(recording.id) in ticked]


def _row(recording: Recording) -> Row:
    runs = list(recording.runs.all())
    can_retry = any(run.state in RETRIABLE for run in runs)
    jobs = [*runs, *filter(None, [getattr(recording, "preparation", None)])]
    state = RecordingState(recording.state)  # type: ignore[attr-defined]  # added by `with_state`
    return Row(recording, standing_of(state, jobs), best_of(runs), can_retry)
