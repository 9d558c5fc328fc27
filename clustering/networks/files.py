"""Finding a network's file: in the folder `DIARIZE_MODELS`, then in the hub's cache, then by download."""

import contextlib
import os
import time
from dataclasses import dataclass
from pathlib import Path

from clustering.errors import ModelError

RETRY_AFTER_SECONDS = 6 * 3600


@dataclass(frozen=True)
class NetworkFile:
    name: str
    repository: str
    path: str
    revision: str

    @property
    def file_name(self) -> str:
        return Path(self.path).name

    @property
    def remedy(self) -> str:
        folder = models_folder()
        absent = ", which does not exist" if folder and not folder.is_dir() else ""
        return (
            f'Run "diarize models" where huggingface.co can be reached, or put {self.file_name} '
            f"(from {self.repository}) in the folder that DIARIZE_MODELS names{absent}."
        )

    def find(self) -> Path | None:
        """The file, if it is on this machine."""
        folder = models_folder()
        if folder and (given := folder / self.file_name).is_file():
            return given
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.repository, self.path, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else None

    def fetch(self) -> Path:
        """The file, downloaded if need be. A download that failed lately is not tried again."""
        if found := self.find():
            return found
        marker = self._failure_marker()
        if marker.exists() and time.time() - marker.stat().st_mtime < RETRY_AFTER_SECONDS:
            raise self._missing()
        return self.download()

    def download(self) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            check_hub_answers(self.repository, self.path, self.revision)
            path = hf_hub_download(self.repository, self.path, revision=self.revision)
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            with contextlib.suppress(OSError):  # a read-only cache must not hide the cause
                self._failure_marker().parent.mkdir(parents=True, exist_ok=True)
                self._failure_marker().touch()
            raise self._missing() from error
        return Path(path)

    def _missing(self) -> ModelError:
        return ModelError(f"The {self.name} network is not on this machine and could not be downloaded. {self.remedy}")

    def _failure_marker(self) -> Path:
        from huggingface_hub.constants import HF_HOME

        return Path(HF_HOME) / "diarize-web" / f"{self.name}.failed"


def check_hub_answers(repository: str, path: str, revision: str) -> None:
    """One try. Behind a firewall that drops traffic, a download would keep trying for minutes."""
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url

    with contextlib.suppress(errors.HfHubHTTPError):  # a busy hub is worth the download's patience
        get_hf_file_metadata(hf_hub_url(repository, path, revision=revision), timeout=constants.HF_HUB_ETAG_TIMEOUT)


def models_folder() -> Path | None:
    folder = os.environ.get("DIARIZE_MODELS")
    return Path(folder).expanduser() if folder else None


SEGMENTATION = NetworkFile(
    "segmentation",
    "onnx-community/pyannote-segmentation-3.0",
    "onnx/model.onnx",
    "733a93b6473d019a773298e08cefa686894b1854",
)
VOICE = NetworkFile(
    "voice",
    "csukuangfj/speaker-embedding-models",
    "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx",
    "0743f301363dec56491a490f6d6cbc9d67f9a3bf",  # as other projects pin it; not confirmed against the hub
)
NETWORK_FILES = (SEGMENTATION, VOICE)
