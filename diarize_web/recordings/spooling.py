"""A form with thousands of label files, which would need more open files than a process may have."""

import io
import os
import tempfile
from typing import IO, Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler, StopFutureHandlers

APART = 64  # so each part of a recording is a file of its own, which can be moved into the storage


class SharedSpool(FileUploadHandler):
    """Leaves the first files to Django's handlers, and writes the rest one after another into one file."""

    _count = 0
    _spool: IO[bytes] | None = None

    def new_file(self, *arguments: Any, **options: Any) -> None:
        super().new_file(*arguments, **options)
        self._count += 1
        if self._count > APART:
            self._spool = self._spool or tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
            raise StopFutureHandlers

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes | None:
        if self._spool is None:
            return raw_data
        self._spool.write(raw_data)
        return None

    def file_complete(self, file_size: int) -> UploadedFile | None:
        if self._spool is None:
            return None
        self._spool.flush()
        content = io.BufferedReader(_Slice(self._spool, self._spool.tell() - file_size, file_size))
        return UploadedFile(content, self.file_name, self.content_type, file_size, self.charset)


class _Slice(io.RawIOBase):
    def __init__(self, spool: IO[bytes], start: int, size: int) -> None:
        self._spool, self._start, self._size, self._position = spool, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        wanted = max(0, min(len(buffer), self._size - self._position))
        data = os.pread(self._spool.fileno(), wanted, self._start + self._position)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
