"""The user-item graph of LightGCN and its heirs, and the random views that they contrast."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.histories import Histories
from lecf_bench.ops import Edges, constant, take

_NOISES = 1024


class UserItemGraph(nn.Module):
    """Users, then items, with symmetrically normalised weights.

    A view is another set of weights on the same edges, so making one builds no graph.
    """

    def __init__(self, data: TrainData) -> None:
        super().__init__()
        nodes, self.n_interactions = data.n_users + data.n_items, len(data.interactions)
        self.n_users = data.n_users
        row, col, interaction = data.bipartite()
        self.edges = Edges(row, col, nodes, nodes)
        self.interaction = constant(interaction)
        self.weight = constant(self.view(torch.ones(self.n_interactions)))

    def view(self, keep: Tensor) -> Tensor:
        """The weights once only the interactions with a `keep` of 1 remain."""
        edges, present = self.edges, take(keep, self.interaction)
        scale = edges.total(present).clamp(min=1).rsqrt()
        return take(scale, edges.row) * present * take(scale, edges.col)

    def hop(self, x: Tensor, view: Tensor | None = None) -> Tensor:
        return self.edges.sum(self.weight if view is None else view, x)

    def fold_in(self, histories: Histories, items: Tensor) -> Tensor:
        """One hop from the vectors of `items` to users who have these `histories`."""
        edges, popularity = histories.edges(), self.edges.degree()[self.n_users :].clamp(min=1)
        weight = take(edges.degree(), edges.row) * take(popularity, edges.col)
        return edges.sum(weight.to(items.dtype).rsqrt(), items)

    def layer_mean(self, x: Tensor, layers: int, view: Tensor | None = None) -> Tensor:
        """The mean of `x` after 0 to `layers` hops. The `view` has to be symmetric."""
        return _LayerMean.apply(x, self.edges, self.weight if view is None else view, layers)


class _LayerMean(torch.autograd.Function):
    """The layer mean is a symmetric linear map, so it is its own gradient."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, edges: Edges, weight: Tensor, layers: int) -> Tensor:
        ctx.graph = edges, weight, layers
        total = x
        for _ in range(layers):
            total = edges.sum(weight, total).add_(x)
        return total.div_(layers + 1)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        return _LayerMean.apply(grad, *ctx.graph), None, None, None


def perturbed(x: Tensor, size: float) -> Tensor:
    """Each row, moved by `size` in a random direction that keeps its signs.

    As in dropout, each row takes one of 1,024 fresh directions.
    """
    noises = F.normalize(torch.rand(_NOISES, x.shape[1], dtype=x.dtype, device=x.device))
    noise = take(noises, torch.randint(_NOISES, (len(x),), device=x.device))
    return x.add(noise.mul_(x.detach().sign()), alpha=size)


def gumbel(like: Tensor) -> Tensor:
    """Add it to logits, and their `largest` are a draw without replacement by their softmax."""
    uniform = torch.rand(like.shape, dtype=like.dtype, device=like.device)
    return -(-uniform.clamp_(min=1e-12).log()).log()


def largest(scores: Tensor, count: int, among: Tensor) -> tuple[Tensor, Tensor]:
    """The places of the `count` largest scores `among` those marked 1, and a new mark of them.

    If too few are marked, some of the places are not.
    """
    places = scores.masked_fill(among == 0, -torch.inf).topk(count, sorted=False).indices
    return places, torch.zeros_like(among).index_fill_(0, places, 1) * among
