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
from lecf_bench.evaluation.variety import Catalogue
from lecf_bench.ops import find
from lecf_bench.support.errors import require
from lecf_bench.support.memory import require_room


@dataclass(frozen=True, eq=False)
class Evaluation:
    metrics: dict[str, float]
    """Means over the users with a held-out item and a history."""
    metrics_all_users: dict[str, float]
    """Means that include users without a history."""
    ranks: Ranks


class HeldOut:
    """A split to evaluate on: sorted `target` rows are to be found, and `seen` rows are masked.

    `data`, the training split, says which users count and which items are popular. That holds even
    for a model that was `trained` on more, so that its figures cover the same users as any other's.
    `revealed` holds the histories of users who are new to the model.
    """

    def __init__(
        self,
        data: TrainData,
        target: Tensor,
        seen: Tensor,
        settings: EvalSettings,
        depth: int = 0,
        *,
        trained: TrainData | None = None,
        revealed: Tensor | None = None,
    ) -> None:
        self.settings, self.n_items, trained = settings, data.n_items, trained or data
        self.seen, self.revealed = seen, target[:0] if revealed is None else revealed
        self.depth = max(depth, *settings.ks)
        self.users, self.held_out = target[:, 0].unique_consecutive(return_counts=True)
        shown = self.revealed[:, 0].bincount(minlength=data.n_users)
        self.history = (data.user_degree() + shown)[self.users]
        require(
            bool(self.history.any()),
            "No user has both a training item and a held-out item, so nothing can be evaluated. "
            "Give more interactions, or another split.",
        )
        self.keys = target[:, 0] * data.n_items + target[:, 1]
        places = len(self.users) * min(self.depth, data.n_items)
        require_room(40 * places, f"Ranking to place {self.depth:,}", "Lower eval.ks.")
        lengths = trained.user_degree() + shown
        self.ranker = Ranker(trained.item_degree(), lengths, self.users, seen, settings.memory_mb)
        popularity, active = data.item_degree(), int(data.user_degree().count_nonzero())
        place = popularity.argsort(descending=True, stable=True).argsort()
        is_head = place < HEAD_SHARE * data.n_items
        self.is_head = is_head[target[:, 1]]
        self.catalogue = Catalogue(
            popularity.numpy(), active, is_head.numpy(), data.triples.numpy()
        )

    def measure(self, lists: Tensor) -> Evaluation:
        """Measure any `lists` [users, places] of items, best first; -1 is an empty place."""
        is_target, target = find(self.keys, self.users[:, None] * self.n_items + lists)
        user, place = (is_target & (lists >= 0)).nonzero().T
        rank = torch.zeros_like(self.keys).index_copy_(0, target[user, place], place + 1)
        steps = self.users.diff(prepend=self.users.new_zeros(1))
        arrays = self.history, self.held_out, rank, self.is_head.long(), steps
        ranks = Ranks(self.depth, *(x.numpy() for x in arrays))
        warm, headline, everyone = ranks.history > 0, {}, {}
        for key in self.settings.keys:
            metric, k = parse(key)
            if metric.of_ranks:
                values = metric.of_ranks(ranks, k)
                headline[key], everyone[key] = float(values[warm].mean()), float(values.mean())
            elif metric.of_lists:
                top = lists[:, :k].numpy()
                headline[key] = metric.of_lists(top[warm], self.catalogue)
                everyone[key] = metric.of_lists(top, self.catalogue)
        return Evaluation(headline, everyone, ranks)
