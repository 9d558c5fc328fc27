"""Any bytes give turns or a LabelError. Set FUZZ_ROUNDS for a longer search."""

import io
import os
import random
import re
import zipfile

import openpyxl
import pytest

from clustering import Diarization, Turn, read_labels
from clustering.errors import LabelError
from clustering.formats import WRITABLE, format_labels, read_label_file, source

MEETING = Diarization([Turn(0, 1500, "Ann Lee"), Turn(1200, 4001, "Søren"), Turn(3_700_000, 3_701_000, "Ann Lee")])
PIECES = [
    *(
        b"",
        b"\0",
        b"\xff",
        b"\xff\xfe",
        b"\n",
        b"\r",
        b"\t",
        b" ",
        b"-",
        b":",
        b",",
        b";",
        b'"',
        b"<",
        b">",
        b"[",
        b"{",
    ),
    *(b"nan", b"inf", b"1e308", b"1e999", b"-1", b"0", b"1:30", b"9" * 400, b"9" * 5000, b"&#" + b"9" * 5000, b"null"),
    *(b"true", b"[]", b"{}", b"\\ud800", b"-->", b"<NA>", b"<v >", b"&#0;", b"ms", "²٣\u2028\x85".encode()),
]


def workbook_parts():
    book = openpyxl.Workbook()
    for row in ["start", "end", "speaker"], [1.5, 2, "Ann"]:
        book.active.append(row)
    saved = io.BytesIO()
    book.save(saved)
    archive = zipfile.ZipFile(saved)
    return {name: archive.read(name) for name in archive.namelist()}


def zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def mutated(data, rng):
    tokens = re.findall(rb"[\w.]+|\W", data)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(tokens) + 1)
        tokens[at : at + rng.choice([0, 1, 1, 1, 5, 1000])] = [rng.choice(rng.choice([PIECES, tokens or PIECES]))]
    return b"".join(tokens)


def mutants(format, rng):
    rounds = int(os.environ.get("FUZZ_ROUNDS", 400))
    if format == "xlsx":
        parts = workbook_parts()
        for name in rng.choices([*parts, *["xl/worksheets/sheet1.xml"] * 10], k=rounds // 10):
            yield zipped({**parts, name: mutated(parts[name], rng)})
    else:
        others = {"stm": b"m 1 Ann 1.5 3 hello\nm 1 Bob 3 4\n", "uem": b"m 1 0 15\nm 1 20 30.5\n"}
        sample = others.get(format) or format_labels(MEETING, format)
        yield from (mutated(sample, rng) for _ in range(rounds))


@pytest.mark.parametrize("format", [*WRITABLE, "xlsx", "stm", "uem"])
def test_a_damaged_file_gives_sound_turns_or_a_refusal(format):
    rng = random.Random(format)
    for data in mutants(format, rng):
        name = rng.choice([f"a.{format}"] * 3 + ["a"])
        try:
            labels = read_label_file(data, name, duration_ms=rng.choice([None, 60_000]))
        except LabelError as error:
            assert str(error).startswith(f"{name}: ")
            assert len(str(error).encode()) < 2000
            continue
        for turns in labels.recordings.values():
            assert all(0 <= turn.start_ms < turn.end_ms and turn.speaker for turn in turns)
            format_labels(turns, rng.choice(list(WRITABLE)))


def test_the_limit_on_turns():
    with pytest.raises(LabelError, match="more than 200,000 turns"):
        read_labels(b"1\t2\tAnn\n" * 200_001, "a.txt")


@pytest.mark.parametrize("format", WRITABLE)
def test_every_reader_counts_turns(format, monkeypatch):
    monkeypatch.setattr("clustering.formats.label_file.MAX_TURNS", 3)
    assert len(read_labels(format_labels(MEETING, format), f"a.{format}").turns) == 3
    monkeypatch.setattr("clustering.formats.label_file.MAX_TURNS", 2)
    with pytest.raises(LabelError, match="more than 2 turns"):
        read_labels(format_labels(MEETING, format), f"a.{format}")


def test_the_limit_on_size(monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 2**20)
    with pytest.raises(LabelError, match="larger than 1 MB"):
        read_labels(b" " * (2**20 + 1), "a.rttm")


@pytest.mark.parametrize(("count", "length", "cause"), [(1001, 1, "1,001 speakers"), (51, 100, "speak at once")])
def test_the_limits_on_speakers(count, length, cause):
    with pytest.raises(LabelError, match=cause):
        read_labels("".join(f"{i}\t{i + length}\tS{i}\n" for i in range(count)).encode(), "a.txt")


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "private").write_text("private")
    laughs = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    for entities in laughs, f'<!ENTITY e9 SYSTEM "{(tmp_path / "private").as_uri()}">':
        document = f"<!DOCTYPE a [{entities}]><ANNOTATION_DOCUMENT>&e9;</ANNOTATION_DOCUMENT>".encode()
        with pytest.raises(LabelError, match="entities"):
            read_labels(document, "a.eaf")
        with pytest.raises(LabelError, match="not an Excel workbook"):
            read_labels(zipped({**workbook_parts(), "xl/worksheets/sheet1.xml": document}), "a.xlsx")


def test_a_workbook_that_expands_hugely_is_refused_unopened():
    with pytest.raises(LabelError, match="expands to 20 MB"):
        read_labels(zipped({**workbook_parts(), "xl/sharedStrings.xml": b"<si/>" * 2**22}), "a.xlsx")


@pytest.mark.parametrize(
    ("name", "piece", "times"),
    [("a.json", b"[", 10**5), ("a.json", b"[],", 5 * 10**6), ("a.csv", b",", 5 * 10**6), ("a.rttm", b"\n", 5 * 10**6)],
)
def test_a_flood_of_punctuation_is_refused(name, piece, times):
    with pytest.raises(LabelError, match=r"limit|not valid JSON"):
        read_labels(piece * times, name)
