"""Random walks as training targets, for data too sparse to learn from its interactions alone.

A walk starts at one of a user's training items, crosses a *tie* (a user who has the item, or an
entity next to it) and ends at another item. Targets are those ends, and popular items.
"""

import torch
from torch import Tensor, nn

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.batches import Batch
from lecf_bench.modeling.settings import RankingSettings
from lecf_bench.ops import constant, find, take, unique_rows

_WHOLE = 1 << 30


class WeightedStep(nn.Module):
    """From each source, draws one of its targets in proportion to `weight`."""

    def __init__(self, source: Tensor, target: Tensor, weight: Tensor, n_sources: int) -> None:
        super().__init__()
        source, order = source.sort(stable=True)
        weight = weight[order].double()
        total = weight.new_zeros(n_sources).index_add_(0, source, weight)
        # Source s owns the integers from s * _WHOLE on, and divides them among its targets.
        reached = (weight.cumsum(0) - (total.cumsum(0) - total)[source]) / total[source]
        last = torch.cat([source[1:] != source[:-1], source.new_ones(1).bool()])[: len(source)]
        share = (reached.masked_fill(last, 1).clamp(0, 1) * _WHOLE).long()
        self.bounds = constant(source * _WHOLE + share)
        self.target = constant(torch.cat([target[order], source.new_zeros(1)]))
        self.total = constant(total.float())

    def forward(self, source: Tensor) -> Tensor:
        """One target for each source. A source without any gets an arbitrary one."""
        draw = source * _WHOLE + torch.randint_like(source, _WHOLE)
        return take(self.target, torch.searchsorted(self.bounds, draw, right=True))


class Walks(nn.Module):
    """A user's target weight for item i is a prior, plus a sum over their items j and the ties
    that j and i share:

    - a user v adds `walk_users` / sqrt(degree(v) * popularity(j));
    - an entity e adds `walk_entities` * sqrt(1 + popularity(i)) / (items next to e);
    - the prior is `walk_prior` * popularity(i) / (the greatest popularity).
    """

    def __init__(self, data: TrainData, settings: RankingSettings) -> None:
        super().__init__()
        self.count, self.n_items = settings.walks, data.n_items
        users, items = data.interactions.T
        degree, popularity = data.user_degree().float(), data.item_degree().float()
        ends = torch.cat([data.triples[:, ::2], data.triples.flip(1)[:, ::2]])
        described, entities = unique_rows(ends[ends[:, 0] < data.n_items])[0].T

        item, tie = torch.cat([items, described]), torch.cat([users, entities + data.n_users])
        size = tie.bincount()[tie]
        by_user = settings.walk_users * (degree[users] * popularity[items]).rsqrt()
        leave = torch.cat([by_user, settings.walk_entities / size[len(users) :]])
        arrive = torch.cat([torch.ones(len(users)), (1 + popularity[described]).sqrt()])
        useful = (size > 1) & (leave > 0)
        item, tie, leave, arrive = item[useful], tie[useful], leave[useful], arrive[useful]
        self.to_item = WeightedStep(tie, item, arrive, data.n_users + data.n_entities)
        self.to_tie = WeightedStep(item, tie, leave * self.to_item.total[tie], data.n_items)

        prior = settings.walk_prior * popularity / popularity.max()
        total = torch.zeros(data.n_users).index_add_(0, users, self.to_tie.total[items])
        self.known = constant(users * data.n_items + items)
        self.prior = constant(prior)
        self.degree = constant(degree)
        self.total = constant((total + prior.sum()).clamp(min=1e-12))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """Walk ends [batch, walks], their weights, and the shared candidates' [batch, shared].

        Averaged over a user's rows, the expected weight of an item is its share of the user's
        target. The user's own training items get none.
        """
        users = batch.users[:, None]
        ends = self.to_item(self.to_tie(batch.items[:, None].repeat(1, self.count)))
        is_own, _ = find(self.known, users * self.n_items + ends)
        total = take(self.total, users)
        mass = take(self.to_tie.total, batch.items[:, None]) * take(self.degree, users) / self.count
        prior = take(self.prior, batch.shared) / batch.shared_chance
        return (
            ends,
            ~is_own * (mass / total),
            (prior / total).masked_fill_(batch.shared_is_positive, 0),
        )
