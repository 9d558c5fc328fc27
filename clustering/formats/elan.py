"""ELAN's EAF. It is read as a stream, because pympi would expand entities and build a whole tree."""

from __future__ import annotations

import mimetypes
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from clustering.errors import LabelError
from clustering.formats.label_file import LabelFile, check_count, clean_name
from clustering.formats.source import RawFile
from clustering.formats.target import Target
from clustering.formats.tiers import Intervals, RawTier, check_tier_count, read_tiers, speaker_tiers
from clustering.formats.times import parse_seconds, span_ms
from clustering.formats.xml_events import parse_xml
from clustering.timeline import Diarization, Span

MAX_DEPTH = 20


@dataclass(slots=True)
class _Annotation:
    tier: RawTier
    id: str
    parent: str | None = None
    text: str = ""


class _Document:
    """Collects tiers from the XML parser's events."""

    def __init__(self) -> None:
        self.tiers: list[RawTier] = []
        self.annotations: list[_Annotation] = []
        self.spans: dict[str, Span] = {}
        self.slots: dict[str, float] = {}
        self.slot_ms = 0.0
        self.origin_ms: float | None = None
        self.open_tags: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.open_tags.append(tag)
        if self.open_tags[0] != "ANNOTATION_DOCUMENT" or len(self.open_tags) > MAX_DEPTH:
            raise LabelError("it is XML, but not an ELAN document.")
        if tag == "MEDIA_DESCRIPTOR" and self.origin_ms is None:
            self.origin_ms = parse_seconds(attributes.get("TIME_ORIGIN", "0"))
        elif tag == "TIME_SLOT":
            if "TIME_VALUE" in attributes:  # slots are in order, so one without a time takes the time before it
                self.slot_ms = parse_seconds(attributes["TIME_VALUE"])
            self.slots[attributes["TIME_SLOT_ID"]] = (self.slot_ms + (self.origin_ms or 0)) / 1000
        elif tag == "TIER":
            unfit = f"depends on {attributes['PARENT_REF']}" if "PARENT_REF" in attributes else ""
            participant = clean_name(attributes.get("PARTICIPANT", ""))
            self.tiers.append(RawTier(clean_name(attributes["TIER_ID"]), unfit, participant))
            check_tier_count(len(self.tiers))
        elif tag in ("ALIGNABLE_ANNOTATION", "REF_ANNOTATION") and self.tiers:
            annotation = _Annotation(self.tiers[-1], attributes["ANNOTATION_ID"], attributes.get("ANNOTATION_REF"))
            self.annotations.append(annotation)
            if annotation.parent is None:
                start, end = self.slots[attributes["TIME_SLOT_REF1"]], self.slots[attributes["TIME_SLOT_REF2"]]
                self.spans[annotation.id] = span_ms(start, end)
                check_count(len(self.spans))

    def data(self, text: str) -> None:
        if self.open_tags[-1] == "ANNOTATION_VALUE" and self.annotations and len(self.annotations[-1].text) < 1000:
            self.annotations[-1].text += text

    def end(self, tag: str) -> None:
        self.open_tags.pop()

    def close(self) -> list[RawTier]:
        # A file with no text on any speaker's tier was segmented and not yet transcribed. Its annotations are speech.
        speakers = {tier.name for tier in self.tiers if not (tier.unfit or tier.is_named_like_other())}
        transcribed = any(one.text.strip() for one in self.annotations if one.tier.name in speakers)
        for one in self.annotations:
            if one.parent in self.spans:
                self.spans[one.id] = self.spans[one.parent]
            if one.id in self.spans:
                is_segment = not transcribed and one.tier.name in speakers
                one.tier.intervals.append((self.spans[one.id], one.tier.name if is_segment else one.text.strip()))
        return self.tiers


def read(file: RawFile) -> LabelFile:
    return read_tiers(parse_xml(file, _Document()), file.tiers)


def write(diarization: Diarization, target: Target) -> str:
    return write_tiers(speaker_tiers(diarization), target)


def write_tiers(tiers: Intervals, target: Target) -> str:
    schema = {
        "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
        "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
    }
    now = datetime.now(UTC).isoformat(timespec="seconds")
    root = Element("ANNOTATION_DOCUMENT", schema, AUTHOR="", DATE=now, FORMAT="3.0", VERSION="3.0")
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    audio = quote(target.audio_name, errors="replace")
    media_type = mimetypes.guess_type(audio)[0] or "unknown"
    SubElement(
        header, "MEDIA_DESCRIPTOR", MEDIA_URL=f"file:///{audio}", MIME_TYPE=media_type, RELATIVE_MEDIA_URL=f"./{audio}"
    )
    order = SubElement(root, "TIME_ORDER")

    edges: list[tuple[int, str]] = []
    for name, intervals in tiers.items():
        tier = SubElement(root, "TIER", LINGUISTIC_TYPE_REF="speech", PARTICIPANT=name, TIER_ID=name)
        for start, end, text in intervals:
            first, second = f"ts{len(edges) + 1}", f"ts{len(edges) + 2}"
            edges += [(start, first), (end, second)]
            references = {"ANNOTATION_ID": f"a{len(edges) // 2}", "TIME_SLOT_REF1": first, "TIME_SLOT_REF2": second}
            annotation = SubElement(SubElement(tier, "ANNOTATION"), "ALIGNABLE_ANNOTATION", references)
            SubElement(annotation, "ANNOTATION_VALUE").text = text
    for ms, slot in sorted(edges, key=lambda edge: edge[0]):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=slot, TIME_VALUE=str(ms))
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(len(edges) // 2)
    SubElement(root, "LINGUISTIC_TYPE", GRAPHIC_REFERENCES="false", LINGUISTIC_TYPE_ID="speech", TIME_ALIGNABLE="true")
    indent(root, " ")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
