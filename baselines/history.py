"""The base of the fixed models that score a user from their training items alone."""

import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.dense import take
from lecf_bench.recommender import FixedRecommender
from lecf_bench.sparse import Edges

_PAIRS_AT_ONCE = 256


class HistoryRecommender(FixedRecommender):
    """A subclass supplies `scorer`, which reads `history`."""

    def build(self, data: TrainData) -> None:
        users, items = data.interactions.unbind(1)
        self.interactions = Edges(users, items, data.n_users, data.n_items)

    def history(self, users: Tensor) -> tuple[Tensor, Tensor]:
        """The training items of `users`, as sorted places in `users` and items."""
        start = take(self.interactions.row_start, users)
        count = take(self.interactions.row_start, users + 1) - start
        place = torch.repeat_interleave(count)
        shift = take(start - count.cumsum(0) + count, place)
        rows = torch.arange(len(place), device=users.device) + shift
        return place, take(self.interactions.col, rows)

    def score_pairs(self, users: Tensor, items: Tensor) -> Tensor:
        scorer = self.scorer()
        blocks = zip(users.split(_PAIRS_AT_ONCE), items.split(_PAIRS_AT_ONCE), strict=True)
        return torch.cat([scorer(u).gather(1, i[:, None])[:, 0] for u, i in blocks])
