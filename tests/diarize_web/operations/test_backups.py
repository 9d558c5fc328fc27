"""`diarize-web backup` here, and `restore` here or in another installation."""

import json
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from allauth.socialaccount.models import SocialAccount
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection

from diarize_web.operations.backups import writing
from diarize_web.operations.backups.layout import MANIFEST, ROWS, kept_models
from diarize_web.recordings.models import PendingDeletion, Recording
from diarize_web.review.blind import ask_blind_pass
from diarize_web.review.comments import add_comment
from diarize_web.review.models import Decision, VoiceJob
from diarize_web.review.revisions import save_revision
from diarize_web.teams.invitations import invite
from diarize_web.teams.models import User
from diarize_web.teams.tokens import create_token
from diarize_web.transcripts.files import set_transcript
from diarize_web.transcripts.models import Transcription
from tests.fixtures.jobs import DUET_RTTM
from tests.harness.installation import Client, Installation

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def recording(upload, run_jobs, owner, reviewer, project):
    """With a row in every table that a backup keeps."""
    recording = upload(name="Réunion “Ω”\u2028.wav", reference=ContentFile(DUET_RTTM, "duet.rttm"))
    run_jobs()
    recording.refresh_from_db()
    revision = save_revision(owner, recording, recording.reference.diarization, None)
    Decision.objects.create(recording=recording, revision=revision, verdict="approved", author=owner)
    add_comment(owner, recording, "Two lines,\r\nand a \\u0000 spelt out", 0)
    for word in "Hullo", "Hello":  # the second is a correction
        captions = ContentFile(f"WEBVTT\n\n00:01.000 --> 00:03.000\n{word}\n".encode(), "captions.vtt")
        set_transcript(owner, recording, captions)
    Transcription.objects.create(recording=recording, state="cancelled", terms=["Zoë"])
    ask_blind_pass(owner, recording, reviewer)
    voice = recording.voice_prints.create(speaker="Ann", turns=[], vector=bytes(range(256)))
    voice.declined.add(project.people.create(name="Bob"))
    VoiceJob.objects.create(recording=recording, state="finished")
    SocialAccount.objects.create(user=owner, provider="https://id.example.org", uid="1")
    invite(owner, project, "viewer")
    recording.token = create_token(owner, "Nightly")[1]
    assert [model for model in kept_models() if not model.objects.exists()] == [PendingDeletion]
    return recording


@pytest.fixture
def backup(recording, tmp_path):
    call_command("backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def contents(path):
    with ZipFile(path) as archive:
        held = {name: archive.read(name) for name in archive.namelist()}
    return held | {ROWS: [json.loads(line) for line in held[ROWS].splitlines()]}


def rewrite(path, name, content):
    with ZipFile(path) as archive:
        held = {one: archive.read(one) for one in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for one, kept in (held | {name: content(held[name])}).items():
            archive.writestr(one, kept)


def rows():
    return {model: list(model.objects.order_by("pk").values()) for model in kept_models()}


def lose_everything(recording):
    Recording.objects.get(id=recording.id).delete()
    call_command("flush", interactive=False)


def test_every_row_comes_back_to_the_microsecond_with_its_files(recording, backup, duet):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    before = rows()
    lose_everything(recording)
    call_command("restore", backup)
    assert rows() == before
    assert [user.username for user in recording.hidden_from.all()] == ["reviewer"]
    assert recording.originals.get().file.read() == duet.read_bytes()


def test_postgresql_carries_on_from_a_backup(recording, backup, postgres_url, tmp_path, duet):
    moved = Installation(tmp_path / "moved", DATABASE_URL=postgres_url)
    moved.command("restore", str(backup))
    moved.command("backup", str(tmp_path / "again.zip"))
    assert contents(tmp_path / "again.zip") == contents(backup)
    with moved:
        assert Client(moved, recording.token).get(f"/recordings/{recording.id}/labels.json")["revision"]
        newcomer = moved.client("newcomer")  # new rows get numbers past the restored ones
        assert [run["state"] for run in newcomer.ended_runs(newcomer.upload(duet, methods="edsc"))] == ["finished"]


def test_it_is_of_one_moment_and_holds_nobody_up(recording, tmp_path, monkeypatch):
    def delete():
        Recording.objects.get().delete()
        connection.close()

    def models_with_a_deletion_between():
        for model in kept_models():
            if model is Recording and not deletions:
                deletions.append(colleague.submit(delete).result())
            yield model

    deletions = []
    monkeypatch.setattr(writing, "kept_models", models_with_a_deletion_between)
    with ThreadPoolExecutor(1) as colleague:
        call_command("backup", tmp_path / "backup.zip")
    assert not Recording.objects.exists()
    assert str(recording.id) in [row["pk"] for row in contents(tmp_path / "backup.zip")[ROWS]]


def test_nothing_is_overwritten(backup):
    before = backup.read_bytes()
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match="has accounts already"):
        call_command("restore", backup)
    assert backup.read_bytes() == before


def test_a_lost_waveform_is_named_and_made_again(recording, tmp_path, run_jobs):
    default_storage.delete(str(recording.peaks))
    with pytest.raises(CommandError, match=str(recording.peaks)):
        call_command("backup", tmp_path / "backup.zip")
    assert f"files/{recording.playback}" in contents(tmp_path / "backup.zip")
    lose_everything(recording)
    call_command("restore", tmp_path / "backup.zip")
    assert not Recording.objects.get().is_playable
    run_jobs()
    assert Recording.objects.get().peaks.size == 650


def test_a_recording_deleted_while_files_are_copied_comes_back_as_labels_only(recording, tmp_path, monkeypatch):
    original, add_file = str(recording.originals.get().file), writing._add_file
    monkeypatch.setattr(writing, "_add_file", lambda *what: Recording.objects.all().delete() and add_file(*what))
    call_command("backup", tmp_path / "backup.zip")
    call_command("flush", interactive=False)
    with pytest.raises(CommandError, match=f"(?s)lacks these files.*{original}"):
        call_command("restore", tmp_path / "backup.zip")
    restored = Recording.objects.get()
    assert (restored.is_playable, restored.has_audio, len(restored.reference.turns)) == (False, False, 4)


def test_a_killed_backups_draft_goes_with_the_next(recording, tmp_path):
    (tmp_path / f"monday.zip{writing.DRAFT_SUFFIX}").write_bytes(b"PK")
    call_command("backup", tmp_path / "tuesday.zip")
    assert [path.name for path in tmp_path.iterdir()] == ["tuesday.zip"]


def test_a_mistyped_data_folder_gives_no_empty_backup(tmp_path, capfd):
    with pytest.raises(subprocess.CalledProcessError):
        Installation(tmp_path / "mistyped").command("backup", str(tmp_path / "backup.zip"))
    assert "nothing to back up" in capfd.readouterr().err
    assert not (tmp_path / "backup.zip").exists()


HARM = {
    "not a backup": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "Wrong checksum": lambda path: path.write_bytes(path.read_bytes().replace(b"WAVEfmt", b"WAVEFMT")),
    "A newer diarize-web": lambda path: rewrite(path, MANIFEST, lambda text: text.replace(b"0001", b"9999")),
    "Problem installing": lambda path: rewrite(path, ROWS, lambda text: text.partition(b"\n")[2]),
    "No such file": lambda path: path.unlink(),
}


@pytest.mark.parametrize("cause", HARM)
def test_a_bad_backup_is_refused_with_the_cause_and_leaves_nothing(recording, backup, cause):
    lose_everything(recording)
    HARM[cause](backup)
    with pytest.raises(CommandError, match=f"Nothing was restored.*{cause}"):
        call_command("restore", backup)
    assert not User.objects.exists()
    assert not default_storage.exists(str(recording.playback))
