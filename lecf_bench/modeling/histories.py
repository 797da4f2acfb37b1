"""A query by history: lists of items, whoever they belong to."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from lecf_bench.ops import constant, offsets, take


class Histories(nn.Module):
    """`count` sets of items: `items[n]` belongs to the set `owner[n]`, and `owner` is sorted."""

    def __init__(self, owner: Tensor, items: Tensor, count: int, n_items: int) -> None:
        super().__init__()
        self.count, self.n_items = count, n_items
        self.owner = constant(owner.contiguous())
        self.items = constant(items.contiguous())
        self.start = constant(offsets(owner, count).contiguous())

    def __getitem__(self, rows: Tensor) -> "Histories":
        start = take(self.start, rows)
        length = take(self.start, rows + 1) - start
        owner = torch.repeat_interleave(length)
        shift = take(start - length.cumsum(0) + length, owner)
        items = take(self.items, torch.arange(len(owner), device=rows.device) + shift)
        return Histories(owner, items, len(rows), self.n_items)

    def matrix(self) -> Tensor:
        """[count, n_items]: 1 where a history holds an item."""
        matrix = torch.zeros(self.count, self.n_items, device=self.items.device)
        matrix[self.owner, self.items] = 1
        return matrix


HistoryScorer = Callable[[Histories], Tensor]
"""Maps histories to a new tensor of scores [histories, items]."""
