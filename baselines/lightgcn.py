"""LightGCN (He et al., SIGIR 2020, arXiv:2002.02126)."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from lecf_bench.baselines.bpr import BPR, EmbeddingSettings
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.settings import depth
from lecf_bench.ops import Edges, constant, take


@dataclass
class LightGCNSettings(EmbeddingSettings):
    lr: float = 5e-3
    batch_size: int = 4096
    layers: int = depth(3)
    l2: float = 1e-4


class LightGCN(BPR):
    """BPR on the mean of A^l E over l = 0..L, with A the symmetrically normalised graph."""

    Settings = LightGCNSettings
    settings: LightGCNSettings

    def build(self, data: TrainData) -> None:
        nodes = data.n_users + data.n_items
        self.table = torch.nn.Parameter(0.1 * torch.randn(nodes, self.settings.dim))
        row, col, interaction = data.bipartite()
        self.edges = Edges(row, col, nodes, nodes)
        self.interaction = constant(interaction)
        self.weight = constant(self._normalised(torch.ones(len(row))))

    def _normalised(self, present: Tensor) -> Tensor:
        index = torch.stack([self.edges.row, self.edges.col])
        return gcn_norm(index, present, self.edges.n_rows, add_self_loops=False)[1]

    def vectors(self, batch: Batch | None = None) -> Tensor:
        weight = self.weight
        visible = self.visible(batch, len(weight) // 2) if batch else None
        if visible is not None:
            weight = self._normalised(take(visible, self.interaction).to(weight.dtype))
        return _Propagate.apply(self.table, self.edges, weight, self.settings.layers)


class _Propagate(torch.autograd.Function):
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
        return _Propagate.apply(grad, *ctx.graph), None, None, None
