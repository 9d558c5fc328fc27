"""The files that a transcript can be written as. A new one is a function here and a line in the table."""

from __future__ import annotations

import io
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from os import PathLike
from pathlib import Path

from clustering.errors import OptionError
from clustering.formats import read_labels
from clustering.formats.cues import Cue, write_cues
from clustering.formats.delimited import write_rows
from clustering.formats.target import Target
from clustering.formats.times import as_clock, as_length, as_seconds
from clustering.timeline import Diarization, Turn, speaker_name
from clustering.transcription.lines import Line, captions_of, lines_of
from clustering.transcription.paragraphs import Paragraph, Phrase, arrange
from clustering.transcription.spelling import printable
from clustering.transcription.words import Transcript, Word, join_words

UNKNOWN = "Unknown"

Interval = tuple[int, int, str]


@dataclass(frozen=True)
class Document:
    """What every format is written from. `name` is the recording's, and ELAN looks for `audio_name` beside the file."""

    paragraphs: Sequence[Paragraph]
    labels: Diarization
    name: str = "recording"
    language: str | None = None
    duration_ms: int = 0
    audio_name: str = ""

    @property
    def lines(self) -> list[Line]:
        return lines_of(self.paragraphs, self.labels)

    @property
    def end_ms(self) -> int:
        return max(self.duration_ms, max((paragraph.end_ms for paragraph in self.paragraphs), default=0))

    @property
    def heading(self) -> list[str]:
        speakers = ", ".join(dict.fromkeys(_who(paragraph) for paragraph in self.paragraphs))
        return [printable(self.name), f"Length: {as_length(self.end_ms)}", f"Speakers: {speakers or 'none'}"]

    def anonymous(self) -> Document:
        """With S1, S2, ... for the speakers' names, but not for names that they say."""
        names = {name: speaker_name(index) for index, name in enumerate(self.labels.speakers)}
        paragraphs = [replace(one, speaker=one.speaker and names[one.speaker]) for one in self.paragraphs]
        return replace(self, paragraphs=paragraphs, labels=self.labels.renamed(names), audio_name="")

    def write(self, format: str = "txt") -> bytes:
        content = transcript_format(format).write(self)
        return content if isinstance(content, bytes) else content.encode()


def write_transcript(
    transcript: Transcript,
    labels: Diarization | str | PathLike[str] | None = None,
    format: str = "txt",
    *,
    name: str = "recording",
    duration_ms: int = 0,
    audio_name: str = "",
    anonymous: bool = False,
) -> bytes:
    """A transcript file's content, under the speakers of `labels`, or else under the transcript's own."""
    if not isinstance(labels, Diarization):
        labels = own_labels(transcript) if labels is None else read_labels(Path(labels), file_id=name)
    document = Document(arrange(transcript.words, labels), labels, name, transcript.language, duration_ms, audio_name)
    return (document.anonymous() if anonymous else document).write(format)


def own_labels(transcript: Transcript) -> Diarization:
    """The turns that its words were heard in, or that its file gave them."""
    spans = {
        word.origin[:3] if word.origin else (word.start_ms, word.end_ms, word.speaker) for word in transcript.words
    }
    return Diarization(Turn(start, max(end, start + 1), voice or UNKNOWN) for start, end, voice in spans)


def _who(part: Paragraph | Line) -> str:
    return printable(part.speaker or UNKNOWN)


def _plain(document: Document) -> str:
    return "".join(f"{_who(line)}: {line.text}\n" for line in document.lines)


def _timed(document: Document) -> str:
    return "\n".join([*document.heading, "", _stamped(document, _whole_seconds)])


def _stamped(document: Document, stamp: Callable[[int], str]) -> str:
    return "\n".join(f"{stamp(one.start_ms)} {_who(one)}: {one.text}\n" for one in document.paragraphs)


def _whole_seconds(ms: int) -> str:
    return f"[{as_clock(ms)[:-4]}]"


def _tenths(ms: int, mark: str = ".") -> str:
    return as_clock(ms, mark)[:-2]


def _for_windows(text: str) -> str:
    """Without a byte order mark, these programs take a text file for the system's code page."""
    return "\ufeff" * (not text.isascii()) + text.replace("\n", "\r\n")


def _maxqda(document: Document) -> str:
    """It takes what stands before a colon for the speaker, and a timestamp for the end of the text before it."""
    paragraphs = (f"{_who(one)}: {one.text} #{_tenths(ms, '-')}#\n" for one, ms in _with_ends(document.paragraphs))
    return _for_windows("\n".join(paragraphs))


def _with_ends(paragraphs: Sequence[Paragraph]) -> Iterable[tuple[Paragraph, int]]:
    """Each ends where the next begins, so that the times only rise."""
    ends = [*(one.start_ms for one in paragraphs[1:]), *(one.end_ms for one in paragraphs[-1:])]
    return zip(paragraphs, ends, strict=True)


def _atlas_ti(document: Document) -> str:
    return _for_windows(_stamped(document, _whole_seconds))


def _nvivo(document: Document) -> str:
    """It counts in tenths of a second, and a span must not be empty."""
    rows = (
        f"{_tenths(one.start_ms)}-{_tenths(max(one.end_ms, one.start_ms + 100))}\t{one.text}\t{_who(one)}\n"
        for one in document.paragraphs
    )
    return _for_windows("Timespan\tContent\tSpeaker\n" + "".join(rows))


def _word(document: Document) -> bytes:
    import docx  # here, so that other formats don't wait for it

    file = docx.Document()
    title, *facts = document.heading
    file.core_properties.title, file.core_properties.author, file.core_properties.comments = title[:255], "", ""
    file.add_heading(title, 1)
    for fact in facts:
        file.add_paragraph(fact)
    end = file.add_paragraph()  # adding before a paragraph takes constant time, and adding at the end does not
    for one in document.paragraphs:
        paragraph = end.insert_paragraph_before(f"{_whole_seconds(one.start_ms)} ")
        paragraph.add_run(f"{_who(one)}: ").bold = True
        paragraph.add_run(one.text)
    content = io.BytesIO()
    file.save(content)
    return content.getvalue()


def _captions(document: Document, extension: str) -> str:
    cues = (Cue(line.start_ms, line.end_ms, line.text, _who(line)) for line in captions_of(document.paragraphs))
    return write_cues(cues, extension)


def _csv(document: Document) -> str:
    rows = (
        (as_seconds(line.start_ms), as_seconds(line.end_ms), _who(line), ", ".join(line.others), line.text)
        for line in document.lines
    )
    return write_rows([("start", "end", "speaker", "others", "text"), *rows])


def _json(document: Document) -> str:
    def word_json(word: Word) -> dict[str, object]:
        confidence = word.confidence and round(word.confidence, 3)
        return {"start": word.start_ms / 1000, "end": word.end_ms / 1000, "text": word.text, "confidence": confidence}

    lines = ({**line.as_json(), "words": list(map(word_json, line.words))} for line in document.lines)
    return f'{{"language": {json.dumps(document.language)}, "lines": {_json_list(lines)}}}\n'


def _seglst(document: Document) -> str:
    segments = (
        {
            "session_id": document.name,
            "speaker": _who(line),
            "start_time": line.start_ms / 1000,
            "end_time": line.end_ms / 1000,
            "words": line.text,
        }
        for line in document.lines
    )
    return _json_list(segments) + "\n"


def _json_list(items: Iterable[object]) -> str:
    return "[" + ",".join(f"\n {json.dumps(item, ensure_ascii=False)}" for item in items) + "\n]"


def _tiers(document: Document, module: str) -> str:
    """For each speaker, a tier of phrases and a tier of words."""
    said: dict[str, list[Phrase]] = defaultdict(list)
    for paragraph in document.paragraphs:
        said[_who(paragraph)] += paragraph.phrases
    tiers = {}
    for name, phrases in said.items():
        tiers[name] = _in_a_row((one.start_ms, one.end_ms, join_words(one.words)) for one in phrases)
        words = ((word.start_ms, word.end_ms, word.text) for one in phrases for word in one.words)
        tiers[f"{name} words" if f"{name} words" not in said else f"{name} (words)"] = _in_a_row(words)
    end_ms = max([document.end_ms, *(tier[-1][1] for tier in tiers.values())])
    target = Target(module, document.name, document.audio_name or f"{document.name}.wav", end_ms, {})
    return import_module(f"clustering.formats.{module}").write_tiers(tiers, target)


def _in_a_row(intervals: Iterable[Interval]) -> list[Interval]:
    """A tier's intervals may neither overlap nor be empty."""
    row: list[Interval] = []
    for start_ms, end_ms, text in sorted(intervals, key=lambda interval: interval[0]):
        if row:
            start_ms = max(start_ms, row[-1][0] + 1)
            row[-1] = row[-1][0], min(row[-1][1], start_ms), row[-1][2]
        row.append((start_ms, max(end_ms, start_ms + 1), text))
    return row


@dataclass(frozen=True)
class TranscriptFormat:
    """`extension` is what a file's name ends in."""

    extension: str
    title: str
    media_type: str
    write: Callable[[Document], str | bytes]


WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
TRANSCRIPT_FORMATS = {
    "docx": TranscriptFormat("docx", "Word", WORD_TYPE, _word),
    "timed": TranscriptFormat("timed.txt", "Plain text, with times", "text/plain", _timed),
    "txt": TranscriptFormat("txt", "Plain text, names and words only", "text/plain", _plain),
    "vtt": TranscriptFormat("vtt", "WebVTT captions", "text/vtt", partial(_captions, extension="vtt")),
    "srt": TranscriptFormat("srt", "SRT captions", "application/x-subrip", partial(_captions, extension="srt")),
    "csv": TranscriptFormat("csv", "CSV", "text/csv", _csv),
    "json": TranscriptFormat("json", "JSON", "application/json", _json),
    "seglst": TranscriptFormat("seglst.json", "SegLST", "application/json", _seglst),
    "eaf": TranscriptFormat("eaf", "ELAN", "application/xml", partial(_tiers, module="elan")),
    "textgrid": TranscriptFormat("TextGrid", "Praat TextGrid", "text/plain", partial(_tiers, module="praat")),
    "maxqda": TranscriptFormat("maxqda.txt", "MAXQDA", "text/plain", _maxqda),
    "nvivo": TranscriptFormat("nvivo.txt", "NVivo", "text/plain", _nvivo),
    "atlasti": TranscriptFormat("atlasti.txt", "ATLAS.ti", "text/plain", _atlas_ti),
}


def transcript_format(name: str) -> TranscriptFormat:
    """By its own name, or by how a file's name ends."""
    endings = [
        known for known in TRANSCRIPT_FORMATS.values() if f".{name}".lower().endswith(f".{known.extension}".lower())
    ]
    found = TRANSCRIPT_FORMATS.get(name.lower().rpartition(".")[2])
    found = max(endings, key=lambda known: len(known.extension), default=found)
    if found is None:
        raise OptionError(f"A transcript cannot be written as {name!r}. Choose from {', '.join(TRANSCRIPT_FORMATS)}.")
    return found
