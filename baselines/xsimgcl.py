"""XSimGCL (Yu et al., TKDE 2023, arXiv:2209.02544)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.histories import HistoryScorer
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, above_zero, depth, non_negative
from lecf_bench.modeling.views import UserItemGraph, perturbed
from lecf_bench.ops import distinct, info_nce, inner, losses, take, xavier
from lecf_bench.support.errors import require


@dataclass
class XSimGCLSettings(TrainedSettings):
    lr: float = 5e-3
    l2: float = 1e-4
    layers: int = depth(2)
    contrast_layer: int = depth(1)
    """The layer that the output is contrasted with."""
    contrast: float = non_negative(0.2)
    temperature: float = above_zero(0.15)
    noise: float = non_negative(0.2)

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.contrast_layer <= self.layers, "model.contrast_layer exceeds model.layers.")


class XSimGCL(Recommender):
    """The mean of LightGCN's layers 1..L, with noise in training and InfoNCE against one layer."""

    Settings = XSimGCLSettings
    settings: XSimGCLSettings

    def build(self, data: TrainData) -> None:
        parts = [xavier(n, self.settings.dim).data for n in (data.n_users, data.n_items)]
        self.table = nn.Parameter(torch.cat(parts))
        """Users, then items."""
        self.graph = UserItemGraph(data)

    def _propagate(self) -> tuple[Tensor, Tensor]:
        """The output, and the contrasted layer."""
        s, layers = self.settings, []
        x: Tensor = self.table
        for _ in range(s.layers):
            x = self.graph.hop(x)
            x = perturbed(x, s.noise) if self.training and s.noise else x
            layers.append(x)
        return sum(layers[1:], layers[0]) / s.layers, layers[s.contrast_layer - 1]

    def encode(self) -> tuple[Tensor, Tensor]:
        output, _ = self._propagate()
        return output[: self.n_users], output[self.n_users :]

    def history_scorer(self) -> HistoryScorer:
        _, items = self.encode()
        earlier = self.graph.layer_mean(self.table, self.settings.layers - 1)[self.n_users :]
        return lambda histories: inner(self.graph.fold_in(histories, earlier), items)

    def loss(self, batch: Batch) -> Tensor:
        s, (output, layer) = self.settings, self._propagate()
        rows = take(output, torch.cat([batch.users[None], batch.pairs + self.n_users]))
        users, items = rows.split([1, 2])
        loss = losses.bpr(*(users * items).sum(2))
        loss = loss + s.l2 * (users.norm() + items[0].norm()) / len(batch.users)
        sides = (batch.users, self.n_users, 0), (batch.items, self.n_items, self.n_users)
        for ids, size, first in sides:
            ids, weight = distinct(ids, size)
            views = take(output, ids + first), take(layer, ids + first)
            loss = loss + s.contrast * info_nce(*views, s.temperature, weight=weight)
        return loss
