"""Each tool's own shape of captions, tables and JSON."""

import json
import os
import random

import pytest

from clustering import Diarization, Turn, read_labels, score
from clustering.errors import LabelError, OptionError
from clustering.formats import ENCODINGS, Cue, format_labels, read_captions, read_label_file, shape, write_cues
from tests.clustering.formats.test_captions import captions
from tests.clustering.formats.test_hostile_files import mutated

TWO = (Turn(1250, 3000, "Ida"), Turn(4000, 6500, "Max"))
SPANS = [("Ida", 1.25, 3.0), ("Max", 4.0, 6.5)]
IN_WORDS = [("Ida", 1.25, 2.0), ("Ida", 2.25, 3.0), ("Max", 4.0, 6.5)]


def each(make, spans=SPANS):
    return [make(*span) for span in spans]


def region(who, start, end):
    return {"start": start, "end": end, "labels": [who]}


JSON = {
    "amazon": {
        "results": {
            "transcripts": [],
            "speaker_labels": {
                "segments": each(lambda w, s, e: {"start_time": str(s), "end_time": str(e), "speaker_label": w})
            },
        }
    },
    "amazon-channels": {
        "results": {
            "transcripts": [],
            "channel_labels": {
                "channels": each(lambda w, s, e: {"channel_label": w, "items": [{"start_time": s, "end_time": e}, {}]})
            },
        }
    },
    "assembly": {
        "audio_duration": 7,
        "utterances": each(lambda w, s, e: {"speaker": w, "start": int(s * 1000), "end": int(e * 1000)}),
    },
    "azure": {
        "recognizedPhrases": each(
            lambda w, s, e: {"speaker": w, "offsetInTicks": s * 1e7, "durationInTicks": (e - s) * 1e7}
        )
    },
    "deepgram-words": {
        "results": {
            "channels": [
                {"alternatives": [{"words": each(lambda w, s, e: {"speaker": w, "start": s, "end": e}, IN_WORDS)}]}
            ]
        }
    },
    "eleven": {"words": each(lambda w, s, e: {"speaker_id": w, "start": s, "end": e, "type": "word"}, IN_WORDS)},
    "gecko": {"monologues": each(lambda w, s, e: {"speaker": {"id": w}, "start": s, "end": e, "terms": []})},
    "google": {
        "results": [
            {"alternatives": [{"words": each(lambda w, s, e: {"startTime": f"{s}s", "endTime": f"{e}s"})}]},
            {
                "alternatives": [
                    {"words": each(lambda w, s, e: {"startTime": f"{s}s", "endTime": f"{e}s", "speakerTag": w})}
                ]
            },
        ]
    },
    "label-studio": [
        {
            "data": {"audio": "/data/upload/3/0a1b2c3d-m.wav"},
            "annotations": [
                {"result": [{"value": region("Old", 0, 1)}]},
                {"result": [*each(lambda *span: {"value": region(*span)}), {"value": {"text": ["hi"]}}]},
                {"result": [], "was_cancelled": True},
            ],
        }
    ],
    "watson": {"results": [], "speaker_labels": each(lambda w, s, e: {"from": s, "to": e, "speaker": w}, IN_WORDS)},
    "speechmatics": {
        "results": each(
            lambda w, s, e: {"start_time": s, "end_time": e, "alternatives": [{"content": "so", "speaker": w}]}
        )
    },
    "fast-whisper": {"speakers": each(lambda w, s, e: {"speaker": w, "timestamp": [s, e]}), "chunks": []},
    "funasr": [{"key": "m", "sentence_info": each(lambda w, s, e: {"spk": w, "start": s * 1000, "end": e * 1000})}],
    "label-studio-min": [{"audio": "m.wav", "label": each(region)}],
    "rev": {"monologues": each(lambda w, s, e: {"speaker": w, "elements": [{"ts": s, "end_ts": e}, {"value": "."}]})},
    "whisperx": {"segments": [*each(lambda w, s, e: {"speaker": w, "start": s, "end": e}), {"start": 7, "end": 8}]},
}
FILES = {f"{name}.json": json.dumps(document) for name, document in JSON.items()} | {
    "nemo.json": "\n".join(
        each(lambda w, s, e: json.dumps({"audio_filepath": "/x/m.wav", "offset": s, "duration": e - s, "label": w}))
    ),
    "whisperx.aud": "1.25\t3.0\t[[Ida]]So.\n3.1\t3.4\tHm.\n4.0\t6.5\t[[Max]]Yes: no.\n",
    "gecko.ctm": "Ida_00000_audio 1 1.25 0.75 so 1\nIda_00000_audio 1 2.1 0.9 on 1\nMax_00001_audio 1 4 2.5 no 1\n",
    "nist.ctm": "m 1 1.25 1.75 so 0.9 lex Ida\nm 1 4 2.5 no NA lex Max\n",
    "a.cha": "@UTF8\n@Begin\n*Ida:\tso we\n\twent . \x151250_3000\x15\n%wor:\tso \x151250_1400\x15\n"
    "*Ida:\t0 . \x153000_4000\x15\n*Max:\tno .\n*Max:\tyes . \x154000_6500\x15\n@End\n",
    "a.trs": '<?xml version="1.0"?>\n<!DOCTYPE Trans SYSTEM "trans-14.dtd">\n<Trans><Speakers>'
    '<Speaker id="spk1" name="Ida"/><Speaker id="spk2" name="Max"/></Speakers><Episode><Section type="report">'
    '<Turn startTime="0" endTime="1.25"/><Turn speaker="spk1" startTime="1.25" endTime="3">so</Turn>'
    '<Turn speaker="spk2" startTime="4" endTime="6.5">no</Turn></Section></Episode></Trans>',
    "elan.txt": '"#file:///m.wav -- offset: 0"\n\nI\tIda\t00:00:01.250\t1.25\t00:00:03.000\t3.0\tso\n'
    "M\tMax\t00:00:04.000\t4.0\t00:00:06.500\t6.5\tno\ntranslation\tMax\t00:00:04.000\t4.0\t00:00:06.500\t6.5\tnon\n",
    "elan-ms.txt": "Ida\t1250\t3000\t1750\t12\nMax\t4000\t6500\t2500\tno\n",
    "elan-one-tier.txt": "speaker\t\t1.25\t3.0\tIda\nspeaker\t\t4.0\t6.5\tMax\n",
    "elan-columns.txt": "Begin Time - msec\tEnd Time - msec\tIda\tMax\tnotes\tFile\n"
    "1250\t3000\tso\t\t\tm.eaf\n4000\t6500\t\tno\tloud\tm.eaf\n",
    "praat.txt": "line\ttmin\ttier\ttext\ttmax\n1\t0\tIda\t?\t1.25\n2\t1.25\tIda\tso\t3\n3\t4\tMax\tno\t6.5\n",
    "childproject.csv": "segment_onset,segment_offset,speaker_id,speaker_type\n1250,3000,Ida,FEM\n4000,6500,NA,Max\n",
    "webex.vtt": 'WEBVTT\n\n1 "Ida" (12)\n00:01.250 --> 00:03.000\nSo.\n\n2 "Max" (34)\n00:04.000 --> 00:06.500\nNo.',
    "printed.txt": "[ 00:00:01.250 -->  00:00:03.000] A Ida\n[ 00:00:04.000 -->  00:00:06.500] B Max\n",
    "loop.txt": "start=1.25s stop=3.0s speaker_Ida\nstart=4.0s stop=6.5s speaker_Max\n",
    "a.mdtm": "m 1 1.25 1.75 speaker NA unknown Ida\nm 1 4 2.5 speaker NA unknown Max\n",
    "elan-no-tier.txt": "1.25\t3.0\t1.75\tIda\n4.0\t6.5\t2.5\tMax\n",
    "teams.txt": "0:0:1.250 --> 0:0:3.0\nIda\nSo.\n0:0:4.0 --> 0:0:6.500\nMax\nNo.\n",
}


@pytest.mark.parametrize("name", FILES)
def test_each_tools_file_gives_the_same_turns(name):
    assert read_labels(FILES[name].encode(), name).turns == TWO


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_gives_sound_turns_or_a_refusal(name):
    rng = random.Random(name)
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", 100))):
        try:
            labels = read_label_file(mutated(FILES[name].encode(), rng), name)
        except LabelError:
            continue
        assert all(0 <= t.start_ms < t.end_ms and t.speaker for turns in labels.recordings.values() for t in turns)


@pytest.mark.parametrize(
    ("texts", "speakers"),
    [
        (["[SPEAKER_00]: Hi.", "Who knows: me.", "[SPEAKER_01]: No."], "SPEAKER_00 - SPEAKER_01"),
        (["SPEAKER_00: Hi.", "Who knows.", "SPEAKER_01: No."], "SPEAKER_00 - SPEAKER_01"),
        (["(speaker 0) Hi.", "(speaker ?) Hm.", "(speaker 1) No."], "speaker_0 - speaker_1"),
        (["<v Speaker0>Hi.", "<v Speaker?>Hm.", "So."], "Speaker0 - -"),
        (["<v Ida>Hi.</v>", "Hm.", "<v Max>No.</v>"], "Ida - Max"),
        (["<v Ida>Hi,", "you.", "<v Max>No."], "Ida Ida Max"),
        (["<v S00>Hi.", "<v //S01>No.//"], "S00 S01"),
        (["(Ida Roe)\nHi.", "()\nHm.", "(Max (he/him))\nNo."], "Ida_Roe - Max_(he/him)"),
        (["- [Ida] Hi,", "you.", "- [Laughter] Oh.", "- [Max] No.", "- Yes.", "It is."], "Ida Ida - Max - -"),
        ([">> IDA: Hi,", "you.", ">> Me?", "Why?", "&gt;&gt; MAX: No."], "IDA IDA - - MAX"),
        (["Ida: I read", "Dark Water: The Return.", "so", "Max: Oh.", "Ida: Yes."], "Ida Ida Ida Max Ida"),
        (["Ida: Hi.", "Note: It rains.", "Max: Oh.", "Note: Again.", "Ida: Yes."], "Ida Ida Max Max Ida"),
        (["Ida Roe: So", "Roe, Max: Yes", "phone of ann: ok"], "Ida_Roe Roe,_Max phone_of_ann"),
        (["Ida: So,", "we need two things: tea", "Max: Oh.", "Ida: Yes."], "Ida Ida Max Ida"),
        (["陈静：早", "问题是：没有钱", "刘洋：对", "陈静：好"], "陈静 陈静 刘洋 陈静"),
    ],
)
def test_whose_each_caption_is(texts, speakers):
    found = {turn.start_ms // 1000: turn.speaker.replace(" ", "_") for turn in read_labels(captions(*texts), "a.srt")}
    assert [found.get(second, "-") for second in range(len(texts))] == speakers.split()


def test_words_lose_only_names_that_are_certain():
    data = captions("Ida: Well.", "and so", "Blue Notes: They sold well.", "Max: Oh.", "Ida: Yes.")
    kept = ["Well.", "and so", "Blue Notes: They sold well.", "Max: Oh.", "Yes."]
    assert [cue.text for cue in read_captions(data).cues] == kept
    assert read_captions(data, speakers=["Max"]).cues[3].text == "Oh."


def test_srt_has_no_entities_and_gives_back_its_words():
    cues = [Cue(0, 1, "R&D: 1 < 2 > 0 &lt; <i>x</i> --> {\\an8}", "Q&A"), Cue(1, 2, "it's", "Q&A")]
    written = write_cues(cues, "srt")
    assert "Q&A: R" in written
    assert "1 < 2 > 0" in written
    assert not any(entity in written for entity in ("&amp;", "&lt;", "&gt;", "&#"))
    assert read_captions(written.encode()).cues == cues


def test_old_teams_leaves_milliseconds_unpadded():
    assert read_labels(b"WEBVTT\n\n0:1:7.80 --> 0:1:7.400\n<v Ida>So.</v>").turns == (Turn(67_080, 67_400, "Ida"),)


@pytest.mark.parametrize(
    ("rests", "speakers"),
    [
        (["Speaker 0 <NA>", "Speaker 1 <NA>"], ["Speaker 0", "Speaker 1"]),
        (["Guest 1", "Guest 2 0.9"], ["Guest 1", "Guest 2"]),
        (["Ida 1 <NA>", "Max 0.5 <NA>"], ["Ida", "Max"]),
        (["Ida 93 <NA>", "Max 1 <NA>"], ["Ida", "Max"]),
    ],
)
def test_a_number_after_an_rttm_name(rests, speakers):
    text = "".join(f"SPEAKER m 1 {start} 1 <NA> <NA> {rest}\n" for start, rest in enumerate(rests))
    assert read_labels(text.encode(), "a.rttm").speakers == speakers


def test_deepgram_numbers_speakers_on_each_channel():
    utterances = [{"start": n, "end": n + 1, "channel": n, "speaker": 0} for n in (0, 1)]
    assert len(read_labels(json.dumps({"results": {"utterances": utterances}}).encode()).speakers) == 2


@pytest.mark.parametrize("heading", ["recording_filename", "audio_filepath", "Audio file", "wav", "file_id"])
def test_a_column_of_recordings(heading):
    data = f"{heading},start,end,speaker_type\na.wav,1,2,CHI\nb.wav,1,2,FEM".encode()
    assert list(read_label_file(data, "a.csv").recordings) == ["a.wav", "b.wav"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.docx", "Minutes of the meeting", "Labels are read from RTTM, .*CHAT"),
        ("a.json", '{"a": 1}', "Deepgram"),
        ("a.ctm", "m 1 0 1 hello 0.9", "doesn't say who spoke them. Give the RTTM"),
        ("a.json", '{"audio_filepath": "a.wav", "label": "infer", "rttm_filepath": "a.rttm"}', "Give the RTTM"),
        ("a.aud", "0\t1\tGood morning, all.\n1\t2\tShall we start?\n", "don't say who speaks"),
        ("a.csv", "labels\tstart\tstop\nmale\t0\t2.5\nmusic\t2.5\t4\n", "tells speech from music"),
        ("a.cha", "@Begin\n*MOT:\thello .\n", "has no times"),
        ("a.txt", "a.wav\t0.5\t2.0\tIda\n", "header row"),
    ],
)
def test_a_refusal_says_what_to_do(name, text, cause):
    with pytest.raises(LabelError, match=cause):
        read_labels(text.encode(), name)


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1251", "Анна"), ("cp932", "田中"), ("gb18030", "王芳"), ("latin1", "Zoë")]
)
def test_the_code_page_is_assumed_openly_or_chosen(encoding, name):
    text = f"start,end,speaker\n1,2,{name}\n"
    for saved in encoding, "utf-8", "utf-16":
        labels = read_labels(text.encode(saved), "a.csv", encoding=encoding)
        assert (labels.speakers, labels.notes) == ([name], ())
    assert "read as Western European" in read_labels(text.encode(encoding), "a.csv").notes[0]
    assert not read_labels(text.encode(), "a.csv").notes


def test_an_unknown_encoding_or_tiers_that_are_not_there_are_refused():
    with pytest.raises(OptionError, match="cp1251"):
        read_labels(b"1\t2\tIda", encoding="klingon")
    with pytest.raises(LabelError, match="no tiers"):
        read_labels(b"1\t2\tIda", tiers=["Ida"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.stm", "m 1 Ida 0 5 hi\nm 1 excluded_region 5 10\n"),
        ("a.stm", "m 1 Ida 0 5 hi\nm 1 inter_segment_gap 5 10 <o,,unknown> IGNORE_TIME_SEGMENT_IN_SCORING\n"),
        ("a.rttm", "NOSCORE m 1 5 5 <NA> <NA> <NA> <NA> <NA>\nSPEAKER m 1 0 5 <NA> <NA> Ida <NA> <NA>\n"),
        (
            "a.trs",
            '<Trans><Turn speaker="Ida" startTime="0" endTime="5"/>'
            '<Section type="nontrans" startTime="5" endTime="10"/></Trans>',
        ),
    ],
)
def test_unscored_regions_travel_with_the_labels(name, text):
    reference = read_labels(text.encode(), name)
    for format in "rttm", "json":
        assert read_labels(format_labels(shape(reference, bridge=1), format)) == reference
    assert score(reference, Diarization([Turn(0, 10_000, "x")])).der == 0


def test_cutting_into_millions_of_turns_is_refused():
    with pytest.raises(OptionError, match="limit is 50,000"):
        shape(Diarization(Turn(0, 11 * 3_600_000, f"S{n}") for n in range(50)), max_turn=1)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_on_offer_is_read(encoding):
    name = "éłЖΩğאبāơก田简한".encode(encoding, "ignore").decode(encoding)
    assert read_labels(f"1\t2\t{name}".encode(encoding), encoding=encoding).speakers == [name]
