"""A recording's revisions, and what one of them changed."""

from collections.abc import Iterable
from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from diarize_web.pages.lanes import Lane, line_up
from diarize_web.pages.refusals import back
from diarize_web.pages.request import PageRequest
from diarize_web.pages.review.workflow import seen_head
from diarize_web.pages.templatetags.pages import clock
from diarize_web.recordings.access import get_recording
from diarize_web.review.changes import difference
from diarize_web.review.comparison import make_reference
from diarize_web.review.history import revisions_of, sitting_ids, sittings
from diarize_web.review.labels import get_revision
from diarize_web.review.models import Review, Revision, RevisionKind
from diarize_web.review.revisions import combine_revision, is_settled, previous_labels, restore_revision

SITTINGS_A_PAGE = 20
ROWS_A_PAGE = 100
CLASHES_NAMED = 10


def history(request: PageRequest, recording_id: UUID) -> HttpResponse:
    recording = get_recording(request.user, recording_id)
    revisions = revisions_of(request.user, recording)
    page = Paginator(sitting_ids(revisions), SITTINGS_A_PAGE).get_page(request.GET.get("page"))
    listed = sittings(revisions, page)
    context = {
        "recording": recording,
        "review": Review.of(recording),
        "page": page,
        "sittings": listed,
        "combinable": _combinable(sitting.last for sitting in listed),
        "decisions": recording.decisions.select_related("author"),
    }
    return render(request, "diarize_web/review/history.html", context)


def revision(request: PageRequest, revision_id: UUID) -> HttpResponse:
    """What one save changed or, with `?sitting`, all the saves of its sitting up to it."""
    shown = get_revision(request.user, revision_id)
    recording = get_recording(request.user, shown.recording_id)
    saves = revisions_of(request.user, recording).filter(sitting=shown.sitting).order_by("number", "created_at")
    first = saves[0] if "sitting" in request.GET else shown
    before = previous_labels(first)
    renamed, changes = difference(before.diarization, shown.diarization)
    lanes = [Lane("before", "Before", before.diarization, before.title), Lane("after", "After", shown.diarization)]
    line_up(lanes, first_is_truth=False)
    context = {
        "recording": recording,
        "review": Review.of(recording),
        "revision": shown,
        "combinable": _combinable([shown]),
        "first": first,
        "saves": saves,
        "before": before,
        "renamed": list(renamed.items()),
        "page": Paginator(changes, ROWS_A_PAGE).get_page(request.GET.get("page")),
        "lanes_json": [lane.as_json() for lane in lanes],
        "marks": [(change.start_ms, change.end_ms) for change in changes[: 5 * ROWS_A_PAGE] if before.source],
    }
    return render(request, "diarize_web/review/revision.html", context)


def _combinable(revisions: Iterable[Revision]) -> list[Revision]:
    return [one for one in revisions if one.kind == RevisionKind.KEPT and not is_settled(one)]


@require_POST
def restore(request: PageRequest, revision_id: UUID) -> HttpResponse:
    restored = restore_revision(request.user, get_revision(request.user, revision_id), seen_head(request))
    return back(request, f"{restored.note}, as revision {restored.number}.")


@require_POST
def combine(request: PageRequest, revision_id: UUID) -> HttpResponse:
    combined, clashes = combine_revision(request.user, get_revision(request.user, revision_id), seen_head(request))
    message = f"Combined, as revision {combined.number}."
    if clashes:
        times = ", ".join(clock(clash.start_ms) for clash in clashes[:CLASHES_NAMED])
        more = " and later" if len(clashes) > CLASHES_NAMED else ""
        message += f" Left out, where both changed the same turns: {len(clashes)} change{pluralize(len(clashes))}"
        message += f", at {times}{more}."
    return back(request, message)


@require_POST
def reference(request: PageRequest, revision_id: UUID) -> HttpResponse:
    made = make_reference(request.user, get_revision(request.user, revision_id))
    return back(request, f"{made.name} is now the reference, and the scores follow it.")
