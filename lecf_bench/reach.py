"""The part of a graph that a model of a given depth can reach."""

from dataclasses import dataclass

import torch
from torch import Tensor

from lecf_bench.data.training import unique_rows


@dataclass(frozen=True)
class Reach:
    """A graph renumbered by distance from its first nodes, which keep their numbers.

    The nodes within k hops then come first, and so do their triples. A layer with k more to come
    computes those rows alone.
    """

    triples: Tensor
    """All triples, renumbered and sorted."""
    sizes: list[int]
    """How many nodes lie within 0, 1, ... hops."""
    nodes: Tensor
    """Each node's former number."""

    @classmethod
    def of(cls, triples: Tensor, n_first: int, n_nodes: int, hops: int) -> "Reach":
        head, relation, tail = triples.unbind(1)
        distance = torch.full((n_nodes,), hops + 1)
        distance[:n_first] = 0
        for hop in range(hops):
            found = tail[distance[head] == hop]
            distance[found] = distance[found].clamp(max=hop + 1)
        nodes = distance.argsort(stable=True)
        number = nodes.argsort()
        renumbered = unique_rows(torch.stack([number[head], relation, number[tail]], 1))[0]
        return cls(renumbered, [int((distance <= hop).sum()) for hop in range(hops + 1)], nodes)

    def layers(self) -> list[tuple[Tensor, int, int]]:
        """Each layer's triples, its number of rows and its number of columns; widest first."""
        shapes = reversed(list(zip(self.sizes, self.sizes[1:], strict=False)))
        return [(self.triples[self.triples[:, 0] < rows], rows, cols) for rows, cols in shapes]


def by_relation(triples: Tensor, n_relations: int) -> tuple[Tensor, Tensor, list[int]]:
    """The distinct (head, relation) pairs of `triples`, sorted by relation.

    Returns each pair's head, each triple's pair, and how many pairs each relation has.
    """
    pairs, pair = unique_rows(triples[:, [1, 0]])
    return pairs[:, 1].contiguous(), pair, pairs[:, 0].bincount(minlength=n_relations).tolist()
