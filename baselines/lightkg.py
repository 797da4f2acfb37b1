"""LightKG (Li et al., KDD 2025, arXiv:2506.10347)."""

from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import TrainedSettings, depth, fraction, non_negative, up_to
from lecf_bench.ops import (
    Edges,
    Reach,
    constant,
    dropout_mask,
    inner,
    losses,
    pair_products,
    take,
    unique_rows,
    xavier,
)

TEMPERATURE = 0.6
AUTHORS_PAIRS = 2048**2
"""Their contrast is a sum over so many pairs. Ours is a mean times this, whatever the batch."""


@dataclass
class LightKGSettings(TrainedSettings):
    lr: float = 5e-3
    batch_size: int = 4096
    l2: float = 1e-5
    """Adam's weight decay."""
    layers: int = depth(2)
    negatives: int = up_to(1024, 10)
    dropout: float = fraction(0.1)
    user_contrast: float = non_negative(1e-8)
    item_contrast: float = non_negative(1e-7)
    partners: int = up_to(4096, 128)
    """Nodes of each kind that an epoch draws to contrast its batches with."""


class LightKG(Recommender):
    """LightGCN over users, items and entities, with one learned scalar for each relation."""

    Settings = LightKGSettings
    settings: LightKGSettings
    layers: Any

    def build(self, data: TrainData) -> None:
        s, self.n_first = self.settings, data.n_users + data.n_items
        reach = Reach.of(data.with_interactions(), self.n_first, data.n_nodes, s.layers)
        cells, cell = unique_rows(reach.triples[:, ::2])
        row, col = cells.T
        scale = row.bincount(minlength=data.n_nodes).clamp(min=1).float().rsqrt()
        self.scale, self.cell_scale = constant(scale), constant(scale[row] * scale[col])
        self.cell, self.relation = constant(cell), constant(reach.triples[:, 1].contiguous())
        self.layers = nn.ModuleList(
            Edges(row[row < rows], col[row < rows], rows, cols) for _, rows, cols in reach.layers()
        )
        near = cells[(cells < self.n_first).all(1)]
        self.near = Edges(near[:, 0], near[:, 1], self.n_first, self.n_first)
        """The graph among users and items alone."""
        self.interactions = constant(data.interactions)

        parts = [xavier(n, s.dim).data for n in (data.n_users, data.n_entities)]
        self.table = nn.Parameter(torch.cat(parts)[: reach.sizes[-1]].clone())
        self.relations = xavier(2 * data.n_relations + 2, 1)

    def _propagate(self) -> Tensor:
        rate, of_triple = self.settings.dropout, take(self.relations[:, 0], self.relation)
        weight = torch.zeros_like(self.cell_scale).index_add(0, self.cell, of_triple)
        weight = weight * self.cell_scale
        x = self.table * dropout_mask(self.table, rate) if self.training and rate else self.table
        total = x[: self.n_first]
        for edges in self.layers:
            x = edges.sum(weight[: len(edges)], x)
            total = total + x[: self.n_first]
        return total / (len(self.layers) + 1)

    def encode(self) -> tuple[Tensor, Tensor]:
        x = self._propagate()
        return x[: self.n_users], x[self.n_users :]

    def phases(self) -> list[Phase]:
        return [Phase("interactions", self.settings.batch_size, self.settings.negatives)]

    def refresh(self) -> None:
        """Draw partners as a batch draws its users, positives and negatives."""
        if self.training:
            size = (self.settings.partners,)
            rows = torch.randint(len(self.interactions), size, device=self.device)
            users, items = take(self.interactions, rows).T
            others = torch.randint(self.n_items, size, device=self.device)
            self.set_partners(users, items + self.n_users, others + self.n_users)

    def set_partners(self, *kinds: Tensor) -> None:
        """Keep each kind with 1 - o, where o is its overlap with every user and item."""
        scale, ones = self.scale[: self.n_first, None], self.scale.new_ones(len(self.near))
        self.partners = []
        for nodes in kinds:
            start = scale.new_zeros(self.n_first, len(nodes))
            start.scatter_(0, nodes[None], take(scale, nodes).T)
            paths = self.near.sum(ones, self.near.sum(ones, start) + start)
            self.partners.append((nodes, 1 - paths * scale))

    def _contrast(self, nodes: Tensor, partners: Tensor, apart: Tensor) -> Tensor:
        """The pairs' mean, with the gradient of the side of `nodes` alone."""
        fixed = F.normalize(take(self.table.detach(), partners)) / TEMPERATURE
        pushes = (inner(F.normalize(take(self.table, nodes)), fixed) * take(apart, nodes)).exp()
        return (pushes * (1 - take(self.scale, nodes).outer(take(self.scale, partners)))).mean()

    def loss(self, batch: Batch) -> Tensor:
        s, items = self.settings, torch.cat([batch.items[None], batch.negatives.T]) + self.n_users
        products, _ = pair_products(self._propagate(), batch.users, items)
        users, positives, negatives = self.partners
        of_users = 2 * self._contrast(batch.users, *users)
        of_items = self._contrast(items[0], *negatives) + self._contrast(items[1], *positives)
        contrast = s.user_contrast * of_users + s.item_contrast * of_items
        return losses.bpr(products[:1], products[1:]) + AUTHORS_PAIRS * contrast

    def configure_optimizers(self) -> Any:
        s = self.settings
        return torch.optim.Adam(self.parameters(), s.lr, weight_decay=s.l2, fused=True)
