import pytest

from clustering import read_labels
from clustering.errors import LabelError
from clustering.formats import read_captions


def captions(*texts):
    return "".join(
        f"{i + 1}\n00:00:{i:02},000 --> 00:00:{i + 1:02},000\n{text}\n\n" for i, text in enumerate(texts)
    ).encode()


@pytest.mark.parametrize(
    ("texts", "speakers"),
    [
        (["<v Ann Lee>Hi: there</v>", "<v.loud Lee, Bob (Guest)>Yes"], ["Ann Lee", "Lee, Bob (Guest)"]),
        (["ann's iPhone: hi", "Bob (he/him): so: yes", "Bob (he/him): no"], ["ann's iPhone", *["Bob (he/him)"] * 2]),
        (["Ann: So", "the thing is: yes", "Remember: be kind", "OK.", "Bob: Yes"], [*["Ann"] * 4, "Bob"]),
        (["Ann: Hi.", "Bob: Hi.", "OK.", "iPhone: Hello?", "Ann: Yes."], ["Ann", "Bob", "Bob", "iPhone", "Ann"]),
        (["Ann: Hi.", "Ann: So.", "OK.", "maria g: sorry", "Bob: Hi."], ["Ann", "Ann", "maria g", "Bob"]),
        (["[Music]", "[SPEAKER_00]: hi", "[SPEAKER_01]: hello"], ["SPEAKER_00", "SPEAKER_01"]),
        (["- Ann: Ready?\n- Bob: Yes."], ["Ann", "Bob"]),
        (["<v Ann>Ready?\n<v Bob>Yes."], ["Ann", "Bob"]),
        (["<i>Ann:</i> At 10:30", "张伟：你好"], ["Ann", "张伟"]),
    ],
)
def test_who_speaks(texts, speakers):
    assert [turn.speaker for turn in read_labels(captions(*texts), "a.srt")] == speakers


@pytest.mark.parametrize(
    "texts",
    [
        ["Hello.", "See you at 10:30."],
        ["The point is this: no.", "Fine."],
        ["Hi.", "Warning: It is hot.", "Oh."],
        ["First Question: Who are you?", "Bob.", "From where?"],
        ["Guten Tag.", "Erstens: Das Budget.", "Gut.", "Zweitens: Der Plan."],
        ["我想说的是：今天讨论预算。", *["好的。"] * 30, "问题是：没有钱。"],
    ],
)
def test_captions_without_speakers_are_no_reference_but_are_segments(texts):
    with pytest.raises(LabelError, match="don't say who speaks"):
        read_labels(captions(*texts), "a.srt")
    assert len(read_labels(captions(*texts), "a.srt", need_speakers=False).turns) == len(texts)
    assert [cue.text for cue in read_captions(captions(*texts), "a.srt").cues] == texts


def test_ids_comments_and_markup_are_not_words():
    text = "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n9f1c/12-0\n0:0:1.5 --> 00:03.000 align:right\n"
    text += "<v Ann>In <00:02.000><b>R&amp;D</b>\n2024</v>\n\nNOTE a\nremark\n\n9f1c/13-0\n00:03.000 --> 00:04.000\nok"
    cues = read_captions(text.encode(), "a.vtt").cues
    assert [(cue.start_ms, cue.speaker, cue.text) for cue in cues] == [(1500, "Ann", "In R&D 2024"), (3000, "", "ok")]


@pytest.mark.parametrize(
    "timing", ["00:00:01,000 --> soon", "00:00:01,000 00:00:02,000", "00:00:05,000 --> 00:00:02,000"]
)
def test_bad_times_are_never_passed_over(timing):
    with pytest.raises(LabelError, match="line 6"):
        read_labels(captions("Ann: hi") + f"2\n{timing}\nBob: hello".encode(), "a.srt")
