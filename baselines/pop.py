"""Popularity: the same ranking for everyone."""

import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.recommender import FixedRecommender


class Pop(FixedRecommender):
    """s(u, i) is the number of training interactions of item i."""

    count: Tensor

    def build(self, data: TrainData) -> None:
        self.constant("count", data.item_degree().float()[:, None])

    def encode(self) -> tuple[Tensor, Tensor]:
        return torch.ones(self.n_users, 1).to(self.count), self.count
