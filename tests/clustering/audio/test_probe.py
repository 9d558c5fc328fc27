import sys

import av
import pytest
import soundfile

from clustering.audio.probe import Probe, probe, probe_apart
from clustering.errors import AudioError
from tests.fixtures.media import beeps, write_media


def test_another_process_answers_under_the_names_that_it_was_given(tmp_path):
    soundfile.write(tmp_path / "x", beeps([[1]]), 16_000, format="WAV")
    (tmp_path / "y").write_text("words")
    files = [("Zoë.wav", tmp_path / "x"), ("Bo.wav", tmp_path / "x")]
    assert probe_apart(files, True, 12) == Probe([6000], ["Zoë.wav", "Bo.wav"])
    with pytest.raises(AudioError, match=r"^notes\.wav is not an audio"):
        probe_apart([("notes.wav", tmp_path / "y")], False, 12)


def test_a_crash_is_a_refusal(tmp_path, monkeypatch):
    crashing = tmp_path / "python"
    crashing.write_text("#!/bin/sh\nkill -KILL $$\n")
    crashing.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(crashing))
    with pytest.raises(AudioError, match=r"a\.wav cannot be read: it stopped the decoder"):
        probe_apart([("a.wav", crashing)], False, 12)


def test_a_tracks_title_in_an_old_encoding_is_still_text(tmp_path):
    samples = beeps([[1]], rate=48_000)
    with (
        av.open(write_media(tmp_path / "plain", "matroska", "flac", samples, samples)) as plain,
        av.open(tmp_path / "titled", "w", "matroska") as titled,
    ):
        copies = [titled.add_stream_from_template(stream) for stream in plain.streams]
        copies[0].metadata["title"] = "Zoë".encode("cp1252").decode(errors="surrogateescape")
        copies[1].metadata["title"] = "Zoë"
        for packet in filter(lambda packet: packet.size, plain.demux()):
            packet.stream = copies[packet.stream_index]
            titled.mux(packet)
    assert probe(tmp_path / "titled") == Probe([pytest.approx(6000, abs=50)], ["Zo?", "Zoë"])
