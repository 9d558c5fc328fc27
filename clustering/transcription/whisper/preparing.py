"""From a Whisper checkpoint in safetensors to the folder that `network.py` loads."""

import json
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from safetensors import safe_open

from clustering.transcription.whisper import graphs
from clustering.transcription.whisper.vocabulary import describe


def prepare(checkpoint: Path, out: Path, progress: Callable[[float], None]) -> None:
    """One tensor is read at a time, so a large checkpoint needs little more memory than it does to run."""
    config = _json(checkpoint / "config.json")
    if config.get("model_type") != "whisper":
        raise ValueError("its config.json is another kind of model's")
    generation = config | _json(checkpoint / "generation_config.json", optional=True)
    places = _tensor_places(checkpoint)
    read: set[str] = set()

    def weights(name: str) -> np.ndarray:
        read.add(name)
        progress(len(read) / len(places))
        file, key = places[name]
        with safe_open(file, "numpy") as tensors:
            return tensors.get_tensor(key).astype(np.float32, copy=False)

    _save(graphs.encoder(weights, config), out / "encoder.onnx")
    _save(graphs.saturation_probe(), out / "probe.onnx")
    output_layer = "proj_out" if "proj_out.weight" in places else "decoder.embed_tokens"
    for number, stage in enumerate(graphs.decoder_stages(weights, config, output_layer)):
        _save(stage, out / f"decoder-{number}.onnx")
    for name in "tokens", "positions":
        np.save(out / f"{name}.npy", weights(f"decoder.embed_{name}.weight").astype(np.float16))
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    description = {
        "bands": config["num_mel_bins"],
        "layers": layers,
        "heads": heads,
        "alignment_heads": generation.get("alignment_heads") or list(product(range(layers // 2, layers), range(heads))),
        "vocabulary": describe(_vocabulary(checkpoint)),
    }
    (out / "whisper.json").write_text(json.dumps(description))


def _save(model: onnx.ModelProto, path: Path) -> None:
    """Weights in a file of their own are mapped, not parsed, which halves the time to load them."""
    onnx.save(model, path, save_as_external_data=True, location=f"{path.stem}.weights")
    path.with_suffix(".weights").chmod(path.stat().st_mode)  # onnx makes it private


def _tensor_places(checkpoint: Path) -> dict[str, tuple[Path, str]]:
    """Each tensor's file, and its key there."""
    index = _json(checkpoint / "model.safetensors.index.json", optional=True)
    places: dict[str, tuple[Path, str]] = {}
    for name in sorted(set(index["weight_map"].values())) if index else ["model.safetensors"]:
        with safe_open(checkpoint / name, "numpy") as tensors:
            places |= {key.removeprefix("model."): (checkpoint / name, key) for key in tensors.keys()}  # noqa: SIM118
    return places


def _vocabulary(checkpoint: Path) -> dict[str, int]:
    """Fine-tuned checkpoints often have only the older pair of files."""
    if tokenizer := _json(checkpoint / "tokenizer.json", optional=True):
        return tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    return _json(checkpoint / "vocab.json") | _json(checkpoint / "added_tokens.json")


def _json(path: Path, optional: bool = False) -> dict[str, Any]:
    return {} if optional and not path.exists() else json.loads(path.read_bytes())
