"""Label files: a reader and a writer for each format, behind one registry."""

from clustering.formats.captions import Captions
from clustering.formats.coverage import check_length, covered_part
from clustering.formats.cues import Cue, write_cues
from clustering.formats.file_ids import find_file_id, plain_spelling, stem_of
from clustering.formats.files import (
    format_labels,
    label_files_in,
    read_captions,
    read_label_file,
    read_labels,
    read_uem,
    write_labels,
)
from clustering.formats.label_file import LabelFile, NoSpeakers, NotLabels, Tier
from clustering.formats.registry import FORMATS, LABEL_SUFFIXES, WRITABLE, Format
from clustering.formats.shaping import shape
from clustering.formats.source import ENCODINGS, MAX_BYTES

__all__ = [
    "ENCODINGS",
    "FORMATS",
    "LABEL_SUFFIXES",
    "MAX_BYTES",
    "WRITABLE",
    "Captions",
    "Cue",
    "Format",
    "LabelFile",
    "NoSpeakers",
    "NotLabels",
    "Tier",
    "check_length",
    "covered_part",
    "find_file_id",
    "format_labels",
    "label_files_in",
    "plain_spelling",
    "read_captions",
    "read_label_file",
    "read_labels",
    "read_uem",
    "shape",
    "stem_of",
    "write_cues",
    "write_labels",
]
