"""Fixed-size samples of each node's neighbours."""

import torch
from torch import Tensor

from lecf_bench.dense import take
from lecf_bench.sparse import offsets


def sample_neighbours(row: Tensor, n_rows: int, k: int) -> tuple[Tensor, Tensor]:
    """Draw `k` of each row's edges, with replacement only where the row has fewer than `k`.

    `row` holds each edge's row, sorted. Returns indices into it [n_rows, k], and which rows have
    any edge [n_rows]. A row without one gets index 0. Draws come from torch's global generator.
    """
    start = offsets(row, n_rows)
    degree = start.diff()[:, None]
    place = torch.randint(1 << 62, (n_rows, k), device=row.device) % degree.clamp(min=1)
    place = torch.where(degree >= k, torch.arange(k, device=row.device), place) + start[:-1, None]
    has_edges = degree[:, 0] > 0
    if not len(row):
        return torch.zeros_like(place), has_edges
    shuffled = torch.randperm(len(row), device=row.device)
    shuffled = take(shuffled, take(row, shuffled).argsort(stable=True))  # within each row
    return take(shuffled, place.clamp_(max=len(row) - 1)) * has_edges[:, None], has_edges
