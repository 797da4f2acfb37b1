"""Why an item was recommended: what its score loses without each item of the history."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.ops import offsets

REASONS = 3
_CELLS_AT_ONCE = 2**23


@dataclass(frozen=True)
class Reason:
    item: int
    history_item: int
    contribution: float
    """The item's score, less its score without the history's item."""
    relation: int | None = None
    entity: int | None = None
    """Their rarest shared neighbour in the graph, or `history_item` if the two are linked."""
    co_users: int = 0
    """Training users who have both."""


def contributions(score: HistoryScorer, history: Histories, items: Tensor) -> Tensor:
    """[history's items, items], for one history. Each is a pass through the model."""
    own, rows = history.items, []
    places = torch.arange(len(own), device=own.device)
    for left_out in places.split(max(1, _CELLS_AT_ONCE // history.n_items)):
        owner, place = (left_out[:, None] != places).nonzero().T
        users = None if history.users is None else history.users.repeat(len(left_out))
        rest = Histories(owner, own[place], len(left_out), history.n_items, users)
        rows.append(score(rest)[:, items])
    return score(history)[:, items] - torch.cat(rows)


class Explainer:
    """Without `use_graph`, no entity is named, since none can have played a part."""

    def __init__(self, data: TrainData, use_graph: bool) -> None:
        users, items = data.interactions[data.interactions[:, 1].argsort(stable=True)].T
        self.users = np.split(users.numpy(), offsets(items, data.n_items)[1:-1].numpy())
        triples = data.both_ways(inverse_relations=False)
        triples = triples[(triples[:, 0] < data.n_items) & use_graph]
        self.size = triples[:, 2].bincount(minlength=data.n_entities).numpy()
        self.neighbours = triples[:, 1:].numpy()
        self.start = offsets(triples[:, 0], data.n_items).tolist()

    def _neighbours(self, item: int) -> set[tuple[int, int]]:
        return {
            (r, e) for r, e in self.neighbours[self.start[item] : self.start[item + 1]].tolist()
        }

    def _link(self, item: int, other: int) -> tuple[int | None, int | None]:
        own, others = self._neighbours(item), self._neighbours(other)
        if direct := [pair for pair in own if pair[1] == other]:
            return min(direct)
        entities = {entity for _, entity in others}
        shared = (own & others) or [pair for pair in own if pair[1] in entities]
        return min(shared, key=lambda pair: (self.size[pair[1]], pair), default=(None, None))

    def reasons(self, score: HistoryScorer, history: Histories, items: Tensor) -> Iterator[Reason]:
        """For each of the `items` in turn, the history's items that raise its score the most."""
        if not (len(history.items) and len(items)):
            return
        gains, places = contributions(score, history, items).T.sort(descending=True, stable=True)
        best = items, gains[:, :REASONS], history.items[places[:, :REASONS]]
        for item, own_gains, others in zip(*(x.tolist() for x in best), strict=True):
            for gain, other in zip(own_gains, others, strict=True):
                if gain > 1e-5 * abs(own_gains[0]):  # less is rounding
                    both = np.intersect1d(self.users[item], self.users[other], assume_unique=True)
                    yield Reason(item, other, gain, *self._link(item, other), len(both))
