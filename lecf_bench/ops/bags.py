"""Sums over consecutive runs, or bags, of a table's chosen rows."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor

_SHORT = 128
"""A GPU is not held up by bags of this length."""


def bag_sums(index: Tensor, table: Tensor, start: Tensor, weight: Tensor | None = None) -> Tensor:
    """Bag n adds up `weight * table[index]` from `start[n]` to `start[n + 1]`. No gradient."""
    # Detached, contiguous inputs select the kernel that prepares no backward pass of its own.
    return F.embedding_bag(
        index,
        table.detach().contiguous(),
        start,
        mode="sum",
        per_sample_weights=None if weight is None else weight.detach().contiguous(),
        include_last_offset=True,
    )


class Pieces:
    """Bags cut into short pieces, whose sums are then added up.

    A GPU gives each bag to one thread for each coordinate, so all others would wait for a hub.
    A CPU gains nothing from cuts, so there `cut` is off and each bag is one piece.
    """

    def __init__(self, start: Tensor, cut: bool) -> None:
        longest = int(start.diff().max()) if cut and len(start) > 1 else 0
        self.start, self.first_piece = start, None
        if longest > _SHORT:
            size = math.isqrt(longest)
            cuts = torch.arange(0, int(start[-1]), size, device=start.device)
            self.start = torch.cat([start, cuts]).sort().values
            self.pieces = torch.arange(len(self.start) - 1, device=start.device)
            self.first_piece = self.pieces[: len(start)] + (start + size - 1) // size

    def sums(self, index: Tensor, table: Tensor, weight: Tensor | None = None) -> Tensor:
        """As `bag_sums`."""
        sums = bag_sums(index, table, self.start, weight)
        return sums if self.first_piece is None else bag_sums(self.pieces, sums, self.first_piece)
