"""Files that arrive in pieces. They wait on the web server's disk, where a file's size is its progress."""

import fcntl
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import IO, Protocol
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from diarize_web.recordings.disk import RESERVE_BYTES
from diarize_web.recordings.models import Upload
from diarize_web.recordings.names import tidy_name
from diarize_web.recordings.storage import NO_SPACE, delete_files, refusing_a_full_disk
from diarize_web.refusals import Conflict, NoSpace, NotFound, Refusal, TooLarge
from diarize_web.teams.models import User

LIFETIME = timedelta(days=1)  # after the last piece
MAX_UNFINISHED = 1000  # for each user
COPY_BYTES = 1 << 18


class Readable(Protocol):
    def read(self, size: int = ..., /) -> bytes: ...


class FinishedUpload(File):
    def temporary_file_path(self) -> str:
        """Tells Django's storage that it may move the file instead of copying it."""
        return self.file.name  # type: ignore[union-attr]


def check_size(size: int) -> None:
    if size > settings.MAX_RECORDING_BYTES:
        raise TooLarge(f"The recording is larger than the limit of {filesizeformat(settings.MAX_RECORDING_BYTES)}.")


def check_room(size: int) -> None:
    """Refuse before the bytes are sent."""
    check_size(size)
    if size + RESERVE_BYTES > shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free:
        raise NoSpace(NO_SPACE)


def begin_upload(user: User, name: str, size: int) -> Upload:
    clear_abandoned()  # here too, because a worker on another machine cannot reach this disk
    check_room(size)
    if user.uploads.count() >= MAX_UNFINISHED:
        raise TooLarge(f"You have {MAX_UNFINISHED} unfinished uploads. Finish or delete some first.")
    upload = Upload(user=user, name=tidy_name(name), size=size)
    with refusing_a_full_disk():
        _path(upload).touch(mode=0o600)
    upload.save()
    return upload


def get_upload(user: User, upload_id: UUID) -> Upload:
    upload = user.uploads.filter(id=upload_id).first()
    if upload is None or not _path(upload).exists():
        raise NotFound("There is no such upload. It may have expired.")
    return upload


def received(upload: Upload) -> int:
    return _path(upload).stat().st_size


def add_piece(upload: Upload, offset: int, piece: Readable, length: int | None) -> None:
    """Whatever arrives before a connection drops is kept. `length` is None if the client does not say.

    No lock is needed: a stalled request and its retry write the same bytes to the same places.
    """
    if offset != received(upload):
        raise Conflict(f"The upload has reached byte {received(upload)}, not {offset}.")
    too_long = TooLarge(f"The upload was announced as {upload.size} bytes.")
    if offset + (length or 0) > upload.size:
        raise too_long
    check_room(upload.size - offset if length is None else length)  # again, since other uploads have grown meanwhile
    Upload.objects.filter(id=upload.id).update(touched_at=timezone.now())
    with refusing_a_full_disk(), _path(upload).open("r+b") as file:
        file.seek(offset)
        while data := piece.read(COPY_BYTES):
            if file.tell() + len(data) > upload.size:
                raise too_long
            file.write(data)


@contextmanager
def taking(user: User, upload_ids: Sequence[UUID], taken_despite: type[Refusal]) -> Iterator[list[File]]:
    """Finished uploads as files. They are gone afterwards, unless they were refused and so can be offered again.

    `taken_despite` is the refusal that comes after they have been stored.
    """
    finished = [get_upload(user, upload_id) for upload_id in dict.fromkeys(upload_ids)]
    with ExitStack() as stack:
        files: list[File] = [FinishedUpload(stack.enter_context(_held(upload)), upload.name) for upload in finished]
        try:
            yield files
        except taken_despite:
            discard(*finished)
            raise
        discard(*finished)


@contextmanager
def _held(upload: Upload) -> Iterator[IO[bytes]]:
    """Locked, so that two requests cannot each make a recording of it."""
    with _path(upload).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise Conflict(f"Another request is already making a recording of {upload.name}.") from error
        if received(upload) < upload.size:
            raise Conflict(f"Only {received(upload)} of the {upload.size} bytes of {upload.name} have arrived.")
        yield file


def discard(*uploads: Upload) -> None:
    for upload in uploads:
        _path(upload).unlink(missing_ok=True)
        Upload.objects.filter(id=upload.id).delete()


def clear_abandoned() -> None:
    """Remove uploads that nobody finished, and what a server that was killed left of one."""
    deadline = timezone.now() - LIFETIME
    for upload in Upload.objects.filter(touched_at__lt=deadline):
        delete_files(upload.id)
        discard(upload)
    for entry in os.scandir(settings.FILE_UPLOAD_TEMP_DIR):
        with suppress(FileNotFoundError):
            if entry.stat().st_mtime < deadline.timestamp():
                Path(entry).unlink()


def _path(upload: Upload) -> Path:
    return Path(settings.FILE_UPLOAD_TEMP_DIR) / str(upload.id)
