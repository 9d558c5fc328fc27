"""Runs' scores against their recording's newest reference. They are stored, and worked out again when missing."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, fields
from functools import partial
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import F, FilteredRelation, OuterRef, Q, QuerySet, Subquery
from django.db.models.signals import post_save
from django.dispatch import receiver

from clustering.scoring import Scores, compare
from clustering.timeline import Diarization
from diarize_web.jobs.models import State
from diarize_web.jobs.signals import job_finished
from diarize_web.recordings.models import Recording, Reference
from diarize_web.recordings.references import reference_removed
from diarize_web.recordings.turns import decode_turns
from diarize_web.runs.models import Run, Score

USUAL_COLLARS_MS = (0, 250)  # stored ahead of time
SUMS = [each.name for each in fields(Scores)]


def scores_of(runs: Iterable[Run], collar_ms: int = 0, skip_overlap: bool = False) -> dict[UUID, Scores]:
    """By run id, for those that have finished and have a reference. One query, once the scores are stored."""
    chosen: Any = runs.values("id") if isinstance(runs, QuerySet) else [run.id for run in runs]
    newest = Reference.objects.filter(recording=OuterRef("recording")).values("id")[:1]
    rows = (
        Run.objects.filter(id__in=chosen, state=State.FINISHED)
        .alias(
            stored=FilteredRelation(
                "scores", condition=Q(scores__collar_ms=collar_ms, scores__skip_overlap=skip_overlap)
            )
        )
        .order_by()
        .values_list("id", Subquery(newest), "stored__reference", *(f"stored__{name}" for name in SUMS))
    )
    scores = {run: Scores(*sums) for run, reference, scored, *sums in rows if reference and reference == scored}
    missing = {run: reference for run, reference, *_ in rows if reference and run not in scores}
    return scores | _score(missing, collar_ms, skip_overlap)


def _score(reference_ids: dict[UUID, UUID], collar_ms: int, skip_overlap: bool) -> dict[UUID, Scores]:
    scores, rows = {}, []
    runs = Run.objects.filter(id__in=reference_ids).only("turns").order_by("recording_id")
    reference = None
    for run in runs.iterator(chunk_size=100):
        if reference is None or reference.id != reference_ids[run.id]:
            reference = Reference.objects.filter(id=reference_ids[run.id]).first()
        if reference is not None:
            labels, spans = decode_turns(run.turns), reference.scored_spans
            found = compare(
                reference.diarization, labels, uem=spans, collar=collar_ms / 1000, skip_overlap=skip_overlap
            )
            scores[run.id] = found.scores
            how = {"collar_ms": collar_ms, "skip_overlap": skip_overlap, "found_speakers": len(labels.speakers)}
            rows.append(Score(run_id=run.id, reference_id=reference.id, **how, **asdict(found.scores)))
    with suppress(IntegrityError):  # a run or a reference was deleted meanwhile
        Score.objects.bulk_create(rows, ignore_conflicts=True)
    # Or a reference was replaced meanwhile, and a project's totals would count a run against both.
    outdated = Q(reference__recording__references__created_at__gt=F("reference__created_at"))
    if rows:
        Score.objects.filter(outdated, run__in=scores).delete()
    return scores


def _store_usual(recording_id: UUID) -> None:
    for collar_ms in USUAL_COLLARS_MS:
        scores_of(Run.objects.filter(recording=recording_id), collar_ms)


def mark_replaced(recording_id: UUID) -> None:
    """Say of each run that was given something from a reference whether today's would give it the same."""
    runs = Run.objects.filter(Q(on_reference_segments=True) | Q(with_reference_count=True), recording=recording_id)
    given = list(runs.brief().prefetch_related("segments"))
    newest = Reference.objects.filter(recording=recording_id).first() if given else None
    truth = newest.diarization if newest else Diarization()
    for run in given:
        other_segments = run.on_reference_segments and (
            not run.segments or run.segments.diarization.turns != truth.turns
        )
        other_count = run.with_reference_count and run.options["speakers"] != len(truth.speakers)
        if run.reference_replaced != (other_segments or other_count):
            runs.filter(id=run.id).update(reference_replaced=not run.reference_replaced)


@receiver(reference_removed)
def _follow_removed_reference(recording: Recording, **kwargs: Any) -> None:
    mark_replaced(recording.id)


@receiver(job_finished, sender=Run)
def _score_new_run(job: Run, **kwargs: Any) -> None:
    mark_replaced(job.recording_id)
    transaction.on_commit(partial(_store_usual, job.recording_id))


@receiver(post_save, sender=Reference)
def _follow_new_reference(instance: Reference, raw: bool, **kwargs: Any) -> None:
    if raw:  # from a backup, which has the scores too
        return
    mark_replaced(instance.recording_id)
    Score.objects.filter(reference__recording=instance.recording_id).delete()
    transaction.on_commit(partial(_store_usual, instance.recording_id))
