"""Dense operations in the forms that train fastest."""

from functools import cache
from typing import Any

import torch
from torch import Tensor

_ONEDNN_FROM = 1 << 21  # multiply-adds; below this, choosing a kernel costs more than it saves
_NARROW = 512  # entries of b; with so few, the product is bound by memory
_SMALL_SIDE = 128


def take(table: Tensor, index: Tensor) -> Tensor:
    """`table[index]`, with a backward pass that is several times faster and deterministic."""
    return table.index_select(0, index.reshape(-1)).view(*index.shape, *table.shape[1:])


def inner(a: Tensor, b: Tensor) -> Tensor:
    """All inner products of the rows of `a` [m, d] with the rows of `b` [n, d]: `a @ b.T`.

    Large float32 products on the CPU go to oneDNN, which uses the widest vector instructions of
    any maker's processor. The BLAS behind `@` does so only on Intel's.
    """
    large = a.numel() * len(b) >= _ONEDNN_FROM and b.numel() > _NARROW
    plain = a.is_cpu and a.dtype == b.dtype == torch.float32
    if large and plain and _onednn_works():
        return _OneDnnInner.apply(a, b)
    return a @ b.T


def _onednn(a: Tensor, b: Tensor) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(a, b, None, "none", [], "")


@cache
def _onednn_works() -> bool:
    """The operator is private, so a torch may lack it or change it. `@` then takes its place."""
    a = torch.arange(12, dtype=torch.float32, device="cpu").view(4, 3)
    try:
        return all(_onednn(a, b).equal(a.mm(b.T).float()) for b in (a[:2], a[:3].T))
    except Exception:
        return False


class _OneDnnInner(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, a: Tensor, b: Tensor) -> Tensor:
        ctx.save_for_backward(a, b)
        # oneDNN has fast kernels for row-major and column-major weights only.
        weight = b if b.T.is_contiguous() else b.contiguous()
        with torch.autocast("cpu", enabled=False):
            return _onednn(a, weight)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, Tensor | None]:
        a, b = ctx.saved_tensors
        grad_a = inner(grad, b.T) if ctx.needs_input_grad[0] else None
        if not ctx.needs_input_grad[1]:
            return grad_a, None
        if max(b.shape) <= _SMALL_SIDE:  # a layer's weights: copying `grad.T` would cost the most
            return grad_a, grad.T @ a
        # A transposed first argument is copied, so give that place to the smaller matrix.
        return grad_a, inner(grad.T, a.T) if len(b) <= a.shape[1] else inner(a.T, grad.T).T


class Linear(torch.nn.Linear):
    """`torch.nn.Linear` through `inner`."""

    def forward(self, input: Tensor) -> Tensor:
        out = inner(input.reshape(-1, self.in_features), self.weight)
        out = out.reshape(*input.shape[:-1], self.out_features)
        return out if self.bias is None else out + self.bias


def xavier(*shape: int) -> torch.nn.Parameter:
    """A parameter with Xavier's uniform initialisation over its last two axes."""
    bound = (6 / (shape[-2] + shape[-1])) ** 0.5
    return torch.nn.Parameter(torch.empty(shape).uniform_(-bound, bound))


def constant(value: Tensor) -> Tensor:
    """As a module's attribute, it follows the module to its device and stays out of checkpoints."""
    return torch.nn.Buffer(value, persistent=False)
