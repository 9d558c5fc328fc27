"""Keeping each transcript's sentences ready to be searched.

A change only empties the index, so that saving stays quick. A worker fills it again, or else the next search does.
"""

import json
import re
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.db.models import QuerySet
from django.dispatch import receiver

from clustering.transcription.paragraphs import SENTENCE_END, Paragraph
from diarize_web.folding import fold
from diarize_web.jobs.signals import housekeeping
from diarize_web.recordings.models import Recording
from diarize_web.review.labels import latest_labels
from diarize_web.transcripts.models import SearchIndex, Transcript
from diarize_web.transcripts.reading import Reading
from diarize_web.transcripts.signals import transcript_changed

Sentence = tuple[str | None, list[str], list[int]]  # the speaker, the words with their spaces, and their starts

LONGEST_SENTENCE = 80  # words, for text without punctuation
CATCH_UP_SECONDS = 1  # so that the worker's sign of life is not late
SPACED_WORD = re.compile("[0-9a-z\u00df-\u00f6\u00f8-\u052f]+")  # Latin, Greek and Cyrillic
NOT_LETTERS = re.compile(r"[^\w\u0900-\u109f\u1780-\u17d3]|[_।॥]")  # \w lacks South Asian scripts' vowel signs


@lru_cache(maxsize=20_000)
def searchable(word: str) -> str:
    """Folded, without punctuation, and with a space before each word of a script that has spaces.

    So a plain search for a part of the text finds such words by their beginnings, and other scripts anywhere.
    """
    return "".join(SPACED_WORD.sub(r" \g<0>", part) for part in NOT_LETTERS.split(fold(word[:1000])))


def refresh(transcripts: QuerySet[Transcript], seconds: float = float("inf")) -> None:
    deadline = time.monotonic() + seconds
    for transcript_id in transcripts.exclude(index__is_filled=True).values_list("pk", flat=True):
        with suppress(IntegrityError, ObjectDoesNotExist):  # it was deleted meanwhile
            _fill(transcript_id)
        if time.monotonic() > deadline:
            return


def _fill(transcript_id: uuid.UUID) -> None:
    """Without a lock: a change meanwhile leaves another stamp, and then nothing is stored."""
    stamp = SearchIndex.objects.get_or_create(transcript_id=transcript_id)[0].stamp
    transcript = Transcript.objects.get(pk=transcript_id)
    sentences = list(_sentences(Reading(transcript, latest_labels(transcript.recording)).paragraphs))
    lines = (f"{searchable(speaker or '')}\t{''.join(map(searchable, words))}\n" for speaker, words, _ in sentences)
    unchanged = SearchIndex.objects.filter(transcript=transcript, stamp=stamp)
    unchanged.update(is_filled=True, lines="".join(lines), sentences="\n".join(map(json.dumps, sentences)))


def _sentences(paragraphs: Iterable[Paragraph]) -> Iterator[Sentence]:
    for paragraph in paragraphs:
        texts, starts = [], []
        for word in paragraph.words:
            texts.append(word.text if word.attached else f" {word.text}")
            starts.append(word.start_ms)
            if len(texts) == LONGEST_SENTENCE or (not word.text[-1].isalnum() and SENTENCE_END.search(word.text)):
                yield paragraph.speaker, texts, starts
                texts, starts = [], []
        if texts:
            yield paragraph.speaker, texts, starts


@receiver(transcript_changed)
def _empty(recording: Recording, **_: Any) -> None:
    SearchIndex.objects.bulk_create(
        [SearchIndex(transcript_id=recording.id)],
        update_conflicts=True,
        unique_fields=["transcript"],
        update_fields=["stamp", "is_filled", "lines", "sentences"],
    )


@receiver(housekeeping)
def _catch_up(**_: Any) -> None:
    refresh(Transcript.objects.all(), CATCH_UP_SECONDS)
