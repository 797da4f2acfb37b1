"""Paths of two edges, from an item through a middle node to an item.

Histories are the columns of a dense table, so a hop costs edges x histories, whatever the hubs.
"""

import torch
from torch import Tensor

from lecf_bench.ops import Edges, take, unique_rows


class Hop:
    """Sorted, distinct (item, middle) `links`. A middle node with one item leads nowhere."""

    def __init__(self, links: Tensor, n_items: int) -> None:
        item, middle = links.T
        shared = take(middle.bincount(), middle) > 1
        self.middles, middle = middle[shared].unique(return_inverse=True)
        self.back = Edges(item[shared], middle, n_items, len(self.middles))
        self.out = self.back.transposed()
        self.size = self.out.degree().float()
        """The items of each middle node."""

    def leaving(self, of_item: Tensor) -> Tensor:
        """The weights for `out.sum`, from one for each item."""
        return take(of_item, self.out.col)

    def arriving(self, of_middle: Tensor) -> Tensor:
        """The weights for `back.sum`, from one for each middle node."""
        return take(of_middle, self.back.col)


class RelationHops:
    """A sum for each of the largest relations, over paths that take it in both of their edges.

    All of them are one hop, whose middle nodes are (relation, entity) pairs.
    """

    def __init__(self, triples: Tensor, n_items: int, count: int) -> None:
        item, relation, _ = triples.T
        pairs, pair = unique_rows(triples[:, 1:])
        shared = take(pair.bincount(), pair) > 1
        sizes = relation[shared].bincount(minlength=count)
        place = sizes.argsort(descending=True, stable=True).argsort()
        chosen = torch.isin(relation, (place < count).nonzero()[:, 0]) & shared
        self.hop = Hop(torch.stack([item, pair], 1)[chosen], n_items)
        self.ones = torch.ones_like(self.hop.out.col, dtype=torch.float32)

        back = self.hop.back
        slot = take(place, take(pairs[:, 0], take(self.hop.middles, back.col)))
        cells, cell = (back.row * count + slot).unique(return_inverse=True)
        cell, order = cell.sort(stable=True)
        self.to_cells = Edges(cell + 1, back.col[order], len(cells) + 1, back.n_cols)
        self.weight = 1 / take(self.hop.size, self.to_cells.col)
        rows = torch.arange(1, len(cells) + 1, device=cells.device)
        self.row = cells.new_zeros(n_items * count).index_copy_(0, cells, rows).view(n_items, count)
        """Each item's row of `to_cells` for each relation. Row 0 has no edge."""

    def __call__(self, owned: Tensor, candidates: Tensor) -> Tensor:
        """[items, histories], [histories, candidates] -> [histories, candidates, relations]."""
        sums = self.to_cells.sum(self.weight, self.hop.out.sum(self.ones, owned))
        column = torch.arange(len(candidates), device=owned.device)[:, None, None]
        return take(sums.view(-1), take(self.row, candidates) * len(candidates) + column)
