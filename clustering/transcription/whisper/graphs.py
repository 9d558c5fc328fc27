"""Whisper's layers as ONNX graphs with 8-bit weights.

The decoder is cut into stages at each attention, which `attention.py` computes between them.
"""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

Weights = Callable[[str], np.ndarray]  # a checkpoint's float32 tensor, by its name
CONTRIB = "com.microsoft"


def encoder(weights: Weights, config: dict[str, Any]) -> ModelProto:
    """From a window's spectrogram to the keys and values that each of the decoder's layers attends to."""
    graph = _Graph(weights, "spectrogram")
    x = graph.op("Unsqueeze", "spectrogram", [0])
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        x = graph.op("Conv", x, weights(f"{name}.weight"), weights(f"{name}.bias"), pads=[1, 1], strides=[stride])
        x = graph.op("Gelu", x, domain=CONTRIB)
    x = graph.op("Add", graph.op("Transpose", graph.op("Squeeze", x, [0])), weights("encoder.embed_positions.weight"))
    for index in range(config["encoder_layers"]):
        layer = f"encoder.layers.{index}"
        rows = graph.rounded(graph.norm(x, f"{layer}.self_attn_layer_norm"))
        parts = [graph.op("Unsqueeze", graph.linear(rows, f"{layer}.self_attn.{part}_proj"), [0]) for part in "qkv"]
        attended = graph.op("MultiHeadAttention", *parts, num_heads=config["encoder_attention_heads"], domain=CONTRIB)
        x = graph.feed_forward(graph.add_attended(x, graph.op("Squeeze", attended, [0]), f"{layer}.self_attn"), layer)
    rows = graph.rounded(graph.norm(x, "encoder.layer_norm"))
    outputs = []
    for index in range(config["decoder_layers"]):
        memory = graph.linear(rows, *(f"decoder.layers.{index}.encoder_attn.{part}_proj" for part in "kv"))
        memory = graph.op("Transpose", memory)
        means = graph.op("ReduceMean", memory, axes=[1])
        outputs += [*graph.rounded(graph.op("Sub", memory, means)), means]
    return graph.model(*outputs)


def decoder_stages(weights: Weights, config: dict[str, Any], output_layer: str) -> Iterator[ModelProto]:
    """Each takes the tokens' states and what they last attended to, and gives new states and the next query."""
    graph, x = _Graph(weights, "states"), "states"
    for index in range(config["decoder_layers"]):
        layer = f"decoder.layers.{index}"
        for attention, parts in ((f"{layer}.self_attn", "qkv"), (f"{layer}.encoder_attn", "q")):
            rows = graph.rounded(graph.norm(x, f"{attention}_layer_norm"))
            yield graph.model(x, graph.linear(rows, *(f"{attention}.{part}_proj" for part in parts)))
            graph = _Graph(weights, "states", "attended")
            x = graph.add_attended("states", "attended", attention)
        x = graph.feed_forward(x, layer)
    yield graph.model(
        graph.op("LogSoftmax", graph.linear(graph.rounded(graph.norm(x, "decoder.layer_norm")), output_layer))
    )


def saturation_probe() -> ModelProto:
    """Given ones, it returns their number, unless the processor's 8-bit sums saturate."""
    graph = _Graph(lambda name: np.ones((64, 64), np.float32), "ones")
    return graph.model(graph.linear(graph.rounded("ones"), "probe"))


class _Graph:
    """Values are [row, feature] matrices, known by their names."""

    def __init__(self, weights: Weights, *inputs: str) -> None:
        self._weights = weights
        self._names = (f"v{number}" for number in count())
        ports = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]) for name in inputs]
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(CONTRIB, 1)]
        self._model = helper.make_model(
            helper.make_graph([], "whisper", ports, []), opset_imports=versions, ir_version=8
        )

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is not a value's name is a constant."""
        names = [each if isinstance(each, str) else next(self._names) for each in inputs]
        for name, each in zip(names, inputs, strict=True):
            if not isinstance(each, str):
                self._model.graph.initializer.append(numpy_helper.from_array(np.asarray(each), name))
        self._model.graph.node.append(helper.make_node(kind, names, [output := next(self._names)], **attributes))
        return output

    def model(self, *outputs: str) -> ModelProto:
        self._model.graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        return self._model

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, self._weights(f"{name}.weight"), self._weights(f"{name}.bias"))

    def rounded(self, x: str) -> tuple[str, str]:
        """Bytes around 128, and each row's step. One step for all rows would drown most of them in the loudest."""
        peaks = self.op("Max", self.op("ReduceMax", x, axes=[1]), self.op("Neg", self.op("ReduceMin", x, axes=[1])))
        steps = self.op("Add", self.op("Div", peaks, np.float32(127)), np.float32(1e-12))
        flat = self.op("Squeeze", steps, [1])
        zeros = self.op("Expand", np.uint8(128), self.op("Shape", flat))
        return self.op("QuantizeLinear", x, flat, zeros, axis=0), steps

    def linear(self, rows: tuple[str, str], *names: str) -> str:
        """The named layers' outputs side by side."""
        matrices = [self._weights(f"{name}.weight") for name in names]
        matrix = np.concatenate(matrices)
        steps = np.abs(matrix).max(axis=1) / 127 + 1e-12
        whole = np.rint(matrix / steps[:, None]).astype(np.int8).T
        product = self.op("MatMulIntegerToFloat", rows[0], whole, np.float32(1), steps, np.uint8(128), domain=CONTRIB)
        biases = [self._bias(name, len(each)) for name, each in zip(names, matrices, strict=True)]
        return self.op("Add", self.op("Mul", product, rows[1]), np.concatenate(biases))

    def add_attended(self, x: str, attended: str, attention: str) -> str:
        return self.op("Add", x, self.linear(self.rounded(attended), f"{attention}.out_proj"))

    def feed_forward(self, x: str, layer: str) -> str:
        wide = self.linear(self.rounded(self.norm(x, f"{layer}.final_layer_norm")), f"{layer}.fc1")
        return self.op("Add", x, self.linear(self.rounded(self.op("Gelu", wide, domain=CONTRIB)), f"{layer}.fc2"))

    def _bias(self, name: str, length: int) -> np.ndarray:
        biased = name.endswith(("q_proj", "v_proj", "out_proj", "fc1", "fc2"))
        return self._weights(f"{name}.bias") if biased else np.zeros(length, np.float32)
