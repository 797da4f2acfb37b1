"""BPR matrix factorisation (Rendle et al., UAI 2009)."""

from dataclasses import dataclass
from typing import ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.recipe import RankingRecommender
from lecf_bench.modeling.settings import RankingSettings, checked
from lecf_bench.ops import pair_products, take, xavier
from lecf_bench.ops.losses import half_squares


@dataclass
class EmbeddingSettings(RankingSettings):
    cosine: bool = False
    """Score by cosine instead of by inner product, as is usual with the softmax loss."""


@dataclass
class BPRSettings(EmbeddingSettings):
    lr: float = 5e-3
    l2: float = 1e-2
    hide_edges: bool = checked(False, lambda x: not x, "false, since bpr has no graph")


class BPR(RankingRecommender):
    """s(u, i) = u . i, with an L2 penalty on the batch's rows."""

    Settings: ClassVar[type[EmbeddingSettings]] = BPRSettings
    settings: EmbeddingSettings

    def build(self, data: TrainData) -> None:
        parts = [xavier(n, self.settings.dim).data for n in (data.n_users, data.n_items)]
        self.table = torch.nn.Parameter(torch.cat(parts))
        """Users, then items."""

    def vectors(self, batch: Batch | None = None) -> Tensor:
        """The vectors of all users, then all items, in a training step or outside one."""
        return self.table

    def _scaled(self, rows: Tensor) -> Tensor:
        return F.normalize(rows) if self.settings.cosine else rows

    def encode(self) -> tuple[Tensor, Tensor]:
        vectors = self._scaled(self.vectors())
        return vectors[: self.n_users], vectors[self.n_users :]

    def loss(self, batch: Batch) -> Tensor:
        s, vectors, squares = self.settings, self.vectors(batch), None
        if s.loss == "softmax" or s.cosine:
            loss = self.ranking_loss(batch, self._scaled(take(vectors, self.batch_nodes(batch))))
        else:
            products, squares = pair_products(vectors, batch.users, batch.pairs + self.n_users)
            loss = self.pairwise_loss(batch, products)
        if not s.l2:
            return loss
        if squares is None or vectors is not self.table:
            squares = half_squares(take(self.table, self.batch_nodes(batch)))
        return loss + s.l2 * squares / len(batch.users)
