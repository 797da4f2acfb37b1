"""The one evaluator: it measures top-K lists against a held-out split."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.evaluation.groups import HEAD_SHARE
from lecf_bench.evaluation.metrics import parse
from lecf_bench.evaluation.ranking import Ranker
from lecf_bench.evaluation.ranks import Ranks
from lecf_bench.evaluation.settings import EvalSettings
from lecf_bench.ops import find
from lecf_bench.support.errors import require
from lecf_bench.support.memory import require_room


@dataclass(frozen=True, eq=False)
class Evaluation:
    metrics: dict[str, float]
    """Means over the users with a held-out item and a training item."""
    metrics_all_users: dict[str, float]
    """Means that include users without a training item."""
    ranks: Ranks


class HeldOut:
    """A split to evaluate on: sorted `target` rows are to be found, and `seen` rows are masked."""

    def __init__(
        self, data: TrainData, target: Tensor, seen: Tensor, settings: EvalSettings, depth: int = 0
    ) -> None:
        self.settings, self.seen, self.n_items = settings, seen, data.n_items
        self.depth = max(depth, *settings.ks)
        self.users, self.held_out = target[:, 0].unique_consecutive(return_counts=True)
        self.history = data.user_degree()[self.users]
        require(
            bool(self.history.any()),
            "No user has both a training item and a held-out item, so nothing can be evaluated. "
            "Give more interactions, or another split.",
        )
        self.keys = target[:, 0] * data.n_items + target[:, 1]
        places = len(self.users) * min(self.depth, data.n_items)
        require_room(40 * places, f"Ranking to place {self.depth:,}", "Lower eval.ks.")
        self.ranker = Ranker(data, self.users, seen, settings.memory_mb)
        self.is_head = (self.ranker.place < HEAD_SHARE * data.n_items)[target[:, 1]]

    def measure(self, lists: Tensor) -> Evaluation:
        """Measure any `lists` [users, places] of items, best first; -1 is an empty place."""
        is_target, target = find(self.keys, self.users[:, None] * self.n_items + lists)
        user, place = (is_target & (lists >= 0)).nonzero().T
        rank = torch.zeros_like(self.keys).index_copy_(0, target[user, place], place + 1)
        arrays = self.history, self.held_out, rank, self.is_head.long()
        ranks = Ranks(self.depth, *(x.numpy() for x in arrays))

        warm, headline, everyone = ranks.history > 0, {}, {}
        for key in self.settings.keys:
            metric, k = parse(key)
            if metric.of_ranks:
                values = metric.of_ranks(ranks, k)
                headline[key], everyone[key] = float(values[warm].mean()), float(values.mean())
            elif metric.of_lists:
                top = lists[:, :k].numpy()
                headline[key] = metric.of_lists(top[warm], self.n_items)
                everyone[key] = metric.of_lists(top, self.n_items)
        return Evaluation(headline, everyone, ranks)
