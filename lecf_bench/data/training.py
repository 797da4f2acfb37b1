"""The part of a data set that a model may see."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from lecf_bench.data.dataset import Dataset
from lecf_bench.ops import unique_rows

if TYPE_CHECKING:
    from torch_geometric.data import Data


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

    @property
    def n_nodes(self) -> int:
        return self.n_users + self.n_entities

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

    def with_interactions(self) -> Tensor:
        """Triples over users followed by entities, in which interactions are one more relation.

        Each has its inverse, of relation `r + n_relations + 1`.
        """
        users, items = self.interactions.unbind(1)
        interactions = torch.stack([users, torch.full_like(users, self.n_relations), items], 1)
        knowledge = self.triples + torch.tensor([self.n_users, 0, 0])
        triples = torch.cat([interactions, knowledge]) + torch.tensor([0, 0, self.n_users])
        return torch.cat([triples, triples.flip(1) + torch.tensor([0, self.n_relations + 1, 0])])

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

    def pyg(self, *, knowledge: bool = True) -> "Data":
        """A PyTorch Geometric graph of users, then entities, with each edge in both directions.

        `edge_type` numbers relations as `with_interactions` does. Without `knowledge`, it is the
        graph of users and items alone.
        """
        from torch_geometric.data import Data

        bare = replace(self, n_entities=self.n_items, n_relations=0, triples=self.triples[:0])
        data = self if knowledge else bare
        head, relation, tail = data.with_interactions().T.contiguous()
        return Data(
            edge_index=torch.stack([head, tail]), edge_type=relation, num_nodes=data.n_nodes
        )
