"""Sparse attention: which neighbours each node keeps (Eq. 9)."""

import torch
from torch import Tensor, nn

from lecf_bench.ops import Edges, take

ENTROPY_STEP = 1e-3
"""Entropies are compared in these steps, so that rounding error cannot change a choice."""


def neighbour_entropy(edges: Edges, attention: Tensor) -> Tensor:
    """m(j) of Eq. 9: the entropy of a softmax over the attention that each node j receives."""
    weight = attention.double().exp()
    total = weight.new_zeros(edges.n_cols).index_add_(0, edges.col, weight)
    moment = weight.new_zeros(edges.n_cols).index_add_(0, edges.col, weight * attention)
    return total.log() - moment / total


def entropy_cost(edges: Edges, logits: Tensor) -> Tensor:
    """Of each column as a neighbour, in whole steps."""
    entropy = neighbour_entropy(edges, edges.softmax(logits))
    return (entropy / ENTROPY_STEP).nan_to_num().round().long()


def choose(edges: Edges, is_loop: Tensor, logits: Tensor | None, t: int) -> Tensor:
    """The neighbours of lowest entropy; without `logits`, random ones."""
    return keep_cheapest(edges, is_loop, None if logits is None else entropy_cost(edges, logits), t)


def keep_cheapest(edges: Edges, is_loop: Tensor, costs: Tensor | None, t: int) -> Tensor:
    """The indices of each row's self-loop and of `t` more edges, in their original order.

    These lead to the columns of the lowest `costs`, ties going to the earlier edge.
    """
    # Only rows with too many edges need sorting.
    crowded = edges.total((~is_loop).long()) > t
    rivals = (take(crowded, edges.row) & ~is_loop).nonzero()[:, 0]
    if costs is None:
        cost = torch.randint(1 << 31, rivals.shape).to(rivals.device)  # the same on any device
    else:
        cost = take(costs, take(edges.col, rivals))
    row = take(edges.row, rivals)
    order = ((row << 31) + cost).argsort(stable=True)
    beaten = row[t:] == row[: max(len(row) - t, 0)]  # the edge t places ahead is in the same row
    keep = torch.ones_like(is_loop).index_fill_(0, rivals[order[t:][beaten]], False)
    return keep.nonzero()[:, 0]


class DegreeCurves(nn.Module):
    """Learned functions of a count, one for each kind: piecewise linear in log2(1 + count)."""

    KNOTS = 12

    def __init__(self, kinds: int, start: float = 0.0, slope: float = 0.0) -> None:
        super().__init__()
        self.shared = nn.Parameter(start + slope * torch.arange(float(self.KNOTS)))
        self.own = nn.Parameter(torch.zeros(kinds, self.KNOTS))

    def forward(self, kind: Tensor, count: Tensor) -> Tensor:
        values = (self.shared + self.own).flatten()
        place = (1 + count.to(values.dtype)).log2().clamp(max=self.KNOTS - 1)
        below = place.long().clamp(max=self.KNOTS - 2)
        index = kind * self.KNOTS + below
        return take(values, index).lerp(take(values, index + 1), place - below)
