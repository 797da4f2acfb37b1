"""Item neighbours by co-occurrence, plus a popularity prior. Nothing is trained."""

from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.settings import ModelSettings, non_negative
from lecf_bench.ops import Edges, constant

_USERS_AT_ONCE = 64  # one column each; narrow tables stay in the processor's cache


@dataclass
class ItemKNNSettings(ModelSettings):
    user_exponent: float = non_negative(0.5)
    """A user who has both items counts 1 / degree ** this."""
    history_exponent: float = non_negative(0.5)
    """Each of the user's items counts 1 / popularity ** this."""
    candidate_exponent: float = non_negative(0.0)
    """A candidate's co-occurrence is divided by popularity ** this."""
    popularity: float = non_negative(1.0)
    """The prior of the most popular item; the others' are in proportion."""


@dataclass(frozen=True)
class Links:
    """Items' ties to what they can share. Items j and i score `leave[j] * arrive[i]` for each."""

    item: Tensor
    shared: Tensor
    leave: Tensor
    arrive: Tensor


class ItemKNN(ClosedForm):
    """s(u, i) sums, over u's items j, the users that j and i share, and adds a prior.

    Scores are two sparse products, so no items x items matrix exists and none is truncated.
    """

    Settings: ClassVar[type[ModelSettings]] = ItemKNNSettings
    settings: ItemKNNSettings

    def links(self, data: TrainData) -> Links:
        s, (users, items) = self.settings, data.interactions.unbind(1)
        activity, count = data.user_degree()[users].float(), data.item_degree()[items].float()
        leave = activity**-s.user_exponent * count**-s.history_exponent
        return Links(items, users, leave, count**-s.candidate_exponent)

    def build(self, data: TrainData) -> None:
        links = self.links(data)
        # What one item has to itself would only raise that item, which is never recommended.
        kept = (links.shared.bincount()[links.shared] > 1).nonzero()[:, 0]
        kept = kept[links.item[kept].argsort(stable=True)]
        distinct, shared = links.shared[kept].unique(return_inverse=True)
        self.edges = Edges(links.item[kept], shared, data.n_items, len(distinct))
        self.back, order = self.edges.transposed(), self.edges.by_col
        self.leave = constant(links.leave[kept[order]])
        self.arrive = constant(links.arrive[kept])
        count = data.item_degree()
        self.prior = constant(self.settings.popularity * count / count.max().clamp(min=1))

    def _similarity(self, owned: Tensor) -> Tensor:
        ties = self.back.sum(self.leave, owned.T.to(self.leave.dtype))
        return self.edges.sum(self.arrive, ties).T

    def history_scorer(self) -> HistoryScorer:
        def scores(histories: Histories) -> Tensor:
            blocks = histories.matrix().split(_USERS_AT_ONCE)
            return torch.cat([self._similarity(owned) for owned in blocks]) + self.prior

        return scores
