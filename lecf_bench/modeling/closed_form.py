"""The base of models that need no training steps."""

from typing import Any, ClassVar

from lecf_bench.data.training import TrainData
from lecf_bench.evaluation.ranking import Scorer
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.histories import Histories
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.settings import ModelSettings


class ClosedForm(Recommender):
    """A model that `build` fits. It supplies `history_scorer`, or else `encode` or `scorer`.

    To a Trainer it is one epoch of one empty step.
    """

    Settings: ClassVar[type[ModelSettings]] = ModelSettings
    copies = 1

    def __init__(self, data: TrainData, *args: Any, **kwargs: Any) -> None:
        super().__init__(data, *args, **kwargs)
        self.histories = Histories.of(data.interactions, data.n_users, data.n_items)

    @classmethod
    def scores_by_vectors(cls) -> bool:
        return cls.encode is not Recommender.encode and cls.scorer is ClosedForm.scorer

    def scorer(self) -> Scorer:
        if type(self).encode is not Recommender.encode:
            return super().scorer()
        score = self.history_scorer()
        return lambda users: score(self.histories[users])

    def phases(self) -> list[Phase]:
        return [Phase("nothing", batch_size=1, rows=1)]

    def training_step(self, batch: Batch, batch_idx: int) -> None:
        self.trainer.should_stop = True

    def epoch_loss(self) -> float:
        return 0.0

    def configure_optimizers(self) -> Any:
        return []

    def setup(self, stage: str) -> None:
        super().setup(stage)
        # DDP refuses to wrap a module without parameters, and there is no gradient to share.
        if stage == "fit":
            vars(self.trainer.strategy)["configure_ddp"] = lambda: None

    def on_fit_start(self) -> None:
        del vars(self.trainer.strategy)["configure_ddp"]
