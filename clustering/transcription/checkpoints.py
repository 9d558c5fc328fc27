"""Finding a Whisper checkpoint, downloading it, and preparing it once for this machine's use."""

import hashlib
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clustering.errors import ModelError
from clustering.networks.files import check_hub_answers, models_folder
from clustering.progress import Progress

DEFAULT_MODEL = "openai/whisper-small"
PINNED = {  # revision, and bytes to download
    DEFAULT_MODEL: ("973afd24965f72e36ca33b3055d56a652f456b4d", 970_351_535),
    "openai/whisper-tiny": ("169d4a4341b33bc18d8881c4b69c2e104e1cc0af", 154_418_022),
}
NEEDED = re.compile(
    r"(config|generation_config|tokenizer|vocab|added_tokens)\.json|model(-\d+-of-\d+)?\.safetensors(\.index\.json)?"
)
LAYOUT = 3  # of a prepared folder. A change to the graphs needs the next number.
DOWNLOAD_SHARE = 0.9  # of the progress


@dataclass(frozen=True)
class Checkpoint:
    """`name` is a repository on the Hugging Face hub, or a folder that holds one's files."""

    name: str = DEFAULT_MODEL

    @property
    def remedy(self) -> str:
        command = "diarize models" + ("" if self.name == DEFAULT_MODEL else f" --model {self.name}")
        return (
            f'Run "{command}" where huggingface.co can be reached. For a machine that is offline, '
            "add --copy-to FOLDER, carry the folder over, and name it in DIARIZE_MODELS."
        )

    def find(self) -> Path | None:
        """The prepared folder, if it is on this machine: in `DIARIZE_MODELS`, or beside the hub's cache."""
        name = self._prepared_name()
        return next((root / name for root in (models_folder(), _cache()) if root and (root / name).is_dir()), None)

    @property
    def known_download_bytes(self) -> int | None:
        return PINNED[self.name][1] if self.name in PINNED else None

    def download_bytes(self) -> int:
        """How much `fetch` would download. Only for a checkpoint that is not pinned does this ask the hub."""
        if self.find() or self._folder():
            return 0
        if self.name not in PINNED:
            return sum(file.file_size for file in self._hub_files() if file.will_download)
        from huggingface_hub import try_to_load_from_cache

        revision, size = PINNED[self.name]
        return 0 if isinstance(try_to_load_from_cache(self.name, "model.safetensors", revision=revision), str) else size

    def fetch(self, progress: Progress | None = None) -> Path:
        """The prepared folder, after whatever that takes. Of several processes, one works and the others wait."""
        if found := self.find():
            return found
        from filelock import FileLock

        report = progress or (lambda fraction: None)
        target = _cache() / self._prepared_name()
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{target}.lock"):
                if not target.is_dir():
                    source = self._folder() or self._download(lambda done: report(DOWNLOAD_SHARE * done))
                    self._prepare(source, target, lambda done: report(DOWNLOAD_SHARE + (1 - DOWNLOAD_SHARE) * done))
        except OSError as error:
            raise ModelError(f"{self.name} could not be prepared in {target.parent}: {error.strerror}.") from error
        report(1.0)
        return target

    def _folder(self) -> Path | None:
        folder = Path(self.name).expanduser()
        return folder if folder.is_dir() else None

    def _prepared_name(self) -> str:
        """It changes with a folder's files, so a checkpoint that was trained further is prepared again."""
        if folder := self._folder():
            files = sorted(file for file in folder.resolve().iterdir() if NEEDED.fullmatch(file.name))
            state = repr([(file, file.stat().st_size, file.stat().st_mtime_ns) for file in files])
            return f"folder-{hashlib.sha256(state.encode()).hexdigest()[:16]}-v{LAYOUT}"
        if not re.fullmatch(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", self.name, re.ASCII):
            raise ModelError(f'"{self.name}" is neither a folder nor a name on the hub, such as {DEFAULT_MODEL}.')
        return f"{self.name.replace('/', '--')}-{self._revision()[:8]}-v{LAYOUT}"

    def _revision(self) -> str:
        return PINNED[self.name][0] if self.name in PINNED else "main"

    def _hub_files(self) -> list[Any]:
        from huggingface_hub import errors, hf_hub_download, list_repo_files

        try:
            check_hub_answers(self.name, "config.json", self._revision())
            names = filter(NEEDED.fullmatch, list_repo_files(self.name, revision=self._revision()))
            files = [hf_hub_download(self.name, name, revision=self._revision(), dry_run=True) for name in names]
        except errors.RepositoryNotFoundError as error:
            raise ModelError(f"The hub has no model {self.name} that is open to you.") from error
        except Exception as error:  # the hub's client lets its HTTP library's errors through
            raise self._missing() from error
        if not any(file.filename.endswith(".safetensors") for file in files):
            raise ModelError(f"{self.name} has no weights in safetensors, the only kind that can be used.")
        return files

    def _download(self, progress: Progress) -> Path:
        from huggingface_hub import constants, hf_hub_download
        from tqdm import tqdm

        files = self._hub_files()
        for leftover in Path(constants.HF_HUB_CACHE).glob(f"models--{self.name.replace('/', '--')}/blobs/*.incomplete"):
            leftover.unlink(missing_ok=True)  # of a download that was killed: the hub's client never takes it up again
        total, finished, reached = sum(file.file_size for file in files), 0, 0
        stops: list[Exception] = []

        class Bar(tqdm):
            """The hub's client may keep two for one file: bytes received, and bytes written."""

            def __init__(self, **options: Any) -> None:
                super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

            def update(self, n: Any = 1) -> None:
                nonlocal reached
                self.n += n
                reached = max(reached, finished + self.n)
                try:
                    progress(min(1.0, reached / total))
                except Exception as stop:  # the caller's way to cancel, which is no failure of the download
                    stops.append(stop)
                    raise

        for file in files:
            try:
                path = hf_hub_download(self.name, file.filename, revision=file.commit_hash, tqdm_class=Bar)
            except Exception as error:
                if stops:
                    raise stops[0] from None
                raise self._missing() from error
            finished += file.file_size
        return Path(path).parent

    def _prepare(self, source: Path, target: Path, progress: Progress) -> None:
        from safetensors import SafetensorError

        from clustering.transcription.whisper.preparing import prepare

        partial = target.with_name(f"{target.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)  # left by a process that was killed
        partial.mkdir()
        try:
            prepare(source, partial, progress)
        except (FileNotFoundError, KeyError, ValueError, SafetensorError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ModelError(f"{self.name} is not a whole Whisper checkpoint in safetensors: {cause}.") from error
        partial.rename(target)

    def _missing(self) -> ModelError:
        return ModelError(
            f"The speech model {self.name} is not on this machine and could not be downloaded. {self.remedy}"
        )


def _cache() -> Path:
    from huggingface_hub.constants import HF_HOME

    return Path(HF_HOME) / "diarize-web"
