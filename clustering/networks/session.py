"""Loading an ONNX file, and checking that it is the network we expect."""

import functools
import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime

from clustering.errors import ModelError
from clustering.networks.files import NetworkFile

PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")


@dataclass(frozen=True)
class Port:
    """An input or output: its name, its number of axes and, where it is fixed, the length of the last."""

    name: str
    axes: int
    width: int | None = None

    def fits(self, found: list[onnxruntime.NodeArg]) -> bool:
        return [(port.name, len(port.shape)) for port in found] == [(self.name, self.axes)] and (
            self.width in (None, found[0].shape[-1])
        )


@dataclass(frozen=True)
class Network:
    """A loaded network. It computes on the calling thread, and any number of threads may call it."""

    session: onnxruntime.InferenceSession
    input_name: str
    sha256: str

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        return self.session.run(None, {self.input_name: batch})[0]


def normalised(clips: np.ndarray) -> np.ndarray:
    """[clip, sample] at one level, since quiet recordings fall under the floors inside both networks."""
    return clips * (0.1 / np.maximum(clips.std(axis=1, keepdims=True), 1e-7))


def load_network(file: NetworkFile, takes: Port, gives: Port, mend: Callable[[bytes], bytes] = bytes) -> Network:
    """`mend` may alter the file's content first. The hash is that of what runs."""
    path = file.fetch()
    return _load(file, path, path.stat().st_mtime_ns, takes, gives, mend)


@functools.lru_cache(maxsize=2)
def _load(file: NetworkFile, path: Path, _modified: int, takes: Port, gives: Port, mend: Callable) -> Network:
    content = mend(path.read_bytes())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole batches side by side scale better than threads inside one
    options.enable_cpu_mem_arena = False  # it would hold its peak, hundreds of megabytes, through later stages
    options.log_severity_level = 3
    providers = [name for name in PROVIDERS if name in onnxruntime.get_available_providers()]
    wrong = ModelError(f"{path.name} is damaged, or is not the {file.name} network. Delete it. {file.remedy}")
    try:
        session = onnxruntime.InferenceSession(content, options, providers=providers)
    except Exception as error:  # onnxruntime's errors share no other base
        raise wrong from error
    if not (takes.fits(session.get_inputs()) and gives.fits(session.get_outputs())):
        raise wrong
    return Network(session, takes.name, hashlib.sha256(content).hexdigest())
