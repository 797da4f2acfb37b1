"""Dropout of coordinates and of edges, for models that propagate over a whole graph."""

from typing import Any

import torch
from torch import Tensor

from lecf_bench.ops.dense import take

_MASKS = 1024


def kept(count: int, rate: float, like: Tensor) -> Tensor:
    """`count` values that are 0 with probability `rate` and 1 otherwise."""
    if not rate:
        return like.new_ones(count)
    return torch.rand(count, dtype=like.dtype, device=like.device).ge_(rate)


def dropout_mask(x: Tensor, rate: float) -> Tensor:
    """Dropout's factors for `x` [n, d].

    Each row takes one of 1,024 fresh masks. Its own distribution is that of plain dropout, at the
    cost of a copy instead of a random number for every entry.
    """
    masks = kept(_MASKS * x.shape[1], rate, x).view(_MASKS, -1).div_(1 - rate)
    return take(masks, torch.randint(_MASKS, (len(x),), device=x.device))


def unit_rows(x: Tensor, rate: float = 0) -> Tensor:
    """Dropout at `rate`, then each row scaled to unit length. A row of zeros stays as it is."""
    return _UnitRows.apply(x, dropout_mask(x, rate) if rate else None)


class _UnitRows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, mask: Tensor | None) -> Tensor:
        out = x.clone() if mask is None else x * mask
        length = torch.linalg.vector_norm(out, dim=1, keepdim=True)
        scale = torch.where(length > 1e-12, length.reciprocal(), 0)
        out.mul_(scale)
        ctx.save_for_backward(out, scale if mask is None else mask.mul_(scale))
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        out, scale = ctx.saved_tensors
        result = grad * out
        torch.addcmul(grad, result.sum(1, keepdim=True), out, value=-1, out=result)
        return result.mul_(scale), None
