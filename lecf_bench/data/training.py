"""The part of a data set that a model may see."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lecf_bench.data.dataset import Dataset
from lecf_bench.ops import unique_rows


@dataclass(frozen=True, eq=False)
class TrainData:
    """Training interactions and the knowledge graph. Item `i` is entity `i`."""

    n_users: int
    n_items: int
    n_entities: int
    n_relations: int
    interactions: Tensor
    """Sorted, distinct (user, item) rows."""
    triples: Tensor
    """Sorted, distinct (head, relation, tail) rows."""

    @classmethod
    def of(cls, data: Dataset) -> "TrainData":
        sizes = data.n_users, data.n_items, data.n_entities, data.n_relations
        return cls(*sizes, torch.tensor(data.train), torch.tensor(data.triples))

    def user_degree(self) -> Tensor:
        return torch.bincount(self.interactions[:, 0], minlength=self.n_users)

    def item_degree(self) -> Tensor:
        return torch.bincount(self.interactions[:, 1], minlength=self.n_items)

    def both_ways(self, *, inverse_relations: bool) -> Tensor:
        """Sorted, distinct triples with their reverses.

        A reverse has relation `r + n_relations` under `inverse_relations`, and `r` otherwise.
        """
        reverse = self.triples.flip(1)
        reverse[:, 1] += self.n_relations * inverse_relations
        return unique_rows(torch.cat([self.triples, reverse]))[0]

    def bipartite(self) -> tuple[Tensor, Tensor, Tensor]:
        """The user-item graph over users followed by items, with each edge in both directions.

        Returns the sorted rows, the columns, and each edge's row in `interactions`.
        """
        users, items = self.interactions[:, 0], self.interactions[:, 1] + self.n_users
        by_item = items.argsort(stable=True)
        return (
            torch.cat([users, items[by_item]]),
            torch.cat([items, users[by_item]]),
            torch.cat([torch.arange(len(users)), by_item]),
        )
