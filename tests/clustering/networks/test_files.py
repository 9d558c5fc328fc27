import hashlib
import os
import shutil
import socket
import subprocess
import sys

import pytest
from click.testing import CliRunner

from clustering.cli.models import models
from clustering.errors import ModelError
from clustering.networks.files import SEGMENTATION, VOICE
from clustering.networks.segmentation import load_segmentation
from clustering.networks.voice import load_voice


def test_a_failed_download_is_not_tried_again_until_later(bare_machine, tmp_path):
    for _ in range(3):
        with pytest.raises(ModelError, match=r"diarize models.*DIARIZE_MODELS"):
            VOICE.fetch()
    assert bare_machine == [VOICE.repository]
    os.utime(next((tmp_path / "hub").rglob("*.failed")), (0, 0))
    with pytest.raises(ModelError):
        VOICE.fetch()
    assert len(bare_machine) == 2


def test_the_models_folder_comes_first_and_its_hash_is_known(segmentation_file, bare_machine, tmp_path):
    shutil.copy(segmentation_file, tmp_path / "models" / SEGMENTATION.file_name)
    assert load_segmentation().sha256 == hashlib.sha256(segmentation_file.read_bytes()).hexdigest()
    assert not bare_machine


def test_a_damaged_file_or_another_network_is_refused(segmentation_file, bare_machine, tmp_path):
    for content in (b"<html>Sign in to the proxy</html>", segmentation_file.read_bytes()):
        (tmp_path / "models" / VOICE.file_name).write_bytes(content)
        with pytest.raises(ModelError, match="is not the voice network"):
            load_voice()


def test_the_command_shows_copies_and_always_tries_again(segmentation_file, bare_machine, tmp_path):
    shutil.copy(segmentation_file, tmp_path / "models" / SEGMENTATION.file_name)
    for arguments in (["--no-fetch"], [], ["--copy-to", str(tmp_path / "stick")]):
        result = CliRunner().invoke(models, [*arguments, "--no-speech-model"])
        assert result.exit_code == 1
        assert "segmentation: ready" in result.output
        assert "voice: missing" in result.output
    assert bare_machine == [VOICE.repository] * 2
    assert (tmp_path / "stick" / SEGMENTATION.file_name).read_bytes() == segmentation_file.read_bytes()


def models_command(home, *arguments, **variables):
    """In a process of its own, which inherits none of this one's settings."""
    command = [sys.executable, "-c", "from clustering.cli import main; main()", "models", *arguments]
    return subprocess.run(command, env={"HOME": str(home), **variables}, capture_output=True, text=True, timeout=50)


def test_a_hub_that_never_answers_is_given_up_without_retries(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        hub = f"http://127.0.0.1:{silent.getsockname()[1]}"
        result = models_command(tmp_path, HF_ENDPOINT=hub, HF_HUB_ETAG_TIMEOUT="1", DIARIZE_MODELS=tmp_path / "typo")
    assert result.stdout.count("could not be downloaded") == 3
    assert "DIARIZE_MODELS names, which does not exist" in result.stdout
    assert result.stderr == "Downloading openai/whisper-small (970 MB), this once\n"


def test_loading_a_network_leaves_no_device_id_or_telemetry(segmentation_file, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    shutil.copy(segmentation_file, tmp_path / SEGMENTATION.file_name)
    assert "segmentation: ready" in models_command(home, "--no-fetch", DIARIZE_MODELS=tmp_path).stdout
    assert list(home.rglob("*")) == []
