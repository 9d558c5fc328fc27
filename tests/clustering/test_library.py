"""What a program hands to the library, and gets back."""

import io

import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy.signal import resample_poly

import clustering
from clustering import Diarization, DiarizeError, Turn
from clustering.audio.sound import Audio
from tests.fixtures.sample import sample_between

LABELS = Diarization([Turn(0, 1_500_000, "Ann"), Turn(1000, 2000, "<b>Bob"), Turn(1000, 2000, "7")], ["A <note>."])


@pytest.fixture(scope="module")
def samples():
    return (resample_poly(sample_between(0, 14), 441, 160) * 20_000).astype(np.int16)


def test_arrays_and_file_objects_give_the_labels_of_the_file(samples, tmp_path):
    soundfile.write(tmp_path / "a.wav", samples, 44_100)
    expected, data = clustering.diarize(tmp_path / "a.wav", "edsc"), (tmp_path / "a.wav").read_bytes()
    assert len(expected.speakers) == 2
    for array in samples, samples / 32768, samples.T, samples.astype(np.int64), samples.astype(np.int32) << 16:
        assert clustering.diarize(array, "edsc", rate=44_100) == expected
    stream = type("Stream", (), {"read": io.BytesIO(data).read})()
    for file in io.BytesIO(data), data, stream:
        assert clustering.diarize(file, "edsc") == expected
    assert Audio.from_array(samples, 44_100).duration_ms == 14_000


def test_channels_are_chosen_in_an_array(samples):
    four = np.hstack([samples[:, :1], samples, samples[::-1, :1]])
    pair = clustering.diarize(samples, "edsc", rate=44_100)
    assert clustering.diarize(four, "edsc", rate=44_100, channels=[2, 3]) == pair
    for wrong in 1, "1,2":
        with pytest.raises(clustering.DiarizeError, match="list of numbers"):
            clustering.diarize(samples, "edsc", rate=44_100, channels=wrong)


@pytest.mark.parametrize(
    ("sound", "rate", "cause"),
    [
        (np.zeros(100), None, "needs its sample rate"),
        (np.zeros(100), 44.1, "samples a second"),
        (np.zeros((2, 2, 2)), 8000, "one or two axes"),
        (["a"], 8000, "array of numbers"),
        ("a.wav", 8000, "Only an array"),
        (io.StringIO(), None, "open as text"),
    ],
)
def test_what_is_not_sound_is_refused(sound, rate, cause):
    with pytest.raises(DiarizeError, match=cause):
        clustering.diarize(sound, "mgsc", rate=rate)


def test_to_pyannote_and_pandas_and_back():
    assert LABELS.to_annotation("m").label_duration("Ann") == 1500
    assert Diarization.from_annotation(LABELS.to_annotation()) == LABELS
    frame = pd.DataFrame(LABELS.to_rows())
    for rows in frame, frame.astype({"end": int}), frame.itertuples(), LABELS.to_rows(), frame.to_numpy().tolist():
        assert Diarization.from_rows(rows) == LABELS
    assert Diarization.from_rows([{"start_ms": 5, "duration_ms": 5, "label": 0}]).turns == (Turn(5, 10, "0"),)
    with pytest.raises(DiarizeError, match="row 2: the turn has no speaker"):
        Diarization.from_rows(pd.DataFrame({"start": [0, 1], "end": [1, 2], "speaker": ["a", None]}))


def test_a_notebook_shows_a_timeline_and_a_table():
    shown = LABELS._repr_html_()
    assert (shown.count("<rect"), "&lt;b&gt;Bob" in shown, "A &lt;note&gt;." in shown) == (4, True, True)
    assert "<th>DER</th>" in clustering.score(LABELS, LABELS)._repr_html_()
    assert "<td>100.00</td>" in clustering.evaluate(LABELS, LABELS)._repr_html_()
