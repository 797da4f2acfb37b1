"""The training recipe that LECF, LightGCN and BPR share: a choice of loss, and edge hiding."""

from typing import Any

import torch
from torch import Tensor

from lecf_bench import losses
from lecf_bench.data.batches import Batch, Phase
from lecf_bench.data.training import TrainData
from lecf_bench.dense import inner, take
from lecf_bench.recommender import Recommender
from lecf_bench.settings import RankingSettings

_NEVER = -1e4  # finite, so that a user with no negative among the candidates has a gradient


class RankingRecommender(Recommender):
    """A model of user and item vectors that trains with any loss of `RankingSettings`."""

    Settings = RankingSettings
    settings: RankingSettings
    row_weight: Tensor

    def __init__(self, data: TrainData, *args: Any, **kwargs: Any) -> None:
        super().__init__(data, *args, **kwargs)
        weight = data.user_degree()[data.interactions[:, 0]].float() ** -self.settings.user_balance
        self.constant("row_weight", weight / weight.mean())

    def phases(self) -> list[Phase]:
        s = self.settings
        if s.loss == "softmax":
            return [Phase("interactions", s.batch_size, 0, s.negatives, s.negative_power)]
        return super().phases()

    def logits(self, products: Tensor) -> Tensor:
        """What the loss sees of the inner products: any increasing function of them."""
        return products

    def visible(self, batch: Batch, n_interactions: int) -> Tensor | None:
        """Which training interactions the graph keeps in this step, or None for all of them."""
        if not self.settings.hide_edges:
            return None
        keep = torch.ones(n_interactions, dtype=torch.bool, device=batch.rows.device)
        return keep.index_fill_(0, batch.rows, False)

    def batch_nodes(self, batch: Batch) -> Tensor:
        """The batch's users, positives and negatives, as rows of a table of users, then items."""
        others = batch.shared if batch.phase.shared else batch.negatives[:, 0]
        return torch.cat([batch.users, torch.cat([batch.items, others]) + self.n_users])

    def ranking_loss(self, batch: Batch, table: Tensor) -> Tensor:
        """The chosen loss, from a `table` of the vectors of all users, then all items."""
        return self.loss_of_rows(batch, take(table, self.batch_nodes(batch)))

    def loss_of_rows(self, batch: Batch, rows: Tensor) -> Tensor:
        """The chosen loss, from the vectors of `batch_nodes`."""
        s, n = self.settings, len(batch.users)
        users, items, others = rows.split([n, n, len(rows) - 2 * n])
        positive = self.logits((users * items).sum(1))
        weight = take(self.row_weight, batch.rows) if s.user_balance else None
        if s.loss == "softmax":
            # Dividing by its chance makes each candidate stand for the items that were not drawn.
            candidates = self.logits(inner(users, others))
            candidates = torch.add(-batch.shared_chance.log(), candidates, alpha=1 / s.temperature)
            candidates = candidates.masked_fill_(batch.shared_is_positive, _NEVER)
            return losses.sampled_softmax(positive / s.temperature, candidates, s.focus, weight)
        negative = self.logits((users * others).sum(1))
        if s.loss == "margin":
            return losses.margin(positive, negative, s.margin, weight)
        return losses.bpr(positive, negative, weight)
