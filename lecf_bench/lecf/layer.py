"""One LECF layer: messages, moved points and new attributes (Eq. 13 to 18)."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.lecf.interactions import ChosenEdges
from lecf_bench.lecf.settings import LECFSettings
from lecf_bench.lecf.spaces import SPACES
from lecf_bench.ops import Edges, Linear, take
from lecf_bench.ops.geometry import lift

_MAX_LOG_BOOST = 10.0


class Boost(nn.Module):
    """pi = N(x + beta * e): a boost of the sender x toward the KG point e of the edge's item."""

    def __init__(self, settings: LECFSettings) -> None:
        super().__init__()
        self.space = SPACES[settings.space]
        self.weight = nn.Parameter(torch.empty(settings.width).uniform_(-0.1, 0.1))
        self.bias = nn.Parameter(torch.tensor(settings.init_boost))

    def forward(
        self, graph: ChosenEdges, weight: Tensor, message: Tensor, points: Tensor, gaps: Tensor
    ) -> Tensor:
        """Each node's weighted sum of pi over its edges."""
        beta = (message @ self.weight + self.bias).clamp(max=_MAX_LOG_BOOST).exp()
        of_sender = weight * self.space.shift_scale(beta, gaps[1])
        terms = torch.cat([of_sender, of_sender * beta, take(graph.alone(weight), graph.idle)])
        return graph.sums.sum(
            terms.new_zeros(len(graph.sums)).index_add_(0, graph.cell, terms), points
        )


class Matrix(nn.Module):
    """pi as Eq. 17 prints it: space coordinates W_m x, with W_m a linear function of m."""

    def __init__(self, settings: LECFSettings) -> None:
        super().__init__()
        dim, self.terms = settings.dim, settings.width + 1
        self.bases = Linear(dim + 1, self.terms * dim, bias=False)
        """W_m = B_0 + sum of m_k B_k. B_0 starts as the map that leaves a point in place."""
        with torch.no_grad():
            self.bases.weight.mul_(0.1)[:dim] = torch.eye(dim + 1)[1:]

    def forward(
        self, graph: ChosenEdges, weight: Tensor, message: Tensor, x: Tensor, gaps: Tensor
    ) -> Tensor:
        images = self.bases(x).reshape(len(x) * self.terms, -1)
        moved = lift(graph.terms.sum(F.pad(message, (1, 0), value=1.0).flatten(), images))
        return graph.edges.total(weight[:, None] * moved).addcmul(graph.alone(weight)[:, None], x)


class Layer(nn.Module):
    def __init__(self, settings: LECFSettings, last: bool) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        # The edge MLP's first layer is a sum of a receiver's part, a sender's and a distance's.
        inputs = width + (settings.dim + 1) * (settings.message == "coordinates")
        self.receiver, self.sender = Linear(inputs, width), Linear(inputs, width, bias=False)
        self.by_distance = None
        if settings.message == "distance":
            self.by_distance = nn.Parameter(torch.empty(width).uniform_(-0.5, 0.5))
        self.transform = Boost(settings) if settings.transform == "boost" else Matrix(settings)
        self.update = None  # nothing reads the last layer's attributes
        if not last:
            self.update = nn.Sequential(Linear(2 * width, width), nn.SiLU(), Linear(width, width))

    def messages(self, edges: Edges, x: Tensor, h: Tensor, distance: Tensor) -> Tensor:
        """Eq. 13, or Eq. 22: [edges, width]."""
        nodes = torch.cat([h, x], 1) if self.settings.message == "coordinates" else h
        total = edges.at_rows(self.receiver(nodes)) + edges.at_cols(self.sender(nodes))
        if self.by_distance is not None:
            total = torch.addmm(total, distance[:, None], self.by_distance[None])
        return F.silu(total)

    def attributes(
        self, edges: Edges, h: Tensor, message: Tensor, visible: Tensor | None
    ) -> Tensor:
        """Eq. 15 and 16."""
        if self.update is None:
            return h
        if visible is not None:
            message = message * visible[:, None]
        return self.update(torch.cat([h, edges.total(message) / self.settings.neighbours], 1))
