"""Transcriber's TRS. A turn may have several speakers, and a section that was not transcribed is not scored."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from clustering.errors import LabelError
from clustering.formats.label_file import MAX_AT_ONCE, UNSCORED, LabelFile, check_count, gather, named_turn
from clustering.formats.source import RawFile
from clustering.formats.times import parse_seconds, span_ms
from clustering.formats.xml_events import parse_xml
from clustering.timeline import Span, Turn


class _Document:
    def __init__(self) -> None:
        self.root = ""
        self.names: dict[str, str] = {}
        self.spoken: list[tuple[Span, str]] = []
        self.unscored: list[Turn] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.root = self.root or tag
        if self.root != "Trans":
            raise LabelError("it is XML, but not a Transcriber document.")
        if tag == "Speaker":
            self.names[attributes["id"]] = attributes.get("name", "").strip()
        elif tag == "Turn":
            self.spoken += [
                (_span(attributes), speaker) for speaker in attributes.get("speaker", "").split(None, MAX_AT_ONCE)
            ]
        elif tag == "Section" and attributes.get("type") == "nontrans":
            self.unscored.append(Turn(*_span(attributes), UNSCORED))
        check_count(len(self.spoken) + len(self.unscored))

    def close(self) -> list[Turn]:
        uses = Counter(self.names.values())
        names = {key: name if uses[name] == 1 else f"{name} ({key})" for key, name in self.names.items() if name}
        return [named_turn(span, names.get(key, key)) for span, key in self.spoken] + self.unscored


def _span(attributes: Mapping[str, str]) -> Span:
    return span_ms(parse_seconds(attributes["startTime"]), parse_seconds(attributes["endTime"]))


def read(file: RawFile) -> LabelFile:
    return LabelFile(gather(("", turn) for turn in parse_xml(file, _Document())))
