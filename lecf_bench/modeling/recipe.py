"""The training recipe that LECF, LightGCN and BPR share: losses, edge hiding and walks."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import RankingSettings
from lecf_bench.modeling.walks import Walks
from lecf_bench.ops import constant, inner, losses, pair_products, take

_NEVER = -1e4  # finite, so that a user with no negative among the candidates has a gradient


class RankingRecommender(Recommender):
    """A model of user and item vectors that trains with any recipe of `RankingSettings`."""

    Settings = RankingSettings
    settings: RankingSettings

    def __init__(self, data: TrainData, *args: Any, **kwargs: Any) -> None:
        super().__init__(data, *args, **kwargs)
        weight = data.user_degree()[data.interactions[:, 0]].float() ** -self.settings.user_balance
        self.row_weight = constant(weight / weight.mean())
        self.walks = Walks(data, self.settings) if self.settings.walk_share else None

    def phases(self) -> list[Phase]:
        s = self.settings
        if s.loss == "softmax":
            return [Phase("interactions", s.batch_size, 0, s.negatives, s.negative_power)]
        return super().phases()

    def on_train_epoch_start(self) -> None:
        super().on_train_epoch_start()
        for optimizer in self.trainer.optimizers:
            for group in optimizer.param_groups:
                start = group.setdefault("initial_lr", group["lr"])
                group["lr"] = start * self.settings.lr_decay**self.current_epoch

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
        """The batch's users, then the items that it needs, as rows of a table of all of both."""
        if self.walks is not None:
            items = torch.arange(self.n_items, device=batch.rows.device)
        else:
            others = batch.shared if batch.phase.shared else batch.negatives[:, 0]
            items = torch.cat([batch.items, others])
        return torch.cat([batch.users, items + self.n_users])

    def ranking_loss(self, batch: Batch, rows: Tensor) -> Tensor:
        """The chosen loss, from the vectors of `batch_nodes`."""
        s, n = self.settings, len(batch.users)
        if self.walks is not None:
            return losses.mean(self._walk_loss(batch, self.walks, rows), self._weight(batch))
        if s.loss == "softmax":  # BPR against all the candidates at once
            users, items, shared = rows.split([n, n, len(batch.shared)])
            _, log_total = self._candidates(batch, users, shared)
            positive = self.logits((users * items).sum(1)) / s.temperature
            return losses.bpr(positive, log_total, self._weight(batch))
        users, items = rows.split([n, 2 * n])
        return self.pairwise_loss(batch, (users * items.view(2, n, -1)).sum(2))

    def pairwise_loss(self, batch: Batch, products: Tensor) -> Tensor:
        """From the `products` [2, batch] of each user with their `batch.pairs`."""
        positive, negative = self.logits(products)
        if self.settings.loss == "margin":
            return losses.margin(positive, negative, self.settings.margin, self._weight(batch))
        return losses.bpr(positive, negative, self._weight(batch))

    def _weight(self, batch: Batch) -> Tensor | None:
        return take(self.row_weight, batch.rows) if self.settings.user_balance else None

    def _candidates(self, batch: Batch, users: Tensor, shared: Tensor) -> tuple[Tensor, Tensor]:
        """The shared candidates' logits, and the log of each user's softmax sum over negatives."""
        logits = self.logits(inner(users, shared)) / self.settings.temperature
        # Dividing by its chance makes each candidate stand for the items that were not drawn.
        weighted = logits - batch.shared_chance.log()
        return logits, weighted.masked_fill_(batch.shared_is_positive, _NEVER).logsumexp(1)

    def _walk_loss(self, batch: Batch, walks: Walks, rows: Tensor) -> Tensor:
        """Each row's cross-entropy against a mixture of its own item and the walks' targets."""
        s, n = self.settings, len(batch.users)
        ends, weight, prior = walks(batch)
        ends = torch.cat([ends, batch.items[:, None]], 1)
        weight = F.pad(s.walk_share * weight, (0, 1), value=1 - s.walk_share)
        own = torch.arange(n, device=ends.device)
        products, _ = pair_products(rows, own, ends.T + n)
        positive = self.logits(products.T) / s.temperature
        users, shared = take(rows, torch.cat([own, batch.shared + n])).split([n, len(batch.shared)])
        logits, log_total = self._candidates(batch, users, shared)
        on_ends = (weight * F.softplus(log_total[:, None] - positive)).sum(1)
        return on_ends + s.walk_share * (log_total * prior.sum(1) - (prior * logits).sum(1))
