"""InfoNCE, and the distinct ids of a batch that it is usually taken over."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from lecf_bench.ops.dense import inner
from lecf_bench.ops.sparse import at_least_single


def distinct(ids: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """The distinct `ids` among 0 to `size` - 1, and a weight of 1 for each.

    Other ids of weight 0 fill both up to a fixed length, so that a GPU never has to be waited for.
    """
    present = torch.zeros(size, device=ids.device).index_fill_(0, ids, 1)
    weight, found = present.topk(min(len(ids), size), sorted=False)
    return found, weight


def info_nce(
    a: Tensor,
    b: Tensor,
    temperature: float,
    *,
    among: Tensor | None = None,
    weight: Tensor | None = None,
) -> Tensor:
    """The mean cross-entropy of picking b[n] for a[n], by cosine over `temperature`.

    The choice is `among` other rows if they are given, and else among those of `b`. A row of
    `weight` 0 is left out of the mean, and of the choice among `b`.
    """
    a, b = F.normalize(at_least_single(a)) / temperature, F.normalize(at_least_single(b))
    weight = a.new_ones(len(a)) if weight is None else weight.to(a.dtype)
    if among is None:
        log_total = _LogTotal.apply(a, b, weight)
    else:
        log_total = _LogTotal.apply(a, F.normalize(among.to(a.dtype)), a.new_ones(len(among)))
    return ((log_total - (a * b).sum(1)) * weight).sum() / weight.sum()


class _LogTotal(torch.autograd.Function):
    """log(exp(a b') weight), with one matrix of pairs in place of autograd's several."""

    @staticmethod
    def forward(ctx: Any, a: Tensor, b: Tensor, weight: Tensor) -> Tensor:
        with torch.autocast(a.device.type, enabled=False):
            terms = inner(a, b).add_(weight.log())
        peak = terms.amax(1, keepdim=True)
        total = terms.sub_(peak).exp_().sum(1, keepdim=True)
        ctx.save_for_backward(a, b, terms, total)
        return (total.log() + peak)[:, 0]

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        a, b, terms, total = ctx.saved_tensors
        scale = grad[:, None] / total
        return scale * inner(terms, b.T), inner((scale * a).T, terms.T).T, None
