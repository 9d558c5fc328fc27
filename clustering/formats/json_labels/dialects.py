"""Other tools' JSON. Each reader is chosen by the document's shape, and gives its segments in seconds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

from clustering.errors import LabelError


class RawTurn(NamedTuple):
    """`speaker` is None where the tool could not tell. Single words are joined into turns afterwards."""

    start: Any
    end: Any
    speaker: Any
    file: str = ""
    is_word: bool = False


class Dialect(NamedTuple):
    tool: str
    recognises: Callable[[Any], Any]
    segments: Callable[[Any, list[str]], Iterable[RawTurn]]  # it may add notes for the user to the list


def at(document: Any, *path: Any) -> Any:
    """What lies along a path of keys and indexes, or None."""
    for step in path:
        try:
            document = document[step] if isinstance(document, dict | list) else None
        except (LookupError, TypeError):
            return None
    return document


def _deepgram(document: Any, notes: list[str]) -> list[RawTurn]:
    """Speakers are numbered from 0 on each channel."""
    results = document["results"]
    items = [(one.get("channel", 0), one) for one in results.get("utterances") or ()]
    are_words = not items
    if are_words:
        channels = enumerate(results["channels"])
        items = [(number, word) for number, one in channels for word in at(one, "alternatives", 0, "words") or ()]
    several = len({channel for channel, _ in items}) > 1

    def name(channel: int, speaker: int | None) -> Any:
        if not several:
            return speaker
        return f"channel {channel}" if speaker is None else f"channel {channel} speaker {speaker}"

    return [
        RawTurn(one["start"], one["end"], name(channel, one.get("speaker")), "", are_words) for channel, one in items
    ]


def _amazon(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    results = document["results"]
    if segments := at(results, "speaker_labels", "segments"):
        yield from (RawTurn(one["start_time"], one["end_time"], one["speaker_label"]) for one in segments)
        return
    for channel in at(results, "channel_labels", "channels") or [{"items": results.get("items", ())}]:
        for one in channel["items"]:
            if "start_time" in one:  # punctuation has none
                speaker = channel.get("channel_label", one.get("speaker_label"))
                yield RawTurn(one["start_time"], one["end_time"], speaker, is_word=True)


def _assembly(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    utterances = document.get("utterances")
    for one in utterances or document.get("words") or ():
        yield RawTurn(one["start"] / 1000, one["end"] / 1000, one.get("speaker"), is_word=not utterances)


def _google(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    """In its first version, only the last result has speakers, and repeats every word."""
    words = [word for result in document["results"] for word in at(result, "alternatives", 0, "words") or ()]
    named = [(word, word.get("speakerLabel") or word.get("speakerTag")) for word in words]
    for word, speaker in [pair for pair in named if pair[1]] or named:
        start, end = (word.get(f"{edge}Time") or word.get(f"{edge}Offset", "0s") for edge in ("start", "end"))
        yield RawTurn(start.removesuffix("s"), end.removesuffix("s"), speaker, is_word=True)


def _azure(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    for one in document["recognizedPhrases"]:
        start = one["offsetInTicks"] / 1e7
        yield RawTurn(start, start + one["durationInTicks"] / 1e7, one.get("speaker", f"channel {one.get('channel')}"))


def _whisper_cpp(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    for one in document["transcription"]:
        speaker = None if one.get("speaker", "?") == "?" else f"speaker {one['speaker']}"
        yield RawTurn(one["offsets"]["from"] / 1000, one["offsets"]["to"] / 1000, speaker)


def _rev(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    for one in document["monologues"]:
        speaker = at(one, "speaker_info", "display_name") or one.get("speaker_name") or one["speaker"]
        yield from (
            RawTurn(word["ts"], word["end_ts"], speaker, is_word=True) for word in one["elements"] if "ts" in word
        )


def _gecko(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    """People who speak together are `Ann+Bob`."""
    for one in document["monologues"]:
        start = one["start"] if "start" in one else min(term["start"] for term in one["terms"] if "start" in term)
        end = one["end"] if "end" in one else max(term["end"] for term in one["terms"] if "end" in term)
        speaker = at(one, "speaker", "id")
        yield from (RawTurn(start, end, name) for name in str("" if speaker is None else speaker).split("+"))


def _label_studio(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    """A task is a recording. Its newest annotation counts or, without one, its newest prediction."""
    for task in document if isinstance(document, list) else [document]:
        made = [one for one in task.get("annotations") or task.get("completions") or () if not one.get("was_cancelled")]
        made = made or task.get("predictions") or []
        if len(made) > 1:
            notes.append("Where a task has several annotations, the ground truth or else the newest was taken.")
        if made:
            best = max(reversed(made), key=lambda one: (bool(one.get("ground_truth")), one.get("updated_at") or ""))
            yield from _regions((one.get("value", {}) for one in best["result"]), _task_name(task["data"], task))


def _label_studio_min(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    """JSON-MIN has a row for each annotation, so a later row replaces an earlier one of its recording."""
    rows = {_task_name(row, row): row for row in document}
    if len(rows) < len(document):
        notes.append("Where a task has several annotations, the last was taken.")
    for name, row in rows.items():
        yield from _regions(_labelled_regions(row), name)


def _labelled_regions(row: Any) -> list[Any]:
    lists = (value for value in row.values() if isinstance(value, list)) if isinstance(row, dict) else ()
    return [region for regions in lists for region in regions if at(region, "labels")]


def _regions(values: Iterable[Any], file: str) -> Iterator[RawTurn]:
    for value in values:
        if "labels" in value and "text" in value:
            raise LabelError("these Label Studio labels are on text, not on audio.")
        yield from (RawTurn(value["start"], value["end"], label, file) for label in value.get("labels", ()))


def _task_name(data: Any, task: Any) -> str:
    """Label Studio puts eight letters of its own before an uploaded file's name."""
    texts = (data[key] for key in ("audio", "audio_url", "url", "video", *data) if isinstance(data.get(key), str))
    address = unquote(next(texts, str(task.get("id", ""))))
    name = PurePosixPath(address.split("?d=")[-1].partition("?")[0]).name
    return re.sub(r"^[0-9a-f]{8}-", "", name) if "/upload/" in address else name


def _nemo(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    for one in document if isinstance(document, list) else [document]:
        speaker = one.get("speaker", one.get("label"))
        if speaker == "infer" or one.get("rttm_filepath"):
            raise LabelError("this NeMo manifest lists recordings, not turns. Give the RTTM files that go with it.")
        start = one.get("offset") or 0
        name = PurePosixPath(one["audio_filepath"].replace("\\", "/")).name
        yield RawTurn(start, start + one["duration"], None if speaker == "UNK" else speaker, name)


def _eleven_labs(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    for one in document["words"]:
        if one.get("type") not in ("spacing", "audio_event"):
            yield RawTurn(one["start"], one["end"], one.get("speaker_id"), is_word=True)


def _watson(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    return (RawTurn(one["from"], one["to"], one["speaker"], is_word=True) for one in document["speaker_labels"])


def _speechmatics(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    for one in document["results"]:
        if one.get("type") != "punctuation" and one.get("alternatives"):
            parts = one.get("channel"), one["alternatives"][0].get("speaker")
            speaker = " ".join(part for part in parts if part not in (None, "UU"))  # UU: it could not tell
            yield RawTurn(one["start_time"], one["end_time"], speaker, is_word=True)


def _fast_whisper(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    """Its last segment may have no end."""
    for one in document["speakers"]:
        start, end = one["timestamp"]
        if end is None:
            notes.append("A segment without an end was left out.")
        else:
            yield RawTurn(start, end, one["speaker"])


def _funasr(document: Any, notes: list[str]) -> Iterator[RawTurn]:
    for recording in document if isinstance(document, list) else [document]:
        for one in recording["sentence_info"]:
            yield RawTurn(one["start"] / 1000, one["end"] / 1000, one.get("spk"), str(recording.get("key", "")))


def _first(document: Any) -> dict[str, Any]:
    first = at(document, 0) if isinstance(document, list) else document
    return first if isinstance(first, dict) else {}


DIALECTS = (
    Dialect("Amazon Transcribe", lambda found: "transcripts" in _first(at(found, "results")), _amazon),
    Dialect(
        "AssemblyAI",
        lambda found: (
            (keys := _first(found).keys()) & {"audio_duration", "audio_url"} and keys & {"utterances", "words"}
        ),
        _assembly,
    ),
    Dialect("Azure", lambda found: at(found, "recognizedPhrases"), _azure),
    Dialect(
        "Deepgram",
        lambda found: at(found, "results", "channels") or at(found, "results", "utterances"),
        _deepgram,
    ),
    Dialect("ElevenLabs", lambda found: at(found, "words", 0, "speaker_id"), _eleven_labs),
    Dialect("Rev", lambda found: at(found, "monologues", 0, "elements"), _rev),
    Dialect("Gecko", lambda found: at(found, "monologues"), _gecko),
    Dialect("Google Cloud", lambda found: at(found, "results", -1, "alternatives", 0, "words"), _google),
    Dialect(
        "Label Studio",
        lambda found: "data" in (task := _first(found)) and task.keys() & {"annotations", "completions", "predictions"},
        _label_studio,
    ),
    Dialect(
        "Label Studio", lambda found: isinstance(found, list) and any(map(_labelled_regions, found)), _label_studio_min
    ),
    Dialect("NeMo", lambda found: "audio_filepath" in _first(found) and "start" not in _first(found), _nemo),
    Dialect("FunASR", lambda found: "sentence_info" in _first(found), _funasr),
    Dialect("IBM Watson", lambda found: at(found, "speaker_labels", 0, "to"), _watson),
    Dialect("insanely-fast-whisper", lambda found: at(found, "speakers", 0, "timestamp"), _fast_whisper),
    Dialect("Speechmatics", lambda found: at(found, "results", 0, "alternatives", 0, "content"), _speechmatics),
    Dialect("whisper.cpp", lambda found: at(found, "transcription", 0, "offsets"), _whisper_cpp),
)
