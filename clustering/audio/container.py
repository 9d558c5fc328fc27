"""Opening a media file safely, by its content, and what can be learnt of it without decoding it all."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import IO

import av
from av.container import InputContainer

from clustering.audio.framing import is_wav, wav_length_is_wrong
from clustering.errors import AudioError

Media = str | PathLike[str] | IO[bytes]

# Playlists and scripts (concat, hls, sdp and the like) are left out: they name other files and hosts.
FORMATS = (
    "aac,ac3,act,aiff,amr,ape,asf,au,avi,caf,dsf,dss,dts,dtshd,dv,eac3,flac,flv,gsm,ilbc,ircam,live_flv,loas,"
    "matroska,mlp,mov,mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nsp,nut,ogg,oma,qcp,rm,shn,sox,swf,tak,truehd,tta,"
    "voc,w64,wav,wtv,wv,xwma,mulaw,alaw"
)
# Telephone systems write bare 8 kHz samples, which only the file's name identifies.
HEADERLESS = {".ul": "mulaw", ".ulaw": "mulaw", ".mulaw": "mulaw", ".al": "alaw", ".alaw": "alaw"}
MAX_CHANNELS = 64


class MediaFile:
    """A seekable file with a position of its own, so that several tracks of it can be read side by side.

    It has no `name`, from which FFmpeg would guess a format.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self.title = title_of(file)
        self.size = file.seek(0, io.SEEK_END)
        self._file = file
        self._position = 0

    def read_at(self, position: int, count: int) -> bytes:
        if not 0 <= position < self.size:
            return b""
        self._file.seek(position)
        return self._file.read(count)

    def read(self, count: int) -> bytes:
        data = self.read_at(self._position, count)
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self.size)[whence]
        if position < 0:
            return -1
        self._position = position
        return position

    def tell(self) -> int:
        return self._position


@dataclass(frozen=True)
class Track:
    """One audio stream of a file."""

    file: IO[bytes]
    index: int
    channels: int
    title: str


def title_of(file: IO[bytes]) -> str:
    name = getattr(file, "name", None)  # a temporary file's is a number
    return Path(name).name if isinstance(name, str | PathLike) else "The file"


@contextmanager
def opened(source: Media) -> Iterator[IO[bytes]]:
    """The file at a path, or the open file that was given."""
    with ExitStack() as stack:
        if isinstance(source, str | PathLike):
            try:
                source = stack.enter_context(Path(source).open("rb"))
            except OSError as error:
                raise AudioError(f"{error.filename} cannot be read: {error.strerror}.") from error
            if not source.seekable():
                raise AudioError(f"{source.name} is a pipe. Save it as a file first.")
        yield source


def open_container(media: MediaFile) -> InputContainer:
    if not media.size:
        raise AudioError(f"{media.title} is empty.")
    options = {"ignore_length": "1"} if wav_length_is_wrong(media.read_at, media.size) else {}
    if is_wav(media.read_at):
        # FFmpeg searches 16-bit samples for a hidden codec, which for a short file costs more than all the rest.
        options["max_probe_packets"] = "2"
    try:
        return _open(media, None, options)
    except av.FFmpegError as error:
        if headerless := HEADERLESS.get(Path(media.title).suffix.lower()):
            return _open(media, headerless, {"sample_rate": "8000"})
        if media.read_at(4, 4) == b"ftyp":
            raise AudioError(
                f"{media.title} is an MP4 file without a readable index: it was cut off before it was finished."
            ) from error
        raise AudioError(f"{media.title} is not an audio or video file that can be read.") from error


def _open(media: MediaFile, format_name: str | None, options: dict[str, str]) -> InputContainer:
    media.seek(0)
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "none", **options}
    return av.open(media, "r", format_name, container_options=options, buffer_size=1 << 18)


def list_tracks(file: IO[bytes]) -> list[Track]:
    """The file's audio streams that can be decoded. There is at least one."""
    media = MediaFile(file)
    with open_container(media) as container:
        tracks = [
            Track(file, stream.index, stream.codec_context.channels, _name_of(stream))
            for stream in container.streams.audio
            if stream.codec_context and stream.codec_context.channels
        ]
        if not container.streams.audio and container.streams.video:
            raise AudioError(f"{media.title} is a video without sound.")
    if not tracks:
        raise AudioError(f"{media.title} holds no sound that can be decoded.")
    return tracks


def _name_of(stream: av.AudioStream) -> str:
    """PyAV keeps the bytes of a tag that is not UTF-8 as surrogates, which no database or page takes."""
    return stream.metadata.get("title", "").encode(errors="replace").decode()


def tracks_by_part(files: Sequence[IO[bytes]], simultaneous: bool) -> list[list[Track]]:
    """For each consecutive part, the tracks that sound together."""
    parts = [list_tracks(file) for file in files]
    if simultaneous:
        parts = [[track for tracks in parts for track in tracks]]
    if any(sum(track.channels for track in tracks) > MAX_CHANNELS for tracks in parts):
        raise AudioError(f"The recording has more than {MAX_CHANNELS} channels.")
    return parts


def check_choice(channels: Sequence[int], available: int) -> None:
    if not (isinstance(channels, Iterable) and all(isinstance(number, Integral) for number in channels)):
        raise AudioError(f"Channels are a list of numbers, such as [1, 2], not {channels!r:.40}.")
    for number in channels:
        if not 1 <= number <= available:
            raise AudioError(f"There is no channel {number}: the recording has {available}, numbered from 1.")
