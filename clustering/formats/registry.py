"""The label formats. A new one is a module with `read` and perhaps `write`, and a line here."""

from __future__ import annotations

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath

from clustering.errors import LabelError
from clustering.formats.label_file import LabelFile, NotLabels
from clustering.formats.source import RawFile
from clustering.formats.target import Target
from clustering.timeline import Diarization

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Format:
    """`signature` recognises the format's text when a file's name doesn't. Without a `media_type` it is only read."""

    extension: str
    title: str
    module: str
    media_type: str = ""
    signature: str = ""

    def read(self, file: RawFile) -> LabelFile:
        return import_module(f"clustering.formats.{self.module}").read(file)

    def write(self, diarization: Diarization, target: Target) -> str:
        return import_module(f"clustering.formats.{self.module}").write(diarization, target)


FORMATS = {
    known.extension.lower(): known
    for known in (
        Format("rttm", "RTTM", "rttm", "text/plain", r"^(SPEAKER|SPKR-INFO|NOSCORE)[ \t].*<NA>"),
        Format(
            "txt",
            "Audacity labels",
            "audacity",
            "text/plain",
            r"\A\s*(\Z|\d[\d.,eE+-]*[ \t]+\d[\d.,eE+-]*\s(?![\d.,]+\t\S))",
        ),
        Format("csv", "CSV", "delimited", "text/csv"),
        Format("tsv", "TSV", "delimited", "text/tab-separated-values"),
        Format("json", "JSON", "json_labels", "application/json", r"\A\s*(\{|\[\s*[\[\]{])"),
        Format("TextGrid", "Praat TextGrid", "praat", "text/plain", r'\A\s*File type = "ooTextFile'),
        Format("eaf", "ELAN", "elan", "application/xml", r"<ANNOTATION_DOCUMENT"),
        Format("vtt", "WebVTT", "captions", "text/vtt", r"\A\s*WEBVTT"),
        Format("srt", "SRT", "captions", "application/x-subrip", r"^[\d:.,]+ *--> *\d"),
        Format("xlsx", "Excel", "excel"),
        Format("stm", "STM", "stm"),
        Format("cha", "CHAT", "chat", signature=r"^@(UTF8|Begin)\s"),
        Format("trs", "Transcriber", "transcriber", signature=r"<Trans[\s>]"),
        Format("ctm", "CTM", "ctm"),
        Format("mdtm", "MDTM", "mdtm"),
        Format("jsonl", "JSON Lines", "json_labels"),
        Format("aud", "WhisperX's labels", "audacity"),
        Format("uem", "UEM", "uem"),
    )
}
PRINTED = Format(
    "txt", "pyannote's printed turns", "pyannote_text", signature=r"\A\s*(\[ *-?[\d:.]+ -->|start=[-\d.]+s)"
)
WRITABLE = {name: known for name, known in FORMATS.items() if known.media_type}
LABEL_SUFFIXES = frozenset(f".{name}" for name in FORMATS)
WHAT_IS_READ = f"Labels are read from {', '.join(known.title for known in FORMATS.values())}."


def read_any(file: RawFile) -> LabelFile:
    """By the file's extension or, for `.txt`, unknown and plainly wrong ones, by its content."""
    if file.data.startswith(OLD_OFFICE):
        raise LabelError("it is an old Office file, or has a password. Save it as .xlsx or CSV, without one.")
    try:
        return FORMATS["xlsx"].read(file) if file.data.startswith(ZIP) else _read_text(file)
    except NotLabels as error:
        raise NotLabels(f"{error} {WHAT_IS_READ}") from error


def _read_text(file: RawFile) -> LabelFile:
    named = FORMATS.get(PurePath(file.name).suffix.lower().lstrip("."))
    if named is None or named.extension == "txt":
        return (_recognised(file) or FORMATS["csv"]).read(file)
    try:
        return named.read(file)
    except LabelError:
        found = _recognised(file)
        # Two numbers, which is all that marks Audacity's labels, begin a damaged STM or UEM file too.
        if found is None or found.module in (named.module, "audacity"):
            raise
        return found.read(file)


def _recognised(file: RawFile) -> Format | None:
    start = file.text[:4000]
    return next(
        (one for one in (*FORMATS.values(), PRINTED) if one.signature and re.search(one.signature, start, re.M)), None
    )
