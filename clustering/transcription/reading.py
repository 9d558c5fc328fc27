"""Transcripts that people already have: captions, and the JSON of Whisper, WhisperX and their like."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from clustering.errors import LabelError
from clustering.formats import Captions, read_captions
from clustering.formats.coverage import check_length
from clustering.formats.label_file import NotLabels, clean_name, parse_each
from clustering.formats.source import RawFile, Readable, load, naming
from clustering.formats.times import parse_seconds, span_ms
from clustering.timeline import Diarization, Turn
from clustering.transcription.spelling import in_order, printable, respell, split_text, spread
from clustering.transcription.words import MAX_WORDS, Origin, Transcript, Word

MAX_LINES = 50_000
LOOKS_LIKE_JSON = re.compile(rb'[\s\x00\xef\xbb\xbf\xfe\xff]*(\{[\s\x00]*["}]|\[[\s\x00]*[{\]])')
SEGMENTS = ("segments", "lines", "transcription", "chunks")
EXPECTED = 'expected Whisper\'s JSON: {"segments": [{"start": 1.0, "end": 2.5, "text": "Hello"}, ...]}.'

Json = dict[str, Any]


def read_transcript(
    file: Readable,
    name: str = "",
    *,
    duration_ms: int | None = None,
    encoding: str | None = None,
    speakers: Collection[str] = (),
) -> Transcript:
    """A word's `speaker` is the file's own name for them, if it has one. Captions' words get estimated times.

    `speakers` are names that are known to be names, where captions have one before a colon.
    """
    data, name = load(file, name)
    captions = None if LOOKS_LIKE_JSON.match(data) else read_captions(data, name, encoding=encoding, speakers=speakers)
    with naming(name):
        transcript = _from_captions(captions) if captions else _from_json(RawFile(data, name, encoding=encoding))
        if not transcript.words:
            raise NotLabels("it has no words.")
        if duration_ms is not None:
            check_length(Diarization([Turn(0, max(word.end_ms for word in transcript.words), "")]), duration_ms)
    return transcript


def _check_lines(lines: Sequence[object]) -> None:
    if len(lines) > MAX_LINES:
        raise LabelError(f"it has more than {MAX_LINES:,} lines, the limit for a transcript.")


def _limited(lines: Iterator[list[Word]]) -> list[Word]:
    words: list[Word] = []
    for line in lines:
        words += line
        if len(words) > MAX_WORDS:
            raise LabelError(f"it has more than {MAX_WORDS:,} words, the limit for a transcript.")
    return words


def _caption(origin: Origin, text: str) -> list[Word]:
    words = spread(split_text(text), origin.start_ms, origin.end_ms, origin)
    return [replace(word, speaker=origin.voice) for word in words] if origin.voice else words


def _from_captions(captions: Captions) -> Transcript:
    cues = [cue for cue in captions.cues if cue.text]
    _check_lines(cues)
    lines = (_caption(Origin(cue.start_ms, cue.end_ms, cue.speaker, n), cue.text) for n, cue in enumerate(cues, 1))
    return Transcript(_limited(lines), notes=captions.notes)


def _from_json(file: RawFile) -> Transcript:
    file.check_pieces(b",", b"[", b"{")
    try:
        found = json.loads(file.text.lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise LabelError(f"it is not valid JSON ({error}).") from error
    top = found if isinstance(found, dict) else {"segments": found}
    apart = _objects(top.get("words") or [])  # OpenAI's service lists the words beside the segments
    listed = next((top[key] for key in SEGMENTS if top.get(key)), None)
    segments = _objects(listed) if listed else [{"text": top.get("text"), "words": apart}] if apart else _objects(None)
    _check_lines(segments)
    if listed and apart and not any(segment.get("words") for segment in segments):
        segments = _with_words(segments, apart)
    numbered = ((number, (number, segment)) for number, segment in enumerate(segments, 1))
    words = _limited(parse_each(numbered, lambda item: _segment(*item), "segment"))
    language = top.get("language")
    is_code = isinstance(language, str) and re.fullmatch("[a-z]{2,3}", language)
    return Transcript(words, language if is_code else None, file.notes)


def _objects(value: object) -> list[Json]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise NotLabels(EXPECTED)
    return value


def _with_words(segments: list[Json], words: list[Json]) -> list[Json]:
    starts = [(_times(segment) or (0, 0))[0] for segment in segments]
    filled = [{**segment, "words": []} for segment in segments]
    for word in words:
        if span := _times(word):
            filled[max(0, bisect_right(starts, sum(span) // 2) - 1)]["words"].append(word)
    return filled


def _segment(number: int, segment: Json) -> list[Word]:
    """Its text has every word, with punctuation. Its list of words has the times, though not always for all."""
    listed = segment.get("words") or []
    items = [] if isinstance(listed, str) else _objects(listed)
    spelt = [_string(item, "word", "text") for item in items]
    is_spaced = any(text[:1].isspace() for text in spelt)  # Whisper's words bring their own spaces
    text = _string(segment, "text", "words") or ("" if is_spaced else " ").join(spelt)
    voice = _name(segment)
    timed = [
        Word(*span, printable(raw), _name(item) or voice, _confidence(item), is_spaced and not raw[0].isspace())
        for item, raw in zip(items, spelt, strict=True)
        if printable(raw) and (span := _times(item))
    ]
    if not timed:
        if not printable(text):
            return []
        if not (span := _times(segment)):
            raise LabelError("it has no start and end.")
        return _caption(Origin(*span, voice, number), text)
    words = []
    for speaker, run in groupby(in_order(timed), lambda word: word.speaker or ""):
        own = list(run)
        origin = Origin(own[0].start_ms, max(word.end_ms for word in own), speaker)
        words += [replace(word, speaker=speaker or None, origin=origin) for word in own]
    return [replace(word, speaker=(word.origin and word.origin.voice) or None) for word in respell(words, text)]


def _string(item: Json, *keys: str) -> str:
    return next((item[key] for key in keys if isinstance(item.get(key), str)), "")


def _name(item: Json) -> str:
    speaker = item.get("speaker")
    return clean_name(str(speaker)) if isinstance(speaker, str | int) else ""


def _number(value: object) -> float | None:
    if isinstance(value, str):
        with suppress(LabelError):
            value = parse_seconds(value)
    return value if isinstance(value, int | float) and abs(value) < 1e15 else None


def _confidence(item: Json) -> float | None:
    numbers = (_number(item.get(key)) for key in ("probability", "score", "confidence"))
    return next((number for number in numbers if number is not None and 0 <= number <= 1), None)


def _times(item: Json) -> tuple[int, int] | None:
    start, end, per_second = item.get("start", item.get("start_time")), item.get("end", item.get("end_time")), 1
    if isinstance(offsets := item.get("offsets"), dict):  # whisper.cpp
        start, end, per_second = offsets.get("from"), offsets.get("to"), 1000
    elif isinstance(pair := item.get("timestamp"), list) and len(pair) == 2:  # transformers, whose last has no end
        start, end = pair[0], pair[1] or pair[0]
    start, end = _number(start), _number(end)
    return None if start is None or end is None else span_ms(start / per_second, max(start, end) / per_second)
