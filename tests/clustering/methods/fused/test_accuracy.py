"""Each limit is a little over the measured error, so that losing two points fails. Lower it after a gain."""

import numpy as np
import pytest

from clustering import diarize, read_labels, score
from clustering.audio.decode import load_audio
from clustering.audio.sound import Audio
from clustering.timeline import RATE
from tests.fixtures.sample import SAMPLE_REFERENCE, sample_audio, sample_between

pytestmark = pytest.mark.usefixtures("segmentation_file", "voice_file")


@pytest.mark.parametrize(
    ("name", "collar", "speakers", "limit", "limit_without_voices"),
    [
        ("meetings/ami_ES2004a_750.flac", 0, 3, 12.5, 13),
        ("conversations/gap_group2.mp3", 0.25, 2, 9.6, 10.2),
    ],
)
def test_real_talk(shared, name, collar, speakers, limit, limit_without_voices):
    path = shared / "recordings" / name
    audio, reference = load_audio(path), read_labels(path.with_suffix(".rttm"))
    for without, most in ((False, limit), (True, limit_without_voices)):
        found = diarize(audio, without_voice_network=without)
        assert len(found.speakers) == speakers
        assert score(reference, found, collar=collar).der < most


def test_the_sample_meeting():
    assert score(SAMPLE_REFERENCE, diarize(sample_audio())).der < 4.4


@pytest.mark.parametrize(("name", "gain"), [("strings", 1), ("jazz", 10), ("trumpet", 0.3)])
def test_other_sounds_are_nobody_and_merge_nobody(shared, name, gain):
    sound, talk = load_audio(shared / "recordings/sounds" / f"{name}.ogg").read(0, 15 * RATE), sample_between(0, 35)
    sound = sound[:, 0] * gain * talk.std() / sound.std()
    found = diarize(Audio([np.concatenate([sound, talk[:, 0]])], 1))
    assert sum(max(min(turn.end_ms, 15_000) - turn.start_ms, 0) for turn in found) <= 1000
    assert len(found.speakers) == 3
