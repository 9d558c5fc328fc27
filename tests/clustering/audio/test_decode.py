"""Every ordinary form of a recording gives the same sound."""

import io
import select
import socket

import av
import numpy as np
import pytest
import soundfile

from clustering.audio.decode import load_audio
from clustering.audio.probe import probe
from clustering.errors import AudioError
from clustering.timeline import RATE
from tests.fixtures.media import assert_beeps, beeps, write_media

STEREO = [[0.5, 5.0], [2.0]]


def assert_whole(path, starts=STEREO, seconds=6):
    audio = load_audio(path)
    assert_beeps(audio, starts)
    assert audio.notes == []
    assert audio.duration_ms == pytest.approx(seconds * 1000, abs=150)
    assert probe(path).duration_ms == pytest.approx(audio.duration_ms, abs=150)


@pytest.mark.parametrize(
    ("container", "subtype", "rate"),
    [
        *[("WAV", subtype, 44_100) for subtype in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")],
        *[("WAV", "PCM_16", rate) for rate in (8000, 11_025, 16_000, 96_000, 192_000)],
        *[("WAV", subtype, 8000) for subtype in ("ULAW", "ALAW", "IMA_ADPCM")],
        ("WAVEX", "PCM_24", 48_000),
        ("RF64", "PCM_16", 48_000),
        ("W64", "PCM_16", 48_000),
        ("FLAC", "PCM_16", 16_000),
        ("FLAC", "PCM_24", 96_000),
        ("AIFF", "PCM_16", 44_100),
        ("CAF", "PCM_16", 44_100),
        ("AU", "ULAW", 8000),
        ("NIST", "PCM_16", 16_000),
        ("NIST", "ULAW", 8000),
        ("OGG", "VORBIS", 44_100),
        ("OGG", "VORBIS", 16_000),
        ("OGG", "OPUS", 48_000),
        ("MP3", "MPEG_LAYER_III", 44_100),
    ],
)
def test_audio_files_without_an_extension(tmp_path, container, subtype, rate):
    soundfile.write(tmp_path / "meeting", beeps(STEREO, rate=rate), rate, subtype, format=container)
    assert_whole(tmp_path / "meeting")


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("ipod", "aac", {}),
        ("ipod", "aac", {"rate": 16_000}),
        ("ipod", "alac", {}),
        ("mp4", "aac", {"movflags": "empty_moov+delay_moov", "frag_duration": "1000000"}),
        ("mp3", "libmp3lame", {"codec_options": {"abr": "1"}}),
        ("opus", "libopus", {}),
        ("webm", "libopus", {"live": "1"}),  # as a browser records it, with no duration
        ("matroska", "aac", {}),
        ("mp4", "aac", {"video_seconds": 6}),
        ("mov", "pcm_s16le", {"video_seconds": 6}),
        ("matroska", "libopus", {"video_seconds": 9}),
        ("avi", "pcm_s16le", {"video_seconds": 6}),
        ("mpegts", "mp2", {}),
        ("asf", "wmav1", {"rate": 44_100}),
        *[("asf", "wmav2", {"rate": rate}) for rate in (16_000, 44_100, 48_000)],
    ],
)
def test_coded_audio_and_video_under_the_wrong_extension(tmp_path, container, codec, options):
    samples = beeps(STEREO, rate=options.get("rate", 48_000))
    assert_whole(write_media(tmp_path / "Встреча 会议 #1.wav", container, codec, samples, **options))


def test_a_vbr_mp3_without_a_header_is_not_taken_for_cut_off(tmp_path):
    samples = beeps(STEREO, rate=44_100)
    samples[44_100:] += np.random.default_rng(0).normal(0, 0.02, (5 * 44_100, 2))
    path = tmp_path / "a.mp3"
    soundfile.write(path, samples, 44_100, bitrate_mode="VARIABLE", compression_level=0.3)
    path.write_bytes(path.read_bytes().replace(b"Xing", b"\0\0\0\0"))
    audio = load_audio(path)
    assert audio.notes == []
    assert probe(path).duration_ms == pytest.approx(audio.duration_ms, abs=30) == pytest.approx(6000, abs=100)


def test_amr(tmp_path):
    frames = b"".join(b"\x3c" + np.random.default_rng(seed).bytes(31) for seed in range(100))
    (tmp_path / "call").write_bytes(b"#!AMR\n" + frames)
    audio = load_audio(tmp_path / "call")
    assert (audio.duration_ms, audio.channels, audio.notes) == (2000, 1, [])


def test_bare_telephone_samples_are_known_by_their_name(tmp_path):
    soundfile.write(tmp_path / "call.ulaw", beeps([[1, 4]], rate=8000), 8000, "ULAW", format="RAW")
    assert_whole(tmp_path / "call.ulaw", [[1, 4]])


def wav_bytes(container="WAV"):
    file = io.BytesIO()
    soundfile.write(file, beeps(STEREO), RATE, "PCM_16", format=container)
    return bytearray(file.getvalue())


@pytest.mark.parametrize("length", [0, 1000, 100_000, 0x7FFF_FFFF, 0xFFFF_FFFF])
def test_a_wav_whose_length_field_is_wrong(tmp_path, length):
    data = wav_bytes()
    data[4:8] = data[40:44] = length.to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(data)
    assert_whole(tmp_path / "a.wav")


@pytest.mark.parametrize("length", [0, 1000])
def test_an_rf64_whose_length_field_is_wrong(tmp_path, length):
    data = wav_bytes("RF64")
    data[28:36], data[36:44] = length.to_bytes(8, "little"), (length // 4).to_bytes(8, "little")
    (tmp_path / "a.wav").write_bytes(data)
    assert_whole(tmp_path / "a.wav")


def test_a_wavs_trailing_chunk_is_not_sound(tmp_path):
    cover = np.random.default_rng(0).bytes(50_000)
    (tmp_path / "a.wav").write_bytes(wav_bytes() + b"art " + len(cover).to_bytes(4, "little") + cover)
    assert load_audio(tmp_path / "a.wav").duration_ms == 6000


def test_tags_need_not_be_valid_text(tmp_path):
    tags = b"INFOINAM\4\0\0\0\xe9\xff\xfe\0"
    (tmp_path / "a.wav").write_bytes(wav_bytes() + b"LIST" + len(tags).to_bytes(4, "little") + tags)
    assert_whole(tmp_path / "a.wav")


@pytest.mark.parametrize("rate", [16_000, 48_000])
def test_a_dc_offset_and_nans_are_removed(tmp_path, rate):
    clean = beeps(STEREO, 9.1, rate)
    soundfile.write(tmp_path / "clean.wav", clean, rate, "FLOAT")
    spoilt = clean + np.float32([0.2, -0.05])
    spoilt[rate * 3, 0], spoilt[rate * 4 - 900, 1], spoilt[rate * 7, 0] = np.nan, np.inf, 1e30
    spoilt[rate * 6 : rate * 6 + rate // 2] = np.nan
    soundfile.write(tmp_path / "spoilt.wav", spoilt, rate, "FLOAT")
    expected, found = (load_audio(tmp_path / name).read(0, int(9.1 * RATE)) for name in ("clean.wav", "spoilt.wav"))
    np.testing.assert_allclose(found, expected, atol=2e-3)


def test_half_a_second_and_silence(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(4000), 8000)
    audio = load_audio(tmp_path / "a.wav")
    assert audio.duration_ms == 500
    assert not audio.read(0, audio.samples).any()


def test_progress_rises_to_the_end(tmp_path):
    soundfile.write(tmp_path / "a.wav", beeps(STEREO, 60), RATE)
    fractions = []
    load_audio(tmp_path / "a.wav", tmp_path / "a.wav", progress=fractions.append)
    assert fractions == sorted(fractions)
    assert fractions[0] < 0.2 and fractions[-1] == 1


@pytest.mark.parametrize("read", [load_audio, probe])
class TestRefusals:
    @pytest.mark.parametrize(
        ("content", "cause"),
        [
            (b"", "a.mp3 is empty"),
            (b"Minutes of the meeting\n" * 200, "a.mp3 is not an audio or video file"),
            (np.random.default_rng(1).bytes(100_000), "a.mp3 is not an audio or video file"),
            (b"%PDF-1.7\n" + bytes(5000), "a.mp3 is not an audio or video file"),
            (bytes(wav_bytes()[:44]), "a.mp3 holds no sound"),
        ],
        ids=["empty", "text", "noise", "pdf", "header"],
    )
    def test_what_is_not_audio(self, read, tmp_path, content, cause):
        (tmp_path / "a.mp3").write_bytes(content)
        with pytest.raises(AudioError, match=cause):
            read(tmp_path / "a.mp3")

    def test_a_missing_file(self, read, tmp_path):
        with pytest.raises(AudioError, match=r"gone\.wav cannot be read: No such file"):
            read(tmp_path / "gone.wav")

    def test_video_without_sound(self, read, tmp_path):
        with pytest.raises(AudioError, match="a video without sound"):
            read(write_media(tmp_path / "a.mp4", "mp4", None, video_seconds=1))

    def test_an_mp4_that_lost_its_index(self, read, tmp_path):
        path = write_media(tmp_path / "a.m4a", "ipod", "aac", beeps(STEREO, rate=48_000))
        path.write_bytes(path.read_bytes()[:5000])
        with pytest.raises(AudioError, match="cut off before it was finished"):
            read(path)

    @pytest.mark.parametrize(
        "script",
        [
            "ffconcat version 1.0\nfile other.wav\n",
            "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nother.wav\n#EXT-X-ENDLIST\n",
            "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\nhttp://127.0.0.1:{port}/a.ts\n#EXT-X-ENDLIST\n",
        ],
        ids=["concat", "local playlist", "remote playlist"],
    )
    @pytest.mark.parametrize("name", ["a.wav", "a.m3u8"])
    def test_a_playlist_reads_no_other_file_and_opens_no_connection(self, read, tmp_path, monkeypatch, script, name):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "other.wav").write_bytes(wav_bytes())
        with socket.create_server(("127.0.0.1", 0)) as listener:
            (tmp_path / name).write_text(script.format(port=listener.getsockname()[1]))
            with pytest.raises(AudioError, match="not an audio or video file"):
                read(name)
            assert select.select([listener], [], [], 0)[0] == []

    def test_a_tiny_file_that_decodes_past_the_limit(self, read, tmp_path):
        with av.open(tmp_path / "silence.flac", "w") as container:
            stream = container.add_stream("flac", 4000, {"frame_size": "60000"}, layout="mono")
            quarter_hour = av.AudioFrame.from_ndarray(np.zeros((1, 3_600_000), np.int16), layout="mono")
            quarter_hour.sample_rate = 4000
            container.mux([*stream.encode(quarter_hour), *stream.encode(None)])
        with pytest.raises(AudioError, match=r"longer than the limit of 0\.2 hours"):
            read(tmp_path / "silence.flac", max_hours=0.2)

    def test_a_rate_that_would_expand_to_days(self, read, tmp_path):
        soundfile.write(tmp_path / "slow.wav", np.zeros(200_000), 1, "PCM_U8")
        with pytest.raises(AudioError, match="too few for speech"):
            read(tmp_path / "slow.wav")

    def test_a_gap_of_days(self, read, tmp_path):
        gap = write_media(
            tmp_path / "gap.mka", "matroska", "flac", beeps([[1]]), rate=RATE, time_of=lambda t: t + 1e6 * (t > 2)
        )
        with pytest.raises(AudioError, match="longer than the limit of 12 hours"):
            read(gap)

    def test_parts_that_are_too_long_together(self, read, tmp_path):
        (tmp_path / "a.wav").write_bytes(wav_bytes())
        with pytest.raises(AudioError, match="longer than the limit"):
            read(tmp_path / "a.wav", tmp_path / "a.wav", max_hours=10 / 3600)
