"""Where a recording's files are kept: in one folder of the default storage, which may be a disk or S3."""

import errno
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.db.models.fields.files import FieldFile

from diarize_web.refusals import NoSpace, Refusal, Unavailable

NO_SPACE = "The server's disk is full. Nothing was saved. Ask an administrator to make room."


def is_full_disk(error: BaseException) -> bool:
    if isinstance(error, OperationalError):  # SQLite's words, and PostgreSQL's code
        return "disk is full" in str(error) or getattr(error.__cause__, "sqlstate", "") == "53100"
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


def is_outage(error: BaseException) -> bool:
    """Whether S3 cannot be reached, or says that the fault is its own."""
    from boto3.exceptions import RetriesExceededError  # here, so that commands don't wait for them
    from botocore import exceptions
    from s3transfer.exceptions import RetriesExceededError as TransferRetriesExceededError

    if isinstance(error, exceptions.ClientError):
        return error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0) >= 500
    broken_off = exceptions.IncompleteReadError | RetriesExceededError | TransferRetriesExceededError
    return isinstance(error, exceptions.ConnectionError | exceptions.HTTPClientError | broken_off)


def storage_refusal(error: BaseException) -> Refusal | None:
    if is_outage(error):
        return Unavailable("The server cannot reach the storage that holds its files. Try again in a while.")
    return NoSpace(NO_SPACE) if is_full_disk(error) else None


@contextmanager
def refusing_a_full_disk() -> Iterator[None]:
    try:
        yield
    except (OSError, OperationalError) as error:
        if is_full_disk(error):
            raise NoSpace(NO_SPACE) from error
        raise


def store(recording_id: uuid.UUID, kind: str, content: File) -> str:
    """Save under a new name, which owes nothing to the user's, and return it."""
    name = f"{_folder(recording_id)}/{uuid.uuid4().hex[:12]}-{kind}"
    try:
        with refusing_a_full_disk():
            return default_storage.save(name, content)
    except BaseException:
        default_storage.delete(name)
        raise


def delete_files(recording_id: uuid.UUID) -> None:
    """The whole folder, and so also what a worker that was killed left in it."""
    for name in [*stored_names(recording_id), _folder(recording_id)]:
        default_storage.delete(name)


def stored_names(recording_id: uuid.UUID, kinds: tuple[str, ...] = ("",)) -> list[str]:
    folder = _folder(recording_id)
    with suppress(FileNotFoundError):
        return [f"{folder}/{name}" for name in default_storage.listdir(folder)[1] if name.endswith(kinds)]
    return []


def open_stream(name: str) -> IO[bytes]:
    """To be read once, from start to end. On S3 that begins at once, and takes no room on this disk."""
    file = default_storage.open(name)
    return file.obj.get()["Body"] if hasattr(file, "obj") else file


def read_range(stored: FieldFile, start: int, stop: int) -> bytes:
    with default_storage.open(str(stored)) as file:
        if hasattr(file, "obj"):  # reading an S3 file would first download all of it
            return file.obj.get(Range=f"bytes={start}-{stop - 1}")["Body"].read()
        file.seek(start)
        return file.read(stop - start)


def _folder(recording_id: uuid.UUID) -> str:
    return f"recordings/{recording_id}"
