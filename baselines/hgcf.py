"""HGCF (Sun et al., WWW 2021)."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from lecf_bench import geometry, losses
from lecf_bench.baselines.hyperbolic import exp_factors, length
from lecf_bench.data.batches import Batch
from lecf_bench.data.training import TrainData, unique_rows
from lecf_bench.dense import take
from lecf_bench.errors import require
from lecf_bench.optim import RiemannianSGD
from lecf_bench.recommender import Recommender
from lecf_bench.settings import TrainedSettings
from lecf_bench.sparse import Edges


@dataclass
class HGCFSettings(TrainedSettings):
    dim: int = 50
    """Includes the time coordinate."""
    l2: float = 1e-3
    """The optimiser's weight decay."""
    layers: int = 3
    """Propagations."""
    margin: float = 0.2
    momentum: float = 0.95
    scale: float = 0.1
    """Tangent coordinates start uniform in plus or minus this."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.dim > 1, f"model.dim counts time, so it must be above 1, not {self.dim}.")
        self.positive("layers", "scale")
        self.non_negative("margin")
        self.fraction("momentum")


class HGCF(Recommender):
    """Z = exp0(sum of P^l log0 X over l = 1..L), with a margin loss on squared distances."""

    Settings = HGCFSettings
    settings: HGCFSettings
    full_precision = True

    def build(self, data: TrainData) -> None:
        s, n = self.settings, data.n_users + data.n_items
        self.points = geometry.points(n, s.dim - 1, s.scale)
        """Users, then items."""
        loops = torch.arange(n)[:, None].expand(-1, 2)
        row, col = unique_rows(torch.cat([torch.stack(data.bipartite()[:2], 1), loops]))[0].T
        self.edges = Edges(row, col, n, n)

    @property
    def ambient_dim(self) -> int:
        return self.settings.dim

    def move_points(self, matrix: Tensor) -> None:
        """Apply a float64 Lorentz `matrix` to every point."""
        with torch.no_grad():
            self.points.copy_(self.points.double() @ matrix.to(self.device).T)

    def _tangents(self) -> Tensor:
        weight = take(1 / self.edges.degree().to(self.points.dtype), self.edges.row)
        x = geometry.log0(self.points)
        total = self.edges.sum(weight, x)
        for _ in range(self.settings.layers - 1):
            total = self.edges.sum(weight, total + x)
        return total

    def encode(self) -> tuple[Tensor, Tensor]:
        tangents = self._tangents()
        time, scale = exp_factors(length(tangents)[:, None])
        points = torch.cat([time, scale * tangents], 1)
        return geometry.flip(points[: self.n_users]), points[self.n_users :]

    def loss(self, batch: Batch) -> Tensor:
        """The batch's sum, which is what the authors' learning rate refers to."""
        items = torch.stack([batch.items, batch.negatives[:, 0]]) + self.n_users
        rows = take(self._tangents(), torch.cat([batch.users[None], items]))
        time, scale = exp_factors(length(rows))
        users, items = rows.split([1, 2])
        cosh = time[0] * time[1:] - scale[0] * scale[1:] * geometry.row_dot(users, items)
        positive, negative = -geometry.distance(cosh).square()
        return losses.margin(positive, negative, self.settings.margin) * batch.size

    def configure_optimizers(self) -> Any:
        s = self.settings
        return RiemannianSGD([self.points], s.lr, s.momentum, s.l2)
