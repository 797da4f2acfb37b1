"""HGCF (Sun et al., WWW 2021)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import torch
from torch import Tensor

from lecf_bench.baselines.hyperbolic import exp_factors, length
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import (
    TrainedSettings,
    above_zero,
    checked,
    depth,
    fraction,
    non_negative,
)
from lecf_bench.ops import Edges, geometry, losses, take, unique_rows
from lecf_bench.ops.optim import RiemannianSGD


@dataclass
class HGCFSettings(TrainedSettings):
    lr: float = 3e-3
    batch_size: int = 8192
    dim: int = checked(50, lambda x: x > 1, "above 1, since it counts time")
    """Includes the time coordinate."""
    l2: float = 1e-2
    """The optimiser's weight decay."""
    layers: int = depth(3)
    """Propagations."""
    margin: float = non_negative(0.5)
    momentum: float = fraction(0.95)
    scale: float = above_zero(0.1)
    """Tangent coordinates start uniform in plus or minus this."""


class HGCF(Recommender):
    """Z = exp0(sum of P^l log0 X over l = 1..L), with a margin loss on squared distances."""

    Settings: ClassVar[type[HGCFSettings]] = HGCFSettings
    settings: HGCFSettings
    full_precision = True

    def build(self, data: TrainData) -> None:
        s, n = self.settings, data.n_users + data.n_items
        self.points = geometry.points(n, s.dim - 1, s.scale)
        """Users, then items."""
        self.ambient_dim = s.dim
        loops = torch.arange(n)[:, None].expand(-1, 2)
        row, col = unique_rows(torch.cat([torch.stack(data.bipartite()[:2], 1), loops]))[0].T
        self.edges = Edges(row, col, n, n)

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

    def final_points(self, tangents: Tensor) -> Tensor:
        time, scale = exp_factors(length(tangents)[:, None])
        return torch.cat([time, scale * tangents], 1)

    def encode(self) -> tuple[Tensor, Tensor]:
        points = self.final_points(self._tangents())
        return geometry.flip(points[: self.n_users]), points[self.n_users :]

    def negative(self, batch: Batch, tangents: Tensor) -> Tensor:
        return batch.negatives[:, 0]

    def margin(self, user_time: Tensor, item_time: Tensor, cosh: Tensor) -> Tensor | float:
        """For each positive pair, from its time coordinates and the cosh of its distance."""
        return self.settings.margin

    def loss(self, batch: Batch) -> Tensor:
        """The batch's sum, which is what the authors' learning rate refers to."""
        tangents = self._tangents()
        items = torch.stack([batch.items, self.negative(batch, tangents)]) + self.n_users
        rows = take(tangents, torch.cat([batch.users[None], items]))
        time, scale = exp_factors(length(rows))
        users, items = rows.split([1, 2])
        cosh = time[0] * time[1:] - scale[0] * scale[1:] * geometry.row_dot(users, items)
        positive, negative = -geometry.distance(cosh).square()
        margin = self.margin(time[0], time[1], cosh[0])
        return losses.margin(positive, negative, margin) * batch.size

    def configure_optimizers(self) -> Any:
        s = self.settings
        return RiemannianSGD([self.points], s.lr, s.momentum, s.l2)
