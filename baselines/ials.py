"""iALS (Hu et al., ICDM 2008), as revisited by Rendle et al. (RecSys 2022, arXiv:2110.14037)."""

from dataclasses import dataclass

from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.settings import ModelSettings, above_zero, up_to
from lecf_bench.ops import Edges, Factors, inner

_FOLD_IN_STEPS = 12


@dataclass
class IALSSettings(ModelSettings):
    dim: int = up_to(4096, 64)
    l2: float = above_zero(0.01)
    """Times a row's interactions plus `unobserved` times the size of the other side."""
    unobserved: float = above_zero(0.1)
    """The weight with which every score is drawn to 0."""
    epochs: int = up_to(1000, 10)
    steps: int = up_to(1000, 2)
    """Conjugate-gradient steps in each solve."""


class IALS(ClosedForm):
    """Alternates least squares for users and items. A history gets its vector by the same solve."""

    Settings = IALSSettings
    settings: IALSSettings

    def build(self, data: TrainData) -> None:
        s, (user, item) = self.settings, data.interactions.T
        edges = Edges(user, item, data.n_users, data.n_items)
        self.factors = Factors(edges, s.dim, s.l2, s.unobserved, s.epochs, s.steps)

    def _users(self, histories: Histories) -> Tensor:
        return self.factors.fold_in(histories.edges(), _FOLD_IN_STEPS)

    def encode(self) -> tuple[Tensor, Tensor]:
        return self._users(self.histories), self.factors.vectors

    def history_scorer(self) -> HistoryScorer:
        return lambda histories: inner(self._users(histories), self.factors.vectors)
