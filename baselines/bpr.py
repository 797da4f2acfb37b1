"""BPR matrix factorisation (Rendle et al., UAI 2009)."""

from dataclasses import dataclass
from typing import ClassVar

import torch
import torch.nn.functional as F
from torch import Tensor

from lecf_bench.data.batches import Batch
from lecf_bench.data.training import TrainData
from lecf_bench.dense import take, xavier
from lecf_bench.errors import require
from lecf_bench.losses import half_squares
from lecf_bench.recipe import RankingRecommender
from lecf_bench.settings import RankingSettings


@dataclass
class EmbeddingSettings(RankingSettings):
    cosine: bool = False
    """Score by cosine instead of by inner product, as is usual with the softmax loss."""


@dataclass
class BPRSettings(EmbeddingSettings):
    def __post_init__(self) -> None:
        super().__post_init__()
        require(not self.hide_edges, "bpr has no graph, so model.hide_edges does not apply.")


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
        nodes, vectors = self.batch_nodes(batch), self.vectors(batch)
        rows = take(vectors, nodes)
        loss = self.ranking_loss(batch, self._scaled(rows))
        if self.settings.l2:
            own = rows if vectors is self.table else take(self.table, nodes)
            loss = loss + self.settings.l2 * half_squares(own) / len(batch.users)
        return loss
