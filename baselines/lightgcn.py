"""LightGCN (He et al., SIGIR 2020, arXiv:2002.02126)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lecf_bench.baselines.bpr import BPR, EmbeddingSettings
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.settings import depth
from lecf_bench.modeling.views import UserItemGraph
from lecf_bench.ops import inner, take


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
        self.graph = UserItemGraph(data)

    def vectors(self, batch: Batch | None = None) -> Tensor:
        visible = self.visible(batch, self.graph.n_interactions) if batch else None
        view = None if visible is None else self.graph.view(visible.to(self.table.dtype))
        return self.graph.layer_mean(self.table, self.settings.layers, view)

    def history_scorer(self) -> HistoryScorer:
        """A new user has no layer 0. Their other layers follow from the items' earlier ones."""
        layers, (_, items) = self.settings.layers, self.encode()
        earlier = self.graph.layer_mean(self.table, layers - 1)[self.n_users :] * layers

        def scores(histories: Histories) -> Tensor:
            users = self.graph.fold_in(histories, earlier)
            if histories.users is not None:
                users += take(self.table, histories.users)
            return inner(self._scaled(users / (layers + 1)), items)

        return scores
