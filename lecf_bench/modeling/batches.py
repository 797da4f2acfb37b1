"""Training batches: whole tensors, drawn on the model's device."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.ops import offsets, take
from lecf_bench.support.seeding import derive


@dataclass(frozen=True)
class Phase:
    """One shuffled pass within an epoch."""

    name: str
    batch_size: int
    negatives: int = 1
    """Negative items for each interaction."""
    shared: int = 0
    """Distinct candidate negatives that a whole batch shares."""
    shared_power: float = 0.0
    """Shared candidates are drawn in proportion to (1 + popularity) to this power."""
    rows: int | None = None
    """Pass over this many rows of the model's own, such as triples, instead of interactions."""
    optimizers: tuple[int, ...] | None = None
    """Which of the model's optimisers step. All of them by default."""


class Batch:
    """This process's share of one step. In a phase with its own `rows`, only `rows` is drawn."""

    users: Tensor
    """[batch]"""
    items: Tensor
    """[batch]: each user's positive item."""
    negatives: Tensor
    """[batch, phase.negatives]: uniform over the items that the user has not trained on."""
    shared: Tensor
    """[phase.shared]: distinct items."""
    shared_chance: Tensor
    """[phase.shared]: the chance that each had of being drawn."""
    shared_is_positive: Tensor
    """[batch, phase.shared]: true where a shared candidate is a training item of the user."""

    def __init__(self, phase: Phase, rows: Tensor, size: int) -> None:
        self.phase = phase
        self.rows = rows
        """[batch]: indices into `TrainData.interactions`, or into the phase's own rows."""
        self.size = size
        """Rows in this step over all processes. A mean loss times `size` is the batch's sum."""

    @property
    def pairs(self) -> Tensor:
        """[2, batch]: each user's positive item, and their first negative."""
        return torch.stack([self.items, self.negatives[:, 0]])


class NegativeSampler:
    """Exact uniform draws from the items outside a user's training set, without rejection.

    If a user's sorted items are p_0 < p_1 < ..., the r-th other item is r plus the number of j
    with p_j - j <= r. That count is one binary search.
    """

    def __init__(self, interactions: Tensor, n_users: int, n_items: int) -> None:
        users, items = interactions.unbind(1)
        self.n_items = n_items
        self.start = offsets(users, n_users)
        self.free = n_items - self.start.diff()
        place = torch.arange(len(users), device=users.device) - take(self.start, users)
        self.keys = users * n_items + items - place

    def __call__(self, users: Tensor, count: int, generator: torch.Generator) -> Tensor:
        users = users[:, None]
        draw = torch.randint(1 << 62, (len(users), count), generator=generator, device=users.device)
        draw %= take(self.free, users).clamp_(min=1)
        before = torch.searchsorted(self.keys, users * self.n_items + draw, right=True)
        # A user who has every item has no negative; the clamp hands them the last item.
        return (draw + before - take(self.start, users)).clamp_(max=self.n_items - 1)


class CandidateSampler:
    """Systematic sampling of distinct items, with known chances that follow `weight`."""

    _WHOLE = 1 << 32  # chances are integers, so that they add up exactly

    def __init__(self, weight: Tensor, count: int) -> None:
        self.count = min(count, len(weight))
        # The k heaviest items are always drawn; the others share the remaining draws.
        ranked = weight.double().sort(descending=True).values
        rest = ranked.flip(0).cumsum(0).flip(0)[: self.count]
        scale = ((self.count - torch.arange(self.count, device=weight.device)) / rest).max()
        self.share = (weight.double() * scale * self._WHOLE).ceil().long().clamp_(max=self._WHOLE)

    def __call__(self, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        device = self.share.device
        order = torch.randperm(len(self.share), generator=generator, device=device)
        marks = torch.arange(self.count, device=device) * self._WHOLE
        marks += torch.randint(self._WHOLE, (1,), generator=generator, device=device)
        items = take(
            order, torch.searchsorted(take(self.share, order).cumsum(0), marks, right=True)
        )
        return items, take(self.share, items) / self._WHOLE


class Batches:
    """An epoch's batches: a function of the seed and the epoch alone.

    Each phase is cut into steps of near-equal size, at most its batch size. Every process draws
    the same steps and keeps its own share, so adding processes leaves the batch size as it is.
    """

    def __init__(
        self,
        data: TrainData,
        phases: Sequence[Phase],
        *,
        seed: int,
        epoch: Callable[[], int],
        device: torch.device,
        rank: int = 0,
        world_size: int = 1,
    ) -> None:
        interactions = data.interactions.to(device)
        self.users, self.items = interactions.T.contiguous()
        self.sampler = NegativeSampler(interactions, data.n_users, data.n_items)
        popularity = 1.0 + data.item_degree().to(device)
        self.candidates = {
            phase: CandidateSampler(popularity**phase.shared_power, phase.shared)
            for phase in phases
            if phase.shared
        }
        self.data, self.phases, self.seed, self.epoch = data, phases, seed, epoch
        self.device, self.rank, self.world_size = device, rank, world_size

    def _rows(self, phase: Phase) -> int:
        return len(self.users) if phase.rows is None else phase.rows

    def _steps(self, phase: Phase) -> int:
        return -(-self._rows(phase) // phase.batch_size)

    def __len__(self) -> int:
        return sum(map(self._steps, self.phases))

    def __iter__(self) -> Iterator[Batch]:
        generator = torch.Generator(self.device)
        generator.manual_seed(derive(self.seed, "batches", self.epoch()))
        for phase in filter(self._rows, self.phases):
            order = torch.randperm(self._rows(phase), generator=generator, device=self.device)
            for rows in order.tensor_split(self._steps(phase)):
                yield self._batch(phase, rows, generator)

    def _batch(self, phase: Phase, rows: Tensor, generator: torch.Generator) -> Batch:
        mine = slice(self.rank % len(rows), None, self.world_size)
        batch = Batch(phase, rows[mine], len(rows))
        if phase.rows is not None:
            return batch
        users = take(self.users, rows)
        batch.users, batch.items = users[mine], take(self.items, batch.rows)
        batch.negatives = self.sampler(users, phase.negatives, generator)[mine]
        if phase.shared:
            batch.shared, batch.shared_chance = self.candidates[phase](generator)
            batch.shared_is_positive = take(self._positives_among(batch.shared), batch.users)
        return batch

    def _positives_among(self, items: Tensor) -> Tensor:
        """[users, items]: who trained on which. Other items land in a spare column."""
        count = len(items)
        column = torch.full((self.data.n_items,), count, device=self.device)
        column.index_copy_(0, items, torch.arange(count, device=self.device))
        table = torch.zeros(self.data.n_users * (count + 1), dtype=torch.bool, device=self.device)
        table.index_fill_(0, self.users * (count + 1) + take(column, self.items), True)
        return table.view(-1, count + 1)[:, :count]
