"""ChebyCF (Kim et al., SIGIR 2025, arXiv:2505.00552). Nothing is trained."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.settings import ModelSettings, above_zero, depth, non_negative, up_to
from lecf_bench.ops import Edges, constant, inner, right_singular_vectors, take
from lecf_bench.support.seeding import seeded

_USERS_AT_ONCE = 64  # one column each; narrow tables stay in the processor's cache
_SPECTRA: WeakKeyDictionary[TrainData, dict[int, Tensor]] = WeakKeyDictionary()
"""The trials of a sweep share their data, and so its singular vectors of each rank."""


@dataclass
class ChebyCFSettings(ModelSettings):
    order: int = depth(8)
    """Of the polynomial."""
    flatness: float = above_zero(4.0)
    """The higher, the wider the plateau in the middle of the filter."""
    rank: int = up_to(4096, 128)
    low_pass: float = non_negative(0.2)
    """The weight of the projection on `rank` singular vectors."""
    degree_exponent: float = non_negative(0.3)


def coefficients(order: int, flatness: float) -> list[float]:
    """As in the authors' code, the filter is rounded, and sampled beside the nodes."""
    j = torch.arange(order + 1, dtype=torch.float64)
    z = (-(j * torch.pi / order).cos()).round(decimals=3)
    target = (0.5 - 0.5 * z.sign() * z.abs() ** flatness).round(decimals=3)
    node_angles = torch.pi - (j + 0.5) * torch.pi / (order + 1)
    first, *rest = (2 / (order + 1) * j.outer(node_angles).cos() @ target).tolist()
    return [first / 2, *rest]


class ChebyCF(ClosedForm):
    """s = D^b (sum of c_k T_k(L) + a V V') D^-b x, with L = I - 2 R'R and R normalised."""

    Settings = ChebyCFSettings
    settings: ChebyCFSettings

    def build(self, data: TrainData) -> None:
        s, (users, items) = self.settings, data.interactions.T
        count = data.item_degree()
        self.edges = Edges(users, items, data.n_users, data.n_items)
        self.weight = constant((data.user_degree()[users] * count[items]).float().rsqrt())
        self.back = self.edges.transposed()
        self.back_weight = constant(take(self.weight, self.edges.by_col))
        scale = count.clamp(min=1)[:, None] ** s.degree_exponent
        self.before = constant((count[:, None] > 0) / scale)
        self.after = constant((count[:, None] > 0) * scale)
        self.coefficients = coefficients(s.order, s.flatness)
        self.basis = constant(self._basis(data) if s.low_pass else torch.zeros(data.n_items, 1))

    def _basis(self, data: TrainData) -> Tensor:
        rank, known = self.settings.rank, _SPECTRA.setdefault(data, {})
        if rank not in known:
            with seeded(self.device, "spectrum"):
                known[rank] = right_singular_vectors(
                    self.edges, self.weight, rank, spare=rank // 2 + 16, iterations=10
                )
        return known[rank]

    def _filter(self, x: Tensor) -> Tensor:
        """[items, histories] to the same."""

        def through_users(y: Tensor) -> Tensor:
            return self.back.sum(self.back_weight, self.edges.sum(self.weight, y))

        first, second, *rest = self.coefficients
        total = inner(self.basis, inner(x.T, self.basis.T)).mul_(self.settings.low_pass)
        earlier, latest = x, through_users(x).mul_(-2).add_(x)
        total.add_(earlier, alpha=first).add_(latest, alpha=second)
        for coefficient in rest:  # T_k = 2 L T_(k-1) - T_(k-2)
            following = earlier.neg_().add_(latest, alpha=2).add_(through_users(latest), alpha=-4)
            earlier, latest = latest, following
            total.add_(latest, alpha=coefficient)
        return total

    def history_scorer(self) -> HistoryScorer:
        def scores(histories: Histories) -> Tensor:
            blocks = (owned.T.contiguous() for owned in histories.matrix().split(_USERS_AT_ONCE))
            return torch.cat([(self.after * self._filter(self.before * x)).T for x in blocks])

        return scores
