"""The one evaluator: metrics of a full ranking against a held-out split."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.errors import require
from lecf_bench.ranking import Ranker, Scorer
from lecf_bench.settings import SELECTION_K, EvalSettings

HEAD_SHARE = 0.2
"""The head is this share of the catalogue, by training popularity; the rest is the tail."""


def user_metrics(hits: Tensor, held_out: Tensor, k: int) -> dict[str, Tensor]:
    """Per-user metrics at `k`, from ranked `hits` [users, places] and held-out counts [users]."""
    hits = hits[:, :k].double()
    place = torch.arange(1, hits.shape[1] + 1, dtype=torch.float64)
    discount = 1 / (place + 1).log2()
    ideal = discount.cumsum(0)[held_out.clamp(max=len(place)) - 1]
    found = hits.sum(1)
    return {
        "recall": found / held_out,
        "ndcg": (hits * discount).sum(1) / ideal,
        "precision": found / k,
        "hit": found.clamp(max=1),
        "mrr": (hits / place).amax(1),
    }


@dataclass(frozen=True, eq=False)
class Evaluation:
    metrics: dict[str, float]
    """Means over the users with a held-out item and a training item."""
    metrics_all_users: dict[str, float]
    """Means that include users without a training item."""
    n_users: int
    """How many users `metrics` covers."""
    users: Tensor
    """Every user with a held-out item."""
    per_user: dict[str, Tensor]


class HeldOut:
    """A split to evaluate on: `target` rows are to be found and `seen` rows are masked."""

    def __init__(
        self, data: TrainData, target: Tensor, seen: Tensor, settings: EvalSettings
    ) -> None:
        self.settings, self.seen, self.n_items = settings, seen, data.n_items
        self.users, place, self.held_out = target[:, 0].unique(
            return_inverse=True, return_counts=True
        )
        self.history = data.user_degree()[self.users]
        require(
            bool(self.history.any()),
            "No user has both a training item and a held-out item, so nothing can be evaluated. "
            "Give more interactions, or another split.",
        )
        self.keys = (target[:, 0] * data.n_items + target[:, 1]).sort().values
        self.ranker = Ranker(self.users, seen, data.n_items, settings.memory_mb)
        by_popularity = data.item_degree().argsort(descending=True, stable=True)
        self.is_head = by_popularity.argsort() < HEAD_SHARE * data.n_items
        self.head_held_out = place[self.is_head[target[:, 1]]].bincount(minlength=len(self.users))

    def evaluate(
        self, scorer: Scorer, device: torch.device, rank: int = 0, world_size: int = 1
    ) -> Evaluation:
        items, _ = self.ranker(scorer, max(self.settings.ks), device, rank, world_size)
        keys = self.users[:, None] * self.n_items + items
        nearest = torch.searchsorted(self.keys, keys).clamp_(max=len(self.keys) - 1)
        hits = (self.keys[nearest] == keys) & (items >= 0)

        warm = self.history > 0
        per_user = {"train_items": self.history, "held_out_items": self.held_out}
        headline, everyone = {}, {}
        for k in self.settings.ks:
            values = user_metrics(hits, self.held_out, k)
            for name in self.settings.metrics:
                key = f"{name}@{k}"
                if name == "coverage":
                    headline[key] = self._coverage(items[warm, :k])
                    everyone[key] = self._coverage(items[:, :k])
                else:
                    per_user[key] = values[name]
                    headline[key] = float(values[name][warm].mean())
                    everyone[key] = float(values[name].mean())

        head = self.is_head[items]
        for part, found, count in (
            ("head", hits & head, self.head_held_out),
            ("tail", hits & ~head, self.held_out - self.head_held_out),
        ):
            recall = user_metrics(found, count, SELECTION_K)["recall"]  # NaN without such an item
            per_user[f"{part}_recall@{SELECTION_K}"] = recall
        return Evaluation(headline, everyone, int(warm.sum()), self.users, per_user)

    def _coverage(self, items: Tensor) -> float:
        return len(items[items >= 0].unique()) / self.n_items
