"""Sets of integer keys and of rows of indices, kept sorted."""

import torch
from torch import Tensor

from lecf_bench.ops.dense import take


def find(known: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
    """Whether each of `keys` is among the sorted `known` ones, and if so at which place."""
    place = torch.searchsorted(known, keys).clamp_(max=len(known) - 1)
    return take(known, place) == keys, place


def unique_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct rows of a table of indices, sorted, and each given row's place among them."""
    place = rows[:, 0]
    distinct = place[:0]
    for column in rows.T[1:] if rows.shape[1] > 1 else rows.T:
        width = int(column.max()) + 1 if len(column) else 1
        distinct, place = (place * width + column).unique(return_inverse=True)
    return rows.new_empty(len(distinct), rows.shape[1]).index_copy_(0, place, rows), place
