"""Reading one audio stream of a file, as far as it goes and past any damage."""

from collections.abc import Iterator
from fractions import Fraction
from typing import cast

import av
from av.container import InputContainer

from clustering.audio.container import MediaFile, Track, open_container
from clustering.audio.framing import ends_early, mp3_frame_is_short
from clustering.errors import AudioError
from clustering.timeline import RATE

MAX_HOURS = 12.0
SHORTFALL = 0.5  # seconds by which a whole file may be shorter than its header says
LEAST_BYTES_A_SECOND = 1000  # a file that is denser than any speech codec may expand to days
LOWEST_RATE = 2000
MOST_BYTES_AROUND_A_BLOCK = 24  # of Matroska
# In other formats FFmpeg makes the timestamps up, and gets them wrong after a change of rate.
TIMESTAMPED = set("asf avi flac flv live_flv matroska mov mpeg mpegts mxf nut ogg rm wtv".split())  # noqa: SIM905
# How FFmpeg's WMA encoder describes itself. Its lead-in is one frame, where decoders drop the usual two.
FFMPEG_WMA = {("wmav1", bytes.fromhex("00000100")), ("wmav2", bytes.fromhex("00000000010000000000"))}
TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICS")


def clock(seconds: float) -> str:
    """A length as h:mm:ss."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def check_hours(seconds: float, max_hours: float) -> None:
    if seconds > max_hours * 3600:
        raise AudioError(f"The recording is longer than the limit of {max_hours:g} hours.")


class TrackReader:
    """Reads a track once, to measure or to decode it. Afterwards, `notes` say what was wrong with the file."""

    def __init__(self, track: Track, max_hours: float, own_rate: int | None = None) -> None:
        """With `own_rate`, the sound is to be kept as it is at that rate, and not made ready for analysis."""
        self.own_rate = own_rate
        self.rate = own_rate or RATE
        self.track = track
        self.max_hours = max_hours
        self.notes: list[str] = []
        self._media = MediaFile(track.file)
        self._damaged = False
        self._last_packets: dict[int, av.Packet] = {}
        self._bytes = 0

    @property
    def fraction_read(self) -> float:
        return min(1.0, self._media.tell() / self._media.size)

    def measure(self) -> float:
        """The length in seconds, from the packets alone: many times quicker than decoding, and truer than a header."""
        with open_container(self._media) as container:
            tick = float(self._stream(container).time_base or 0)
            timestamped = self._is_timestamped(container)
            origin = None
            total = end = 0.0
            for packet in self._packets(container):
                if origin is None and (frames := self._decode(packet)):
                    origin = self._origin(container, frames[0])
                total += _duration(packet) * tick
                if timestamped and origin is not None:
                    end = max(end, ((packet.pts or 0) + _duration(packet)) * tick - origin)
                check_hours(max(end, total), self.max_hours)
        if origin is None:
            raise self._no_sound()
        return max(end, total)

    def frames(self) -> Iterator[tuple[av.AudioFrame, float | None]]:
        """Each frame, and when a player would play it, if the file says."""
        with open_container(self._media) as container:
            timestamped = self._is_timestamped(container)
            origin = None
            measured = False
            end = 0.0
            for frame in self._decoded(container, fill_holes=not timestamped):
                if origin is None:
                    origin = self._origin(container, frame)
                time = frame.time - origin if timestamped and frame.time is not None else None
                end = max(end, time or 0) + frame.samples / frame.sample_rate
                if not measured and end > 60 + self._bytes / LEAST_BYTES_A_SECOND:
                    TrackReader(self.track, self.max_hours).measure()
                    measured = True
                yield frame, time
            if origin is None:
                raise self._no_sound()
            title = self._media.title
            if self._is_cut_off(container):
                self.notes.append(f"{title} is cut off. It was read as far as it goes, to {clock(end)}.")
            elif self._damaged:
                self.notes.append(f"{title} is damaged or cut off. All of it that could be read was used.")

    def _stream(self, container: InputContainer) -> av.AudioStream:
        return cast(av.AudioStream, container.streams[self.track.index])

    def _is_timestamped(self, container: InputContainer) -> bool:
        name = container.format.name.split(",")[0]
        codec = self._stream(container).codec_context.name
        return name in TIMESTAMPED and (name, codec) != ("ogg", "flac")  # whose first page is always put at 0

    def _origin(self, container: InputContainer, first: av.AudioFrame) -> float:
        """The timestamp that a player shows as 0:00: where the earliest stream starts, less any encoder's lead-in."""
        if sum(av.stream.Disposition.attached_pic not in stream.disposition for stream in container.streams) > 1:
            return max(0.0, (container.start_time or 0) / av.time_base)
        codec = self._stream(container).codec_context
        dropped = first.samples / first.sample_rate if (codec.name, codec.extradata) in FFMPEG_WMA else 0
        return max(0.0, (first.time or 0) - dropped)

    def _decoded(self, container: InputContainer, fill_holes: bool) -> Iterator[av.AudioFrame]:
        last = None
        for packet in self._packets(container):
            frames = self._decode(packet)
            if frames is None and fill_holes and last:
                yield _silence_like(last)
            for last in frames or ():
                yield last
        flush = av.Packet()
        flush.stream = self._stream(container)
        flush.time_base = flush.stream.time_base or Fraction(1)
        yield from self._decode(flush) or ()

    def _no_sound(self) -> AudioError:
        return AudioError(f"{self._media.title} holds no sound that can be decoded.")

    def _packets(self, container: InputContainer) -> Iterator[av.Packet]:
        wanted = self._stream(container)
        if wanted.duration:  # otherwise only the other streams can show that the file is whole
            for stream in container.streams:
                if stream is not wanted:
                    stream.discard = av.stream.Discard.all
        try:
            for packet in container.demux():
                if packet.size:
                    self._last_packets[packet.stream_index] = packet
                    if packet.stream_index == self.track.index:
                        self._bytes += packet.size
                        yield packet
        except av.FFmpegError:
            self._damaged = True

    def _decode(self, packet: av.Packet) -> list[av.AudioFrame] | None:
        """None if the packet is damaged."""
        try:
            frames: list[av.AudioFrame] = packet.decode()  # type: ignore[assignment]
        except av.FFmpegError:
            self._damaged = self._damaged or not bytes(packet).startswith(TAGS)
            return None
        if frames and (rate := frames[0].sample_rate) < LOWEST_RATE:
            raise AudioError(f"{self._media.title} has only {rate} samples a second, too few for speech.")
        return frames

    def _is_cut_off(self, container: InputContainer) -> bool:
        if ends_early(self._media.read_at, self._media.size) or self._ends_inside_a_packet(container):
            return True
        stream = self._stream(container)
        if stream.duration and stream.time_base:
            promised = float((stream.duration + (stream.start_time or 0)) * stream.time_base)
        else:
            promised = (container.duration or 0) / av.time_base
        reached = max(
            float(((packet.pts or 0) + _duration(packet)) * packet.time_base) for packet in self._last_packets.values()
        )
        # Where no header gives a length, FFmpeg guesses one from the size and the first frames' bit rate.
        bit_rate = stream.codec_context.bit_rate
        guessed = bool(bit_rate) and abs(self._bytes * 8 / (bit_rate or 1) - promised) < 0.02 * promised
        return reached < promised - SHORTFALL and not guessed

    def _ends_inside_a_packet(self, container: InputContainer) -> bool:
        """The only sign in a bare MP3 or a browser's WebM, which state no length."""
        last = max(self._last_packets.values(), key=lambda packet: packet.pos or 0)
        if container.format.name == "mp3":
            return mp3_frame_is_short(bytes(last), self._stream(container).codec_context.sample_rate)
        if container.format.name.startswith("matroska") and not container.duration and last.pos:
            return self._media.size - last.pos - last.size > MOST_BYTES_AROUND_A_BLOCK
        return False


def _duration(packet: av.Packet) -> int:
    """In ticks. That of an Ogg file's last packet can be negative, and then wraps around."""
    return packet.duration if packet.duration and packet.duration < 1 << 31 else 0


def _silence_like(frame: av.AudioFrame) -> av.AudioFrame:
    silence = av.AudioFrame("s16", frame.layout, frame.samples)
    silence.planes[0].update(bytes(silence.planes[0].buffer_size))
    silence.sample_rate = frame.sample_rate
    return silence
