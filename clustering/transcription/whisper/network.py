"""A prepared Whisper: its encoder, and its decoder a step at a time. Any number of threads may share one."""

import functools
import json
import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
import onnxruntime

from clustering.errors import ModelError
from clustering.transcription.whisper.attention import HEAD_SIZE, attend_to_sound, attend_to_text
from clustering.transcription.whisper.spectrogram import HOP, spectrogram
from clustering.transcription.whisper.vocabulary import Vocabulary

FRAME = 2 * HOP  # samples to one of the encoder's frames
QUIETEST = 0.03  # the power of a frame of speech, against the window's mean


@dataclass(frozen=True, eq=False)
class Memory:
    """What the encoder made of a window: for each of the decoder's layers, bytes, their steps and their means."""

    layers: list[tuple[np.ndarray, np.ndarray, np.ndarray]]
    voiced: np.ndarray  # for each frame up to the end of the sound, whether it is loud enough to be speech


@dataclass(frozen=True)
class Row:
    """A token to feed, in a window, after the tokens that were given the slots in `history`."""

    memory: Memory
    token: int
    history: tuple[int, ...]


class Whisper:
    def __init__(self, folder: Path) -> None:
        description = json.loads((folder / "whisper.json").read_bytes())
        self.vocabulary = Vocabulary(**description["vocabulary"])
        self.bands, self.heads = description["bands"], description["heads"]
        self.aligning = np.zeros((description["layers"], self.heads), bool)
        self.aligning[*np.transpose(description["alignment_heads"])] = True
        self.tokens, self.positions = (np.load(folder / f"{name}.npy", "r") for name in ("tokens", "positions"))
        (sums,) = _session(folder / "probe.onnx", False).run(None, {"ones": np.ones((64, 64), np.float32)})
        saturates = not np.allclose(sums, 64)
        self._encoder = _session(folder / "encoder.onnx", saturates)
        self.stages = [
            _session(folder / f"decoder-{number}.onnx", saturates) for number in range(2 * len(self.aligning) + 1)
        ]

    def encode(self, sound: np.ndarray) -> Memory:
        outputs = self._encoder.run(None, {"spectrogram": spectrogram(sound, self.bands)})
        # In a mapping of their own, which the system gets back. onnxruntime and malloc would both keep the room.
        room = mmap.mmap(-1, sum(each.nbytes for each in outputs[::3]), access=mmap.ACCESS_COPY)
        kept = np.stack(outputs[::3], out=np.ndarray((len(self.aligning), *outputs[0].shape), np.uint8, room))
        layers = list(zip(kept, np.stack(outputs[1::3])[..., 0], np.stack(outputs[2::3])[..., 0], strict=True))
        power = (np.pad(sound, (0, -len(sound) % FRAME)).reshape(-1, FRAME) ** 2).mean(axis=1)
        return Memory(layers, power > QUIETEST * power.mean())


class Decoder:
    """Remembers up to `slots` tokens. Each row that is fed takes the next slot, starting at `used`."""

    def __init__(self, whisper: Whisper, slots: int) -> None:
        self._whisper = whisper
        self._caches = np.empty((len(whisper.aligning), slots, 2, whisper.heads, HEAD_SIZE), np.float32)
        self.used = 0

    def feed(self, rows: Sequence[Row], answered: slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """For the `answered` rows, the next token's log probabilities, and the frames that it is heard in."""
        whisper = self._whisper
        positions = np.array([len(row.history) for row in rows])
        histories = np.zeros((len(rows), positions.max() + 1), np.int32)
        for index, row in enumerate(rows):
            histories[index, : len(row.history) + 1] = (*row.history, self.used + index)
        self.used += len(rows)
        windows, first = [], 0
        for memory, own in groupby(row.memory for row in rows):
            windows.append((memory, slice(first, first := first + len(list(own)))))

        states = whisper.tokens[[row.token for row in rows]].astype(np.float32) + whisper.positions[positions]
        inputs = {"states": states}
        focus = np.zeros((len(rows), rows[0].memory.layers[0][0].shape[1]), np.float32)
        for layer, (cache, aligning) in enumerate(zip(self._caches, whisper.aligning, strict=True)):
            states, projected = whisper.stages[2 * layer].run(None, inputs)
            projected = projected.reshape(len(rows), 3, -1, HEAD_SIZE)
            cache[self.used - len(rows) : self.used] = projected[:, 1:]
            attended = attend_to_text(projected, cache, histories, positions)
            states, queries = whisper.stages[2 * layer + 1].run(None, {"states": states, "attended": attended})
            for memory, part in windows:
                attend_to_sound(queries[part], *memory.layers[layer], aligning, focus[part], attended[part])
            inputs = {"states": states, "attended": attended}
        (chances,) = whisper.stages[-1].run(None, {name: values[answered] for name, values in inputs.items()})
        return chances, focus[answered] / np.float32(whisper.aligning.sum())


@functools.lru_cache(maxsize=1)
def load_whisper(folder: Path) -> Whisper:
    try:
        return Whisper(folder)
    except Exception as error:  # onnxruntime's errors share no other base
        raise ModelError(
            f"The speech model in {folder} is damaged. Delete that folder to have it made again."
        ) from error


def _session(path: Path, saturates: bool) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # whole windows side by side scale better than threads inside one
    options.log_severity_level = 4
    if saturates:  # as on x86 without VNNI. The exact products take twice as long.
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
