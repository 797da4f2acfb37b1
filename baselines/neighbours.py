"""Fixed-size samples of each node's neighbours. Draws come from torch's global generator."""

import torch
from torch import Tensor

from lecf_bench.ops import offsets


def sample_below(counts: Tensor, k: int) -> Tensor:
    """`k` uniform draws from range(count) for each count, distinct where the count is `k` or more.

    This is Floyd's algorithm, whose cost does not depend on the counts. A count of 0 gives zeros.
    """
    drawn = torch.randint(1 << 62, (k, len(counts)), device=counts.device)
    enough = counts >= k
    for n, draw in enumerate(drawn):
        bound = torch.where(enough, counts - k + n + 1, counts.clamp(min=1))
        draw %= bound
        drawn[n] = torch.where(enough & (drawn[:n] == draw).any(0), bound - 1, draw)
    return drawn.T.contiguous()


def sample_neighbours(row: Tensor, n_rows: int, k: int) -> tuple[Tensor, Tensor]:
    """Draw `k` of each row's edges, with replacement only where the row has fewer than `k`.

    `row` holds each edge's row, sorted. Returns indices into it [n_rows, k], and which rows have
    any edge [n_rows]. A row without one gets index 0.
    """
    start = offsets(row, n_rows)
    degree = start.diff()
    has_edges = degree > 0
    return sample_below(degree, k) + (start[:-1] * has_edges)[:, None], has_edges
