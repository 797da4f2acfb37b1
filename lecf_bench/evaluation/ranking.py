"""Full ranking in blocks, with masks and a fixed rule for ties."""

from collections.abc import Callable

import torch
from torch import Tensor

from lecf_bench.support.errors import DivergedError

Scorer = Callable[[Tensor], Tensor]
"""Maps users [n] to a new tensor of scores [n, items], which the caller may overwrite."""


def top_k(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """Each row's `k` best columns and their scores, best first; ties go to the lower column."""
    values, columns = scores.topk(min(k + 1, scores.shape[1]))
    if values.shape[1] > k:
        # Where a tie crosses the cut, the tied places go to the first columns with that score.
        tied = (values[:, k] == values[:, k - 1]).nonzero()[:, 0]
        values, columns = values[:, :k], columns[:, :k]
        cut = values[tied, -1:]
        seen = (scores.index_select(0, tied) == cut).cumsum(1, dtype=torch.int32)
        at_cut = values[tied] == cut
        first = torch.searchsorted(seen, at_cut.cumsum(1, dtype=torch.int32))
        columns[tied] = torch.where(at_cut, first, columns[tied])
    columns, order = columns.sort()
    values, order = values.gather(1, order).sort(descending=True, stable=True)
    return columns.gather(1, order), values


class Ranker:
    """Ranks the catalogue for fixed, sorted `users`, leaving out the (user, item) rows `seen`."""

    def __init__(self, users: Tensor, seen: Tensor, n_items: int, memory_mb: float) -> None:
        self.users, self.n_items = users, n_items
        self.block = max(1, int(memory_mb * 2**20) // (4 * n_items))
        seen = seen[torch.isin(seen[:, 0], users)]
        place = torch.searchsorted(users, seen[:, 0].contiguous())
        self.masked = (place * n_items + seen[:, 1]).sort().values
        starts = torch.arange(0, len(users) + self.block, self.block) * n_items
        self.bounds = torch.searchsorted(self.masked, starts).tolist()

    def __call__(
        self, scorer: Scorer, k: int, device: torch.device, rank: int = 0, world_size: int = 1
    ) -> tuple[Tensor, Tensor]:
        """The best items [users, <= k] and their scores; -1 fills places without a candidate.

        With several processes each takes whole blocks, so every score is computed exactly as one
        process would compute it, and all of them receive the full result.
        """
        users, masked = self.users.to(device), self.masked.to(device)
        shape = len(users), min(k, self.n_items)
        items = torch.zeros(shape, dtype=torch.long, device=device)
        values = torch.zeros(shape, dtype=torch.float64, device=device)
        broken = torch.zeros(1, device=device)
        for block in range(rank, len(self.bounds) - 1, world_size):
            rows = slice(block * self.block, (block + 1) * self.block)
            scores = scorer(users[rows]).contiguous()
            broken += ~torch.stack(scores.aminmax()).isfinite().all()
            hidden = masked[self.bounds[block] : self.bounds[block + 1]]
            scores.view(-1).index_fill_(0, hidden - rows.start * self.n_items, -torch.inf)
            items[rows], values[rows] = top_k(scores, k)
        if world_size > 1:
            for part in (items, values, broken):
                torch.distributed.all_reduce(part)
        if broken:
            raise DivergedError("The model gave a score that is not finite.")
        return items.masked_fill_(values == -torch.inf, -1).cpu(), values.cpu()
