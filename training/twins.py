"""The networks of `clustering.methods.fused.learned` in torch, so that they can learn."""

from itertools import pairwise

import torch

from clustering.methods.fused.learned.perceptron import Perceptron
from clustering.methods.fused.learned.temporal import DILATIONS, TemporalNetwork
from training import probe

Scale = tuple[torch.Tensor, torch.Tensor]  # each input's mean and spread


class PerceptronTwin(torch.nn.Module):
    def __init__(self, scale: Scale, widths: tuple[int, ...]) -> None:
        super().__init__()
        self.mean, self.spread = scale
        self.layers = torch.nn.ModuleList(torch.nn.Linear(*sizes) for sizes in pairwise((len(self.mean), *widths, 1)))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        state = self.layers[0]((inputs - self.mean) / self.spread)
        for layer in self.layers[1:]:
            state = layer(state.relu())
        return state[:, 0]

    @torch.no_grad()
    def start_from(self, network: Perceptron) -> None:
        for at, layer in enumerate(self.layers):
            layer.weight.copy_(torch.from_numpy(network.arrays[f"weight{at}"].T))
            layer.bias.copy_(torch.from_numpy(network.arrays[f"bias{at}"]))
        self.layers[0].bias += self.layers[0].weight @ self.mean
        self.layers[0].weight *= self.spread

    @torch.no_grad()
    def exported(self) -> Perceptron:
        arrays = {}
        for at, layer in enumerate(self.layers):
            arrays[f"weight{at}"], arrays[f"bias{at}"] = layer.weight.T, layer.bias
        arrays["weight0"] = arrays["weight0"] / self.spread[:, None]
        arrays["bias0"] = arrays["bias0"] - self.mean @ arrays["weight0"]
        arrays = {name: array.detach().contiguous().numpy() for name, array in arrays.items()}
        return Perceptron(arrays, self(*map(torch.from_numpy, probe.for_perceptron(arrays))).numpy())


class TemporalTwin(torch.nn.Module):
    def __init__(self, own: Scale, shared: Scale, width: int, headcounts: int) -> None:
        super().__init__()
        self.scales = {"own": own, "shared": shared}
        depth = len(DILATIONS)
        shapes = {  # and the spread that each starts with
            "own": ((len(own[0]), width), 0.15),
            "shared": ((len(shared[0]), width), 0.1),
            "bias": ((width,), 0),
            "layers": ((depth, 5, width, width), 0.35 / width**0.5),
            "layer_bias": ((depth, width), 0),
            "last": ((width,), 0.1),
            "last_bias": ((1,), 0),
            "count": ((width + 1, width), 0.1),
            "count_bias": ((width,), 0),
            "count_last": ((width, headcounts), 0.1),
            "count_last_bias": ((headcounts,), 0),
        }
        self.weights = torch.nn.ParameterDict({name: torch.randn(shape) * s for name, (shape, s) in shapes.items()})

    def forward(self, own: torch.Tensor, shared: torch.Tensor) -> torch.Tensor:
        """[meeting, speaker, step, input] and [meeting, step, input] to [meeting, step, output] log odds."""
        weights = self.weights
        (own_mean, own_spread), (shared_mean, shared_spread) = self.scales.values()
        own, shared = (own - own_mean) / own_spread, (shared - shared_mean) / shared_spread
        state = (own @ weights["own"] + (shared @ weights["shared"] + weights["bias"])[:, None]).relu()
        for dilation, matrices, bias in zip(DILATIONS, weights["layers"], weights["layer_bias"], strict=True):
            kernel = matrices[:3].permute(2, 1, 0)[:, :, None]
            inner = torch.conv2d(state.permute(0, 3, 1, 2), kernel, padding=(0, dilation), dilation=(1, dilation))
            everyone = _most(state) @ matrices[3] + bias.to(state.dtype)
            state = state + (inner.permute(0, 2, 3, 1) + everyone[:, None]).relu() @ matrices[4]
        each = (state @ weights["last"] + weights["last_bias"]).mT
        headcount = torch.cat([_most(state), each.sigmoid().sum(dim=2, keepdim=True)], dim=2)
        headcount = (headcount @ weights["count"] + weights["count_bias"]).relu()
        return torch.cat([each, headcount @ weights["count_last"] + weights["count_last_bias"]], dim=2)

    @torch.no_grad()
    def start_from(self, network: TemporalNetwork) -> None:
        for name, weight in self.weights.items():
            weight.copy_(torch.from_numpy(network.arrays[name]))
        for name, (mean, spread) in self.scales.items():
            self.weights["bias"].add_(mean @ self.weights[name])
            self.weights[name].mul_(spread[:, None])

    @torch.no_grad()
    def exported(self) -> TemporalNetwork:
        arrays = dict(self.weights.items())
        for name, (mean, spread) in self.scales.items():
            arrays[name] = arrays[name] / spread[:, None]
            arrays["bias"] = arrays["bias"] - mean @ arrays[name]
        arrays = {name: array.detach().numpy() for name, array in arrays.items()}
        inputs = (torch.from_numpy(part[None]) for part in probe.for_temporal(arrays))
        return TemporalNetwork(arrays, self(*inputs)[0].numpy())


def _most(state: torch.Tensor) -> torch.Tensor:
    return state[:, 0] if state.shape[1] == 1 else state.amax(dim=1)
