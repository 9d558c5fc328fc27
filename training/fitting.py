"""The training loop that all three networks share."""

from collections.abc import Callable

import numpy as np
import torch

RATE, GENTLE_RATE = 4e-3, 1e-3  # from nothing, and from weights that are already good
DECAY = 0.1
MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # Muon's coefficients (Jordan and others, 2024)
REPORTS = 5


def fit(
    network: torch.nn.Module,
    loss: Callable[[], torch.Tensor],
    validation: Callable[[], float],
    updates: int,
    gently: bool,
) -> None:
    """AdamW, except that stacks of square matrices take orthogonal steps (Muon), which need far fewer updates."""
    stacks = [weight for weight in network.parameters() if weight.ndim > 2]
    adam = torch.optim.AdamW([w for w in network.parameters() if w.ndim <= 2], weight_decay=DECAY, fused=True)
    momenta = [torch.zeros_like(stack) for stack in stacks]
    losses = []
    for update in range(1, updates + 1):
        rate = (GENTLE_RATE if gently else RATE) * np.interp(update / updates, (0, 0.03, 0.3, 1), (0, 1, 1, 0))
        adam.param_groups[0]["lr"] = rate
        network.zero_grad()
        (error := loss()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        adam.step()
        with torch.no_grad():
            for stack, momentum in zip(stacks, momenta, strict=True):
                step = _orthogonal(stack.grad + MOMENTUM * momentum.mul_(MOMENTUM).add_(stack.grad))
                stack.mul_(1 - rate * DECAY).sub_(step, alpha=2 * rate)
            losses.append(error.item())
            if update % (updates // REPORTS) == 0:
                print(f"  update {update}: loss {np.mean(losses):.4f}, on validation {validation():.4f}", flush=True)
                losses.clear()


def standardising(inputs: np.ndarray) -> tuple[torch.Tensor, torch.Tensor]:
    """The mean and spread of [case, input], which end up inside the first layer's weights."""
    sample = inputs.astype(float)
    return torch.tensor(sample.mean(axis=0)).float(), torch.tensor(sample.std(axis=0) + 0.02).float()


def _orthogonal(stack: torch.Tensor) -> torch.Tensor:
    a, b, c = NEWTON_SCHULZ
    matrices = stack.flatten(end_dim=-3)
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-9)
    for _ in range(4):
        square = matrices @ matrices.mT
        matrices = a * matrices + (b * square + c * square @ square) @ matrices
    return matrices.reshape(stack.shape)
