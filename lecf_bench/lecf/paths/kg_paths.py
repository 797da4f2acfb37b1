"""The path ranker as a model of its own."""

import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.lecf.paths.ranker import PathRanker
from lecf_bench.lecf.paths.settings import PathSettings
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.histories import Histories, HistoryScorer


class KGPaths(ClosedForm):
    """Candidates score by the network. All other items follow them, by the rough score."""

    Settings = PathSettings
    settings: PathSettings

    def build(self, data: TrainData) -> None:
        self.paths = PathRanker(data, self.settings, self.seed)

    def refresh(self) -> None:
        self.paths.prepare()

    def history_scorer(self) -> HistoryScorer:
        def scores(histories: Histories) -> Tensor:
            blocks = []
            for candidates, logits, rough in self.paths.blocks(histories):
                below = logits.amin(1, keepdim=True) - 1 - rough.amax(1, keepdim=True)
                blocks.append((rough + below).scatter_(1, candidates, logits))
            return torch.cat(blocks)

        return scores
