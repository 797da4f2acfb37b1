"""Optimisers for points of the hyperboloid, in a few passes over memory each."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from lecf_bench.ops.geometry import MAX_RADIUS, row_dot

_MAX_STEP = 2.0


def _length(x: Tensor) -> Tensor:
    return torch.linalg.vector_norm(x, dim=-1, keepdim=True)


def _settle(x: Tensor) -> None:
    """Pull `x` inside the greatest radius, and recompute time so that rounding cannot build up."""
    length = _length(x[:, 1:])
    bounded = length.clamp(max=math.sinh(MAX_RADIUS))
    x.mul_(torch.where(length > bounded, bounded / length, 1))
    x[:, :1] = (1 + bounded.square()).sqrt()


class RiemannianSGD(torch.optim.Optimizer):
    """geoopt's `RiemannianSGD` on `Lorentz()`, with the step and the transport in closed form.

    Unlike geoopt's, momentum starts at zero, a step is at most 2 long, and points stay within
    `MAX_RADIUS`.
    """

    def __init__(
        self, params: Iterable[Tensor], lr: float, momentum: float = 0, weight_decay: float = 0
    ) -> None:
        super().__init__(params, {"lr": lr, "momentum": momentum, "weight_decay": weight_decay})

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        with torch.no_grad():
            for group in self.param_groups:
                for x in group["params"]:
                    if x.grad is not None:
                        self._move(x, x.grad, group)
        return loss

    def _move(self, x: Tensor, grad: Tensor, group: dict[str, Any]) -> None:
        if not self.state[x]:
            self.state[x]["momentum_buffer"] = torch.zeros_like(x.data)
        v, x = self.state[x]["momentum_buffer"], x.data
        time, decay = x[:, :1], group["weight_decay"]

        # The Riemannian gradient of g = grad + decay * x is Jg + (g . x) x. Only its space part
        # is kept: the time part of a tangent vector follows from <x, v> = 0.
        along = row_dot(grad, x)[:, None] + decay * (2 * time.square() - 1)
        torch.add(grad, v, alpha=group["momentum"], out=v).addcmul_(along + decay, x)
        v[:, :1] = 0
        v_time = row_dot(v, x)[:, None] / time
        space = _length(v)
        speed = (space.square() - v_time.square()).clamp_(min=1e-30).sqrt_()
        speed = speed.maximum(space / time)  # a true bound, which only rounding can break

        # Along its own geodesic, v is transported to (v - speed * sinh * y) / cosh.
        angle = (group["lr"] * speed).clamp_(max=_MAX_STEP)
        cosh, sinh = angle.cosh(), angle.sinh()
        x.mul_(cosh).addcmul_(-sinh / speed, v)
        v.addcmul_(-speed * sinh, x).div_(cosh)
        _settle(x)


class ChartAdam(torch.optim.Adam):
    """Fused Adam on the space coordinates of points, which chart the whole hyperboloid.

    Near the origin it equals Riemannian Adam with a second moment for each coordinate. Weight
    decay is decoupled, as in AdamW.
    """

    def __init__(self, params: Iterable[Tensor], lr: float, weight_decay: float = 0) -> None:
        super().__init__(
            params, lr, weight_decay=weight_decay, decoupled_weight_decay=True, fused=True
        )
        self._step_supports_amp_scaling = False  # the gradient is changed before Adam sees it

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = closure() if closure else None
        moved = [x for group in self.param_groups for x in group["params"] if x.grad is not None]
        with torch.no_grad():
            for x in moved:  # time = sqrt(1 + |space|^2), so its gradient passes on to space
                x.grad.addcmul_(x.grad[:, :1] / x[:, :1], x)[:, :1] = 0
            super().step()
            for x in moved:
                _settle(x.data)
        return loss
