"""Full ranking in blocks, with masks and a fixed rule for ties."""

from collections.abc import Callable

import torch
from torch import Tensor

from lecf_bench.ops import take
from lecf_bench.support.errors import DivergedError, require

Scorer = Callable[[Tensor], Tensor]
"""Maps users [n] to a new tensor of scores [n, items], which the caller may overwrite."""

_GROUP = 8


def largest(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    """`scores.topk(k)`. The k best lie in the k best groups, and a group's maximum is cheap."""
    groups = scores.shape[1] // _GROUP
    if groups < 8 * k:
        return scores.topk(k)
    grouped = groups * _GROUP
    _, best = largest(scores[:, :grouped].unflatten(1, (_GROUP, groups)).amax(1), k)
    members = best[:, None] + torch.arange(0, grouped, groups, device=scores.device)[:, None]
    rest = torch.arange(grouped, scores.shape[1], device=scores.device).expand(len(scores), -1)
    columns = torch.cat([members.flatten(1), rest], 1)
    values, places = scores.gather(1, columns).topk(k)
    return values, columns.gather(1, places)


def top_k(scores: Tensor, k: int, order: Tensor, place: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's `k` best columns and their scores, best first.

    Ties go to the column that comes first in `order`; `place` is each column's place in it.
    """
    values, columns = largest(scores, min(k + 1, scores.shape[1]))
    places = place[columns[:, :k]]
    if values.shape[1] > k:
        # Where a tie crosses the cut, the tied places go to the first columns with that score.
        tied = (values[:, k] == values[:, k - 1]).nonzero()[:, 0]
        values = values[:, :k]
        cut = values[tied, -1:]
        equal = (scores.index_select(0, tied) == cut).gather(1, order.expand(len(tied), -1))
        at_cut = values[tied] == cut
        first = torch.searchsorted(*(x.cumsum(1, dtype=torch.int32) for x in (equal, at_cut)))
        places[tied] = torch.where(at_cut, first, places[tied])
    places, by_place = places.sort()
    values, by_value = values.gather(1, by_place).sort(descending=True, stable=True)
    return order[places.gather(1, by_value)], values


class Ranker:
    """Ranks the catalogue for fixed, sorted `users`, leaving out the (user, item) rows `seen`.

    `popularity` breaks ties, and is the score for a user whose history, by `lengths`, is empty.
    """

    def __init__(
        self, popularity: Tensor, lengths: Tensor, users: Tensor, seen: Tensor, memory_mb: float
    ) -> None:
        self.n_users, self.n_items = len(users), len(popularity)
        self.popularity = popularity
        self.order = self.popularity.argsort(descending=True, stable=True)
        self.place = self.order.argsort()
        self.block = max(1, min(int(memory_mb * 2**20) // (4 * self.n_items), len(users)))
        self.blocks = users.split(self.block) if len(users) else ()
        is_cold = lengths == 0
        self.cold = [is_cold[block].nonzero()[:, 0] for block in self.blocks]
        row = torch.full_like(lengths, -1).index_copy_(0, users, torch.arange(len(users)))
        cells = (take(row, seen[:, 0]) * self.n_items + seen[:, 1]).sort().values
        size = self.block * self.n_items
        starts = torch.searchsorted(cells, size * torch.arange(len(self.blocks)))
        self.masked = (cells % size).tensor_split(starts)[1:]
        """For each block, the cells of its scores to leave out."""

    def rank_block(
        self, scorer: Scorer, block: int, k: int, device: torch.device
    ) -> tuple[Tensor, Tensor, Tensor]:
        """One block's best items and their scores, and whether any score is not finite."""
        users = self.blocks[block]
        scores = scorer(users.to(device)).contiguous()
        require(
            scores.shape == (len(users), self.n_items) and scores.is_floating_point(),
            f"The model gave {scores.dtype} scores of shape {list(scores.shape)} for {len(users)} "
            f"users and {self.n_items} items. Give a floating-point score for each item alone.",
        )
        scores[self.cold[block].to(device)] = self.popularity.to(scores)
        broken = ~torch.stack(scores.aminmax()).isfinite().all()
        scores.view(-1).index_fill_(0, self.masked[block].to(device), -torch.inf)
        k = min(k, self.n_items)
        items, values = top_k(scores, k, self.order.to(device), self.place.to(device))
        return items.masked_fill_(values == -torch.inf, -1), values, broken

    def __call__(
        self, scorer: Scorer, k: int, device: torch.device, rank: int = 0, world_size: int = 1
    ) -> Tensor:
        """The best items [users, <= k]; -1 fills places without a candidate.

        With several processes each takes whole blocks, so every score is computed exactly as one
        process would compute it, and all of them receive the full result.
        """
        lists = torch.zeros(self.n_users, min(k, self.n_items), dtype=torch.long, device=device)
        broken = torch.zeros(1, device=device)
        for block in range(rank, len(self.blocks), world_size):
            items, _, not_finite = self.rank_block(scorer, block, k, device)
            lists[block * self.block : (block + 1) * self.block] = items
            broken += not_finite
        if world_size > 1:
            torch.distributed.all_reduce(lists)
            torch.distributed.all_reduce(broken)
        self.check(broken)
        return lists.cpu()

    @staticmethod
    def check(broken: Tensor) -> None:
        if broken:
            raise DivergedError("The model gave a score that is not finite.")
