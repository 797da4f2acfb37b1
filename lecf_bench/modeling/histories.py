"""A query by history: lists of items, whoever they belong to."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from lecf_bench.ops import Edges, constant, offsets, take


class Histories(nn.Module):
    """`count` sets of items: `items[n]` belongs to the set `owner[n]`, and `owner` is sorted.

    `users` says whose each set is, where they are users that the model was trained on.
    """

    def __init__(
        self, owner: Tensor, items: Tensor, count: int, n_items: int, users: Tensor | None = None
    ) -> None:
        super().__init__()
        self.users = None if users is None else constant(users)
        self.count, self.n_items = count, n_items
        self.owner = constant(owner.contiguous())
        self.items = constant(items.contiguous())
        self.start = constant(offsets(owner, count).contiguous())

    @classmethod
    def of(cls, rows: Tensor, count: int, n_items: int) -> "Histories":
        """From sorted (owner, item) rows."""
        return cls(rows[:, 0], rows[:, 1], count, n_items)

    def __getitem__(self, rows: Tensor) -> "Histories":
        start = take(self.start, rows)
        length = take(self.start, rows + 1) - start
        owner = torch.repeat_interleave(length)
        shift = take(start - length.cumsum(0) + length, owner)
        items = take(self.items, torch.arange(len(owner), device=rows.device) + shift)
        users = None if self.users is None else take(self.users, rows)
        return Histories(owner, items, len(rows), self.n_items, users)

    def edges(self) -> Edges:
        """From each set to its items."""
        return Edges(self.owner, self.items, self.count, self.n_items)

    def matrix(self) -> Tensor:
        """[count, n_items]: 1 where a history holds an item."""
        matrix = torch.zeros(self.count, self.n_items, device=self.items.device)
        matrix[self.owner, self.items] = 1
        return matrix

    def columns(self) -> Tensor:
        """The same as [n_items, count], which sparse sums take."""
        columns = self.items.new_zeros(self.n_items, self.count, dtype=torch.float32)
        columns[self.items, self.owner] = 1
        return columns


HistoryScorer = Callable[[Histories], Tensor]
"""Maps histories to a new tensor of scores [histories, items]."""
