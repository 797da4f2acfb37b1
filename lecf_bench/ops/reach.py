"""The part of a graph that a model of a given depth can reach."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from lecf_bench.ops.dense import constant, take
from lecf_bench.ops.keys import unique_rows
from lecf_bench.ops.sparse import Edges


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


class RelationPairs(nn.Module):
    """Triples grouped by (head, relation), so that a relation acts once on each of its heads."""

    def __init__(self, triples: Tensor, n_cols: int, n_relations: int) -> None:
        super().__init__()
        pairs, pair = unique_rows(triples[:, [1, 0]])
        pair, order = pair.sort(stable=True)
        self.head = constant(pairs[:, 1].contiguous())
        self.counts = pairs[:, 0].bincount(minlength=n_relations).tolist()
        """Pairs are sorted by relation, and each relation has this many."""
        self.tails = Edges(pair, triples[order, 2], len(pairs), n_cols)
        self.triple, self.edge = constant(order), constant(order.argsort())
        """The triple of each edge of `tails`, and the edge of each triple."""

    def dot(self, queries: Tensor, cols: Tensor) -> Tensor:
        """For each triple, its pair's query times its tail."""
        return take(self.tails.dot(queries, cols), self.edge)


class RelationCells(nn.Module):
    """The (entity, relation) pairs that triples use, which are far fewer than all such pairs."""

    def __init__(self, triples: Tensor, n_entities: int, n_relations: int) -> None:
        super().__init__()
        cells, place = unique_rows(torch.cat([triples[:, :2], triples[:, [2, 1]]]))
        self.edges = Edges(cells[:, 0], cells[:, 1], n_entities, n_relations)
        self.place = constant(place.view(2, -1))
        """[2, triples]: the cell of each triple's head, and of its tail."""

    def dot(self, entities: Tensor, relations: Tensor) -> Tensor:
        """[2, triples]: each triple's relation times its head, and times its tail."""
        return take(self.edges.dot(entities, relations), self.place)
