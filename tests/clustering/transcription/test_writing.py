import io
import json

import docx
import pympi
import pytest
from praatio import textgrid

from clustering.errors import OptionError
from clustering.formats import read_labels
from clustering.transcription.reading import read_transcript
from clustering.transcription.words import Transcript, join_words
from clustering.transcription.writing import TRANSCRIPT_FORMATS, transcript_format, write_transcript
from tests.fixtures.words import heard, labels

MEETING = heard("Ann 1 5 Shall we begin? It is late.", 'Zoë 4 7 =Yes <b> & "so".', "Ann 3661.25 3663 Bye.")


def written(format, meeting=MEETING, **options):
    return write_transcript(*meeting, format, name="board", **options)


@pytest.mark.parametrize(
    ("format", "start"),
    [
        ("txt", "Ann: Shall we begin? It is late.\nZoë: =Yes"),
        (
            "timed",
            "board\nLength: 1 h 1 min 3 s\nSpeakers: Ann, Zoë\n\n[00:00:01] Ann: Shall we begin? It is late.\n\n[",
        ),
        (
            "csv",
            "\ufeffstart,end,speaker,others,text\n1.000,5.000,Ann,Zoë,Shall we begin? It is late.\n"
            "4.000,7.000,Zoë,Ann,\"'=",
        ),
        ("maxqda", "\ufeffAnn: Shall we begin? It is late. #00:00:04-0#\r\n\r\nZoë: "),
        ("atlasti", "\ufeff[00:00:01] Ann: Shall we begin? It is late.\r\n\r\n[00:00:04] Zoë: "),
        ("nvivo", "\ufeffTimespan\tContent\tSpeaker\r\n00:00:01.0-00:00:05.0\tShall we begin? It is late.\tAnn\r\n"),
    ],
)
def test_text_formats(format, start):
    assert written(format).decode().startswith(start)


def test_word():
    paragraphs = docx.Document(io.BytesIO(written("docx"))).paragraphs
    assert (paragraphs[0].text, paragraphs[0].style.name) == ("board", "Heading 1")
    assert [one.text for one in paragraphs[4:6]] == ['[00:00:04] Zoë: =Yes <b> & "so".', "[01:01:01] Ann: Bye."]


def test_seglst():
    last = {"session_id": "board", "speaker": "Ann", "start_time": 3661.25, "end_time": 3663, "words": "Bye."}
    assert json.loads(written("seglst"))[2] == last


@pytest.mark.parametrize("format", ["vtt", "json", "seglst"])
def test_what_is_written_is_read_again(format):
    assert write_transcript(read_transcript(written(format)), MEETING[1]) == written("txt")


def test_captions_are_cut_to_a_readable_length():
    text = " ".join(f"word{number}" + "," * (number % 9 == 8) for number in range(70))
    words = read_transcript(written("srt", heard(f"Ann 0 28 {text}")), speakers=["Ann"]).words
    assert join_words(words) == text
    for origin in {word.origin for word in words}:
        assert 1000 < origin.end_ms - origin.start_ms <= 7000
        assert len(join_words(word for word in words if word.origin == origin)) <= 84


def test_elan_and_praat_have_phrases_and_words(tmp_path):
    for extension in "eaf", "TextGrid":
        (tmp_path / f"a.{extension}").write_bytes(written(extension))
        assert read_labels(tmp_path / f"a.{extension}").merged() == MEETING[1]
    elan = pympi.Eaf(tmp_path / "a.eaf")
    assert elan.get_annotation_data_for_tier("Zoë") == [(4000, 7000, '=Yes <b> & "so".')]
    praat = textgrid.openTextgrid(tmp_path / "a.TextGrid", includeEmptyIntervals=False)
    assert [entry.label for entry in praat.getTier("Zoë words").entries] == ["=Yes", "<b>", "&", '"so".']


@pytest.mark.parametrize("format", TRANSCRIPT_FORMATS)
def test_every_format_hides_names_and_takes_no_words(format):
    content = written(format, anonymous=True)
    if format == "docx":
        content = " ".join(one.text for one in docx.Document(io.BytesIO(content)).paragraphs).encode()
    assert b"S2" in content
    assert "Zoë".encode() not in content
    assert b"S2" not in written(format, (Transcript(), labels("")))


def test_a_format_is_known_by_a_files_name():
    names = ["a.txt", "a.nvivo.txt", "seglst", "a.seglst.json", "a.TEXTGRID"]
    assert [transcript_format(name).extension for name in names] == [
        "txt",
        "nvivo.txt",
        *["seglst.json"] * 2,
        "TextGrid",
    ]
    with pytest.raises(OptionError, match="Choose from docx"):
        transcript_format("html")
