"""KGNN-LS (Wang et al., KDD 2019, arXiv:1905.04413)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lecf_bench.baselines.kgcn import KGCN, KGCNSettings, Trees
from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.settings import non_negative
from lecf_bench.ops import constant, find, losses


@dataclass
class KGNNLSSettings(KGCNSettings):
    smoothing: float = non_negative(0.5)
    """The weight of the label-smoothness loss."""


class KGNNLS(KGCN):
    """KGCN, whose attention must also recover an item's label from its neighbours' labels."""

    Settings = KGNNLSSettings
    settings: KGNNLSSettings

    def build(self, data: TrainData) -> None:
        super().build(data)
        users, items = data.interactions.unbind(1)
        self.positives = constant(users * data.n_items + items)
        """user * n_items + item for each training interaction, sorted."""

    def propagated_labels(self, users: Tensor, trees: Trees) -> Tensor:
        """Each root's label after propagation, for the user of each tree.

        The user's training items hold the label 1, except for the root, wherever it recurs. All
        other entities start at 0.5 and take the weighted sum of their children in each round.
        """
        n, inner, k = trees.children.shape
        below = trees.children.flatten(1)
        candidate = (below < self.n_items) & (below != trees.nodes[:, :1])
        keys = torch.where(candidate, users[:, None] * self.n_items + below, -1)
        fixed, _ = find(self.positives, keys)
        labels = (1 + fixed.to(trees.weights.dtype)) / 2
        while True:
            summed = (trees.weights[:, :inner] * labels.view(n, inner, k)).sum(2)
            if inner == 1:
                return summed[:, 0]
            labels = summed[:, 1:].masked_fill(fixed[:, : inner - 1], 1)
            inner = (inner - 1) // k

    def penalty(self, batch: Batch, trees: Trees) -> Tensor:
        labels = self.propagated_labels(batch.users[:, None].expand(-1, 2).flatten(), trees)
        return self.settings.smoothing * losses.bce(*labels.view(-1, 2).unbind(1))
