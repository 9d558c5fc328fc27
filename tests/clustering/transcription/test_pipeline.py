"""Whole transcriptions, with whisper-tiny."""

import io
import re
import shutil
import subprocess
from difflib import SequenceMatcher

import numpy as np
import pytest
import soundfile as sf
from scipy.signal import resample_poly

import clustering
from clustering import Diarization, DiarizeError, Turn
from clustering.audio.sound import Audio
from clustering.timeline import RATE
from clustering.transcription.pipeline import transcribe_slice


@pytest.fixture
def talker(shared):
    """A real person's first seconds, and their words as start, end and text."""

    def read(name, seconds):
        path = shared / "meetings" / "talkers" / name
        rows = [line.split("\t") for line in path.with_suffix(".tsv").read_text().splitlines()]
        words = [(float(start), float(end), text) for _, start, end, text in rows if float(end) < seconds]
        return sf.read(path.with_suffix(".flac"), round(words[-1][1] * RATE), dtype="float32")[0], words

    return read


def synthesised(text, voice):
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    sound, rate = sf.read(io.BytesIO(subprocess.check_output(["espeak-ng", "-v", voice, "-s140", "--stdout", text])))
    return resample_poly(sound, RATE, rate)


def one_turn(sound):
    return Diarization([Turn(0, len(sound) * 1000 // RATE, "Ann")])


def matches(said, heard):
    """Pairs of a word that was said and the same word as it was heard."""
    plain = [
        [re.sub(r"\W", "", text.lower()) for text in texts] for texts in ([w[2] for w in said], [w.text for w in heard])
    ]
    blocks = SequenceMatcher(None, *plain, autojunk=False).get_matching_blocks()
    return [(said[a + n], heard[b + n]) for a, b, size in blocks for n in range(size)]


def test_words_have_times_and_confidences(talker, tiny_whisper):
    sound, said = talker("a2", 40)
    fractions = []
    found = clustering.transcribe(sound, one_turn(sound), tiny_whisper, progress=fractions.append, rate=RATE)
    pairs = matches(said, found.words)
    assert found.language == "en"
    assert len(pairs) > 0.75 * max(len(said), len(found.words))
    assert np.mean([abs(true[0] - word.start_ms / 1000) < 0.2 for true, word in pairs]) > 0.8
    assert all(0 < word.confidence <= 1 and word.start_ms <= word.end_ms for word in found.words)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


@pytest.mark.parametrize(("leak", "delay"), [(0.9, 4), (0, 0)], ids=["one room", "a call"])
def test_two_people_at_once_keep_their_own_words(talker, tiny_whisper, leak, delay):
    (first, first_words), (second, second_words) = talker("a2", 12), talker("a4", 12)
    sounds = np.zeros((2, 19 * RATE))
    sounds[0, : len(first)], sounds[1, 6 * RATE :][: len(second)] = first / first.std(), second / second.std()
    mix = 0.03 * (sounds + leak * np.roll(sounds[::-1], delay, axis=1))
    labels = Diarization([Turn(0, 12_000, "Ann"), Turn(6000, 18_000, "Bob")])
    found = clustering.transcribe(mix.T, labels, tiny_whisper, "en", rate=RATE)
    for speaker, said in ("Ann", first_words), ("Bob", second_words):
        heard = [word for word in found.words if word.speaker == speaker]
        assert len(matches(said, heard)) > 0.65 * max(len(said), len(heard))


def test_with_one_microphone_each_word_is_heard_once_and_goes_to_whoever_talks(talker, tiny_whisper):
    sound, said = talker("a2", 12)
    labels = Diarization([Turn(0, 8000, "Ann"), Turn(5000, 12_000, "Bob")])
    words = clustering.transcribe(sound, labels, tiny_whisper, "en", rate=RATE).words
    assert abs(len(words) - len(said)) <= 3
    assert {word.speaker for word in words if word.end_ms < 5000} == {"Ann"}
    assert {word.speaker for word in words if word.start_ms > 8000} == {"Bob"}


def test_slices_cut_inside_a_turn_neither_lose_nor_repeat_words(talker, tiny_whisper):
    sound, said = talker("a4", 15)
    audio, labels = Audio([sound], 1), one_turn(sound)
    parts = [transcribe_slice(audio, labels, span, tiny_whisper, "en") for span in [(0, 7300), (7300, 16_000)]]
    assert parts[0].words[-1].end_ms <= parts[1].words[0].start_ms
    assert abs(sum(len(part.words) for part in parts) - len(said)) <= 3


@pytest.mark.parametrize("kind", ["silence", "noise", "hum", "jazz", "strings", "trumpet", "dog"])
def test_what_is_not_speech_gives_no_words_even_where_the_labels_promise_some(kind, tiny_whisper, request):
    made = {
        "silence": np.zeros((5 * RATE, 2)),
        "noise": np.random.default_rng(0).normal(0, 0.05, 5 * RATE),
        "hum": 0.1 * np.sin(np.arange(5 * RATE) / 30),
    }
    source = made[kind] if kind in made else request.getfixturevalue("shared") / "recordings/sounds" / f"{kind}.ogg"
    found = clustering.transcribe(source, one_turn(made["hum"]), tiny_whisper, rate=RATE if kind in made else None)
    assert (found.words, found.language, found.notes) == ((), None, ("No words were heard.",))


def test_another_language_is_found_or_given(tiny_whisper):
    sound = synthesised("Guten Morgen. Wir sprechen heute über die Arbeit und die Kinder in der Schule.", "de")
    for language in None, "German":
        found = clustering.transcribe(sound, one_turn(sound), tiny_whisper, language, rate=RATE)
        assert found.language == "de"
        assert {"die", "und", "der"} <= {word.text for word in found.words}


def test_terms_help_the_spelling(tiny_whisper):
    sound = synthesised("Please send the report to Catherine and Steven in the morning.", "en-us")
    plain, helped = (
        " ".join(
            word.text
            for word in clustering.transcribe(sound, one_turn(sound), tiny_whisper, "en", terms, rate=RATE).words
        )
        for terms in ([], ["Kathryn", "Stephen"])
    )
    assert "Kathryn" not in plain
    assert "Kathryn" in helped


def test_labels_of_a_longer_recording_are_refused(tiny_whisper):
    with pytest.raises(DiarizeError, match="another recording"):
        clustering.transcribe(np.zeros(RATE), Diarization([Turn(0, 600_000, "Ann")]), tiny_whisper, rate=RATE)
