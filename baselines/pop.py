"""Popularity: the same ranking for everyone."""

from lecf_bench.data.training import TrainData
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.histories import HistoryScorer
from lecf_bench.ops import constant


class Pop(ClosedForm):
    """s(u, i) is the number of training interactions of item i."""

    def build(self, data: TrainData) -> None:
        self.count = constant(data.item_degree().float())

    def history_scorer(self) -> HistoryScorer:
        return lambda histories: self.count.repeat(histories.count, 1)
