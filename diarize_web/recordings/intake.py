"""Accepting files as a new recording: all of it, or nothing."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import pairwise, repeat
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import transaction

from clustering.audio.container import check_choice
from clustering.audio.probe import probe_apart
from clustering.errors import AudioError
from diarize_web.recordings.models import Original, Recording, Upload
from diarize_web.recordings.names import tidy_name
from diarize_web.recordings.storage import delete_files, refusing_a_full_disk, store
from diarize_web.recordings.uploads import check_size
from diarize_web.refusals import Invalid, TooLarge
from diarize_web.teams.access import require_role
from diarize_web.teams.models import Project, Role, User

MAX_FILES = 64


@contextmanager
def new_recording(
    user: User,
    project: Project,
    files: Sequence[File],
    *,
    name: str = "",
    simultaneous: bool = False,
    channels: Sequence[int] = (),
    imported_from: str = "",
) -> Iterator[Recording]:
    """Check and store consecutive parts or simultaneous tracks, then make their recording.

    The caller's block runs in the transaction that makes it. The slow work comes before, and holds no lock.
    """
    require_role(user, project, Role.REVIEWER)
    if not files:
        raise Invalid("Choose a file to upload.")
    if len(files) > MAX_FILES:
        raise TooLarge(f"A recording can be made of at most {MAX_FILES} files.")
    check_size(sum(file.size for file in files))
    recording = Recording(
        project=project,
        uploaded_by=user,
        name=tidy_name(name or _name_of(files[0])),
        simultaneous=simultaneous and len(files) > 1,
        chosen_channels=sorted(set(channels)),
        imported_from=imported_from,
    )
    _inspect(recording, files)
    # If this process is killed, the row leads the clearing of abandoned uploads to the files.
    unfinished = Upload.objects.create(id=recording.id, user=user, name=recording.name, size=0)
    try:
        originals = [_store_original(recording, position, file) for position, file in enumerate(files)]
        with transaction.atomic():
            recording.save(force_insert=True)
            Original.objects.bulk_create(originals)
            Upload.objects.filter(id=unfinished.id).delete()
            yield recording
    except BaseException:
        if not Recording.objects.filter(id=recording.id).exists():
            delete_files(recording.id)
            unfinished.delete()
        raise


def duplicate_of(user: User, recording: Recording) -> Recording | None:
    """The earliest recording of the very same files that the user may see, if that is another one."""
    same = Recording.objects.visible_to(user).filter(fingerprint=recording.fingerprint)
    return same.filter(created_at__lt=recording.created_at).order_by("created_at").first()


def fingerprint_of(paths: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _inspect(recording: Recording, files: Sequence[File]) -> None:
    with ExitStack() as stack, refusing_a_full_disk(), ThreadPoolExecutor(1) as beside:
        paths = [stack.enter_context(_on_disk(file)) for file in files]
        fingerprint = beside.submit(fingerprint_of, paths)
        try:
            named = [(_name_of(file), path) for file, path in zip(files, paths, strict=True)]
            found = probe_apart(named, recording.simultaneous, settings.MAX_RECORDING_HOURS)
            check_choice(recording.chosen_channels, len(found.channel_names))
        except AudioError as error:
            raise Invalid(str(error)) from error
        recording.duration_ms, recording.channel_names = found.duration_ms, found.channel_names
        recording.fingerprint = fingerprint.result()
    if len(files) > 1:
        spans = repeat((0, found.duration_ms)) if recording.simultaneous else pairwise([0, *found.part_ends_ms])
        recording.stored_parts = [[_name_of(file), *span] for file, span in zip(files, spans, strict=False)]


@contextmanager
def _on_disk(file: File) -> Iterator[Path]:
    """Only a small file, which Django kept in memory, is copied."""
    path = getattr(file.file, "name", None)
    if isinstance(path, str) and Path(path).is_file():
        file.flush()
        yield Path(path)
        return
    with tempfile.NamedTemporaryFile() as copy:
        file.seek(0)
        shutil.copyfileobj(file, copy)
        copy.flush()
        yield Path(copy.name)


def _name_of(file: File) -> str:
    return tidy_name(Path(file.name or "").name)


def _store_original(recording: Recording, position: int, file: File) -> Original:
    original = Original(recording=recording, position=position, name=_name_of(file), size=file.size)
    original.file = store(recording.id, "original", file)
    return original
