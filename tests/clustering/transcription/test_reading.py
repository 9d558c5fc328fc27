import json
import random

import pytest

from clustering.errors import LabelError
from clustering.transcription.reading import read_transcript
from clustering.transcription.words import join_words
from clustering.transcription.writing import write_transcript
from tests.fixtures.words import labels, whisper_json

SPEAKERS = labels("Ann 0 2, Ann 2.5 5, Bob 5 9")


def srt(*cues):
    def clock(seconds):
        return f"00:00:{seconds:06.3f}".replace(".", ",")

    return "\n".join(f"{n}\n{clock(a)} --> {clock(b)}\n{text}\n" for n, (a, b, text) in enumerate(cues, 1)).encode()


def lines(content, speakers=SPEAKERS):
    return json.loads(write_transcript(read_transcript(content), speakers, "json"))["lines"]


def word(text, start=None, end=None, **more):
    return {"word": text, **({} if start is None else {"start": start, "end": end}), **more}


@pytest.mark.parametrize(
    ("start", "end", "speaker", "others"),
    [
        (0, 5.2, "Ann", []),
        (0, 5.5, "Ann", ["Bob"]),
        (4.7, 5.4, "Bob", ["Ann"]),
        (9.5, 9.9, "Bob", []),
        (3, 3, "Ann", []),
        (11, 12, None, []),
    ],
)
def test_a_caption_goes_whole_to_whoever_talks_longest(start, end, speaker, others):
    (line,) = lines(srt((start, end, "Some words. And more")))
    assert (line["start"], line["end"], line["speaker"], line["others"]) == (start, end, speaker, others)


def test_captions_at_the_same_time_stay_apart():
    assert [line["text"] for line in lines(srt((0, 2, "one two"), (0, 2, "un deux")))] == ["one two", "un deux"]
    named = b"WEBVTT\n\n00:00.000 --> 00:09.000\n<v X>On and on\n\n00:03.000 --> 00:05.000\n<v Y>Stop it\n"
    assert [line["speaker"] for line in lines(named, labels("S1 0 9, S2 3.3 4.8"))] == ["S1", "S2"]


def test_words_stay_as_they_were_written():
    assert lines(srt((1, 2, "Q&A <inaudible> <i>now</i>")))[0]["text"] == "Q&A <inaudible> now"


def test_whispers_words_keep_their_times_and_part_between_speakers():
    words = [word(" Ready?", 4, 4.8, probability=0.5), word(" Yes.", 5.1, 5.5, probability=0.9)]
    content = json.dumps(
        {"language": "en", "segments": [{"start": 4, "end": 6, "text": " Ready? Yes.", "words": words}]}
    )
    first, second = lines(content.encode("utf-16"))
    assert (first["speaker"], second["speaker"]) == ("Ann", "Bob")
    assert first["words"] == [{"start": 4, "end": 4.8, "text": "Ready?", "confidence": 0.5}]
    assert read_transcript(content.encode("utf-8-sig")).language == "en"


def test_whisperx_names_its_speakers_and_leaves_numbers_untimed():
    words = [word("In", 1, 1.2, score=0.8, speaker="Zoe"), word("2014"), word("yes.", 2, 2.3, speaker="Max")]
    segment = {"start": 1, "end": 3, "text": "In 2014 yes.", "speaker": "Zoe", "words": words}
    found = read_transcript(json.dumps({"segments": [segment], "word_segments": words}).encode()).words
    assert [(one.text, one.start_ms, one.speaker) for one in found] == [
        ("In", 1000, "Zoe"),
        ("2014", 1200, "Zoe"),
        ("yes.", 2000, "Max"),
    ]


HELLO = [word("Hello", 1, 1.5), word("you", 1.5, 2)]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ({"segments": [{"start": 1, "end": 2, "text": " Hello, you."}]}, "Hello, you."),
        ({"segments": [{"start": 1, "end": 2, "text": "Hello, you."}], "words": HELLO}, "Hello, you."),
        ({"text": "Hello, you.", "words": HELLO}, "Hello, you."),
        ({"transcription": [{"offsets": {"from": 1000, "to": 2000}, "text": " Hello"}]}, "Hello"),
        ([{"speaker": "A", "start_time": "1.00", "end_time": "2.00", "words": "hello you"}], "hello you"),
        ({"segments": [{"text": "你好吗", "words": [word("你好", 1, 1.5), word("吗", 1.5, 2)]}]}, "你好吗"),
    ],
)
def test_other_shapes_of_json(content, text):
    words = read_transcript(json.dumps(content).encode()).words
    assert (join_words(words), words[0].start_ms, words[-1].end_ms) == (text, 1000, 2000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Just words.", "no caption times"),
        (b"WEBVTT\n", "no words"),
        (srt((1, 30, "Hi")), "only 10 s long"),
        (b'{"segments": [{"start": 1', "not valid JSON"),
        (b'{"turns": []}', "expected Whisper's JSON"),
        (b'{"segments": [{"text": "Hi", "start": NaN, "end": "x"}]}', "segment 1: it has no start"),
    ],
)
def test_what_is_no_transcript_of_this_recording(content, cause):
    with pytest.raises(LabelError, match=f"a.vtt: .*{cause}"):
        read_transcript(content, "a.vtt", duration_ms=10_000)


@pytest.mark.parametrize("seed", range(20))
def test_damaged_json_is_read_or_refused_with_a_reason(seed):
    chance = random.Random(seed)

    def damaged(value):
        if chance.random() < 0.08:
            return chance.choice(
                [None, True, -5, 1e300, 10**400, float("nan"), "", " ", "\ud800", [], {}, [1, 2], "x" * 300]
            )
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items()}
        return [damaged(item) for item in value] if isinstance(value, list) else value

    segment = {"start": 1, "end": 2, "text": " Hello you", "speaker": "A", "words": HELLO}
    for _ in range(25):
        content = json.dumps(damaged({"language": "en", "segments": [segment, segment], "words": HELLO})).encode()
        try:
            transcript = read_transcript(content)
        except LabelError:
            continue
        assert all(one.text.strip() and one.start_ms < one.end_ms for one in transcript.words)
        assert json.loads(write_transcript(transcript, SPEAKERS, "json"))["lines"]


def test_words_that_a_file_has_at_once_stay_apart_where_they_stick_out_of_their_turns():
    file = whisper_json("Ann 0 4 We should go over the plan.", "Bob 3 7 Not again, please, not now.")
    found = [(line["speaker"], line["text"]) for line in lines(file, labels("S1 0 3.2, S2 2.9 7"))]
    assert found == [("S1", "We should go over the plan."), ("S2", "Not again, please, not now.")]
    assert {line["speaker"] for line in lines(file, labels("S2 0 7, S1 20 21"))} == {"S2"}


def test_a_transcript_is_written_under_its_own_names_or_a_label_files(tmp_path):
    transcript = read_transcript(whisper_json("Ann 0 4 Shall we begin?", "Bob 3 7 Not now."))
    assert write_transcript(transcript) == b"Ann: Shall we begin?\nBob: Not now.\n"
    (tmp_path / "a.csv").write_text("start,end,speaker\n0,4,Cy\n3,7,Di\n")
    assert write_transcript(transcript, tmp_path / "a.csv") == b"Cy: Shall we begin?\nDi: Not now.\n"
