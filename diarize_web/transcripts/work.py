"""What a transcription does, in a worker's child process: one slice, and then it goes back in the queue."""

from bisect import bisect_right
from typing import Any

from django.db import transaction

from clustering.progress import Progress, part_of
from clustering.timeline import Diarization, Span, Turn
from clustering.transcription.pipeline import transcribe_slice
from clustering.transcription.placing import with_origins
from clustering.transcription.slices import slices
from clustering.transcription.spelling import MAX_WORD_LENGTH, printable
from clustering.version import __version__
from diarize_web.jobs.queue import Claim
from diarize_web.jobs.sound import every_channel_of
from diarize_web.recordings.turns import decode_turns, encode_turns
from diarize_web.refusals import Conflict
from diarize_web.review.labels import latest_labels
from diarize_web.review.models import Review
from diarize_web.transcripts.corrections import corrected_spans, record, set_about
from diarize_web.transcripts.model_download import wait_for_model
from diarize_web.transcripts.models import Correction, CorrectionKind, Transcript, Transcription
from diarize_web.transcripts.rows import Row, encode_words
from diarize_web.transcripts.storage import apply_changes, rows_of


def transcribe(job: Transcription, progress: Progress) -> dict[str, Any]:
    """It stores its own results, in one transaction with the end of its claim, so no slice is stored twice."""
    labels = _labels_of(job)
    spans = slices(labels)
    rows: list[Row] = []
    if job.slices_done < len(spans):
        if not wait_for_model(job, progress):
            return {}
        rows = _hear(job, labels, spans, progress)
    is_last = job.slices_done + 1 >= len(spans)
    heard = job.words + rows if job.replaces else []
    fields = {"language": job.language, "turns": encode_turns(labels), "slices_done": job.slices_done + 1}
    with transaction.atomic():
        review, claim = Review.locked(job.recording), Claim.on(job)
        if is_last:
            is_wanted = claim.finish(**fields, words=[])
        else:
            done = (job.slices_done + 1) / len(spans)
            is_wanted = claim.release(**fields, words=heard, progress=done, interruptions=0)
        if is_wanted and not job.replaces:
            _add(review, job, rows, _about(job, labels, is_last))
        elif is_wanted and is_last:
            _replace(review, job, heard, _about(job, labels, is_last))
    return {}


def _labels_of(job: Transcription) -> Diarization:
    """All its slices are cut by the same ones, whatever is corrected meanwhile."""
    if job.turns is not None:
        return decode_turns(job.turns)
    labels = latest_labels(job.recording)
    if labels.source is None:
        raise Conflict(
            "Words are heard a speaker at a time, and this recording has no labels. Run a method, then retry."
        )
    return Diarization(Turn(turn.start_ms, turn.end_ms, turn.speaker) for turn in labels.diarization)


def _hear(job: Transcription, labels: Diarization, spans: list[Span], progress: Progress) -> list[Row]:
    report = part_of(progress, job.slices_done / len(spans), (job.slices_done + 1) / len(spans))
    audio = every_channel_of(job, lambda fraction: report(0), keep=job.slices_done + 1 < len(spans))
    part = transcribe_slice(audio, labels, spans[job.slices_done], job.model, job.language or None, job.terms, report)
    job.language = part.language or ""
    rows = encode_words(with_origins(part.words, labels))
    return [[*row[:2], text, *row[3:]] for row in rows if (text := printable(row[2])[:MAX_WORD_LENGTH].strip())]


def _about(job: Transcription, labels: Diarization, is_complete: bool) -> dict[str, Any]:
    return {
        "name": job.model[-255:],
        "from_file": False,
        "language": job.language,
        "notes": [],
        "details": {"model": job.model, "terms": job.terms, "version": __version__},
        "heard": encode_turns(labels),
        "is_complete": is_complete,
    }


def _add(review: Review, job: Transcription, rows: list[Row], about: dict[str, Any]) -> None:
    transcript = Transcript.objects.filter(recording=job.recording).first() or Transcript(recording=job.recording)
    set_about(transcript, about)
    transcript.save()
    apply_changes(review, transcript, [([], rows)])


def _replace(review: Review, job: Transcription, rows: list[Row], about: dict[str, Any]) -> None:
    """Where people have corrected a turn, the old words stay and the new ones are dropped."""
    transcript = Transcript.objects.get(recording=job.recording)
    kept = Diarization(Turn(*span, "") for span in corrected_spans(transcript)).merged().turns

    def is_outside(row: Row) -> bool:
        middle = (row[0] + row[1]) // 2
        index = bisect_right(kept, middle, key=lambda turn: turn.start_ms) - 1
        return index < 0 or middle > kept[index].end_ms

    correction = Correction(transcript=transcript, kind=CorrectionKind.TRANSCRIPTION, author=job.created_by)
    correction.changes = [(list(filter(is_outside, rows_of(transcript))), list(filter(is_outside, rows)))]
    correction.summary = "Transcribed again" + ", except where people had corrected the words" * bool(kept)
    correction.earlier = set_about(transcript, about)
    record(review, correction)
