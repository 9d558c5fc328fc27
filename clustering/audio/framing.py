"""What the framing of WAV, Ogg and MP3 files tells of their length, which FFmpeg does not pass on."""

import re
from collections.abc import Callable

ReadAt = Callable[[int, int], bytes]  # position and count

UNKNOWN_LENGTH = 0x7FFF_0000  # programs that write to a pipe put this or more
MAX_CHUNKS_BEFORE_DATA = 100
LONGEST_OGG_PAGE = 65_307
OGG_END_OF_STREAM = 0x04
# By the index in a frame's header: for 32 kHz and more, and for lower rates.
MP3_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
LOW_RATE_MP3_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)


def is_wav(read_at: ReadAt) -> bool:
    return _wav_data(read_at) is not None


def wav_length_is_wrong(read_at: ReadAt, size: int) -> bool:
    """Whether samples go on after the stated length, as when a recorder stops before it updates its header."""
    data = _wav_data(read_at)
    if data is None or sum(data) + 8 > size:
        return False
    start, length = data
    # Not every writer pads a chunk to an even length.
    return not any(_is_trailer(read_at, size, start + length + padding) for padding in {0, length % 2})


def ends_early(read_at: ReadAt, size: int) -> bool:
    """Whether a WAV file is shorter than its header says, or an Ogg file lacks its last page."""
    if data := _wav_data(read_at):
        return sum(data) > size and not (UNKNOWN_LENGTH <= data[1] <= 1 << 31 or data[1] >= 0xFFFF_FF00)
    if read_at(0, 4) == b"OggS":
        _, _, page = read_at(max(0, size - LONGEST_OGG_PAGE), LONGEST_OGG_PAGE).rpartition(b"OggS\0")
        if len(page) < 22 or not page[0] & OGG_END_OF_STREAM:
            return True
        segments = page[21]
        return len(page) < 22 + segments + sum(page[22 : 22 + segments])
    return False


def mp3_frame_is_short(frame: bytes, rate: int) -> bool:
    """Whether a frame has fewer bytes than its own header says."""
    if len(frame) < 4 or frame[0] != 0xFF or frame[1] & 0xE6 != 0xE2:
        return False
    kilobits, samples = (MP3_KILOBITS, 1152) if rate >= 32_000 else (LOW_RATE_MP3_KILOBITS, 576)
    return len(frame) < 125 * kilobits[frame[2] >> 4] * samples // rate


def _wav_data(read_at: ReadAt) -> tuple[int, int] | None:
    """Where a WAV file's samples start, and their stated length in bytes."""
    header = read_at(0, 36)
    if header[:4] not in (b"RIFF", b"RF64", b"BW64") or header[8:12] != b"WAVE":
        return None
    position = 12
    for _ in range(MAX_CHUNKS_BEFORE_DATA):
        name, length = _chunk(read_at, position)
        if name == b"data":
            return position + 8, int.from_bytes(header[28:36], "little") if header[12:16] == b"ds64" else length
        position += 8 + length + length % 2
    return None


def _chunk(read_at: ReadAt, position: int) -> tuple[bytes, int]:
    header = read_at(position, 8)
    return header[:4], int.from_bytes(header[4:], "little")


def _is_trailer(read_at: ReadAt, size: int, position: int) -> bool:
    """Whether another chunk, or an appended ID3 tag, begins here."""
    name, length = _chunk(read_at, position)
    is_chunk = re.fullmatch(rb"[\w ]{4}", name) is not None and position + 8 + length <= size + 1
    return is_chunk or name[:3] in (b"ID3", b"TAG")
