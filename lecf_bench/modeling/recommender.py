"""The base of every model: it owns the training loop and the evaluation."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from typing import Any, ClassVar

import lightning as L
import torch
from torch import Tensor

from lecf_bench.data.training import TrainData
from lecf_bench.evaluation.held_out import Evaluation, HeldOut
from lecf_bench.evaluation.ranking import Scorer
from lecf_bench.modeling.batches import Batch, Phase
from lecf_bench.modeling.histories import Histories, HistoryScorer
from lecf_bench.modeling.settings import ModelSettings, TrainedSettings
from lecf_bench.ops import inner, take
from lecf_bench.ops.geometry import lift
from lecf_bench.support.errors import DivergedError, InputError, require
from lecf_bench.support.machine import NO_MPS
from lecf_bench.support.memory import SizeGuard, explaining_exhaustion, require_room
from lecf_bench.support.seeding import derive, seeded


class Recommender(L.LightningModule):
    """A model supplies `build`, `loss` and `encode`; the other hooks have defaults.

    Draw random numbers from torch's global generator. It is seeded from (seed, epoch), which is
    what makes a resumed run equal an unbroken one.
    """

    Settings: ClassVar[type[ModelSettings]] = TrainedSettings
    full_precision: ClassVar[bool] = False
    """Keep the whole step out of mixed precision, as hyperbolic geometry must."""
    needs_graph: ClassVar[bool] = False
    """Refuse data that comes without a graph. A built-in model's YAML says this in its place."""
    search_space: ClassVar[dict[str, Any] | None] = None
    """What `benchmark --tune` searches without a sweep file: settings, in W&B's notation."""
    copies: ClassVar[int] = 5
    """Of each weight in memory: itself, its gradient, Adam's two moments and the best so far."""
    settings: Any
    evaluation: Evaluation
    """The latest validation or test."""

    def __init__(
        self,
        data: TrainData,
        settings: ModelSettings | Mapping[str, Any] | None = None,
        seed: int = 0,
    ) -> None:
        super().__init__()
        self.automatic_optimization = False
        if not isinstance(settings, ModelSettings):
            settings = self.Settings(**(settings or {}))
        self.settings, self.seed = settings, seed
        self.n_users, self.n_items = data.n_users, data.n_items
        self.save_hyperparameters({"settings": asdict(settings), "seed": seed}, logger=False)
        with seeded(self.device, seed, "build"), SizeGuard(self.copies), explaining_exhaustion():
            self.build(data)
        weights = sum(parameter.nbytes for parameter in self.parameters())
        require_room((self.copies - 1) * weights, "Training this model")

    # What a model supplies

    def build(self, data: TrainData) -> None:
        """Create parameters and graphs."""
        raise self._lacks("build")

    def loss(self, batch: Batch) -> Tensor:
        """The loss of one step, as a mean over the batch's rows."""
        raise self._lacks("loss")

    def encode(self) -> tuple[Tensor, Tensor]:
        """Vectors of all users and all items, whose inner products are the scores.

        A model without such vectors overrides `scorer` instead.
        """
        raise self._lacks("encode, or else scorer")

    def scorer(self) -> Scorer:
        """Do the work that all users share, and return a function from users to their scores."""
        users, items = (x.contiguous() for x in self.encode())
        return lambda block: inner(take(users, block), items)

    def history_scorer(self) -> HistoryScorer:
        """As `scorer`, for histories that need not be those of any known user."""
        raise InputError(f"{type(self).__name__} can rank only for the users it was trained on.")

    def chosen_on_validation(self) -> dict[str, Any]:
        """Settings that the model has chosen itself on validation, which a refit has to keep."""
        return {}

    def phases(self) -> list[Phase]:
        """The passes that make up an epoch."""
        return [Phase("interactions", self.settings.batch_size)]

    def refresh(self) -> None:
        """Recompute what follows from the weights, such as chosen neighbours.

        Runs without gradient before each epoch and before each evaluation.
        """

    def configure_optimizers(self) -> Any:
        return torch.optim.Adam(self.parameters(), lr=self.settings.lr, fused=True)

    def constant(self, name: str, value: Tensor) -> None:
        """Keep a tensor that follows the model to its device and stays out of checkpoints."""
        self.register_buffer(name, value, persistent=False)

    def _lacks(self, method: str) -> InputError:
        return InputError(f"{type(self).__name__} needs the method {method}.")

    def log(self, name: str, value: Any, *args: Any, **kwargs: Any) -> None:
        """Lightning's `log`. In a loss it gives the epoch's mean, for `epochs.tsv` and W&B."""
        if self.training and not args:
            kwargs |= {"on_step": bool(kwargs.get("on_step")), "on_epoch": True, "sync_dist": True}
        kwargs["batch_size"] = kwargs.get("batch_size") or 1
        super().log(name, value, *args, **kwargs)

    # The loop

    def setup(self, stage: str) -> None:
        require(self.trainer.strategy.root_device.type != "mps", NO_MPS)

    def on_train_epoch_start(self) -> None:
        if not self.training:  # as `load_run` leaves it
            self.train()
        with torch.no_grad(), seeded(self.device, self.seed, "refresh", self.current_epoch):
            self.refresh()
        torch.manual_seed(derive(self.seed, "steps", self.current_epoch, self.global_rank))
        self._losses: list[Tensor] = []
        optimizers = self.optimizers()
        self._optimizers = optimizers if isinstance(optimizers, list) else [optimizers]

    def training_step(self, batch: Batch, batch_idx: int) -> None:
        with self._without_autocast() if self.full_precision else nullcontext():
            self._step(batch)

    def _step(self, batch: Batch) -> None:
        loss = self.loss(batch)
        if self.trainer.world_size > 1:  # shares of a step can differ in size by a row
            loss = loss * (len(batch.rows) * self.trainer.world_size / batch.size)
        self.manual_backward(loss)
        chosen = batch.phase.optimizers
        for index, optimizer in enumerate(self._optimizers):
            if chosen is None or index in chosen:
                optimizer.step()
        self.zero_grad()
        self._losses.append(loss.detach())

    def epoch_loss(self) -> float:
        """The mean loss of this epoch's steps. It waits for the device, so no step calls it."""
        mean = self.trainer.strategy.reduce(torch.stack(self._losses).float().mean())
        if not mean.isfinite():
            raise DivergedError(f"The loss is not finite in epoch {self.current_epoch + 1}.")
        return float(mean)

    def on_train_epoch_end(self) -> None:
        self.log("train/loss", self.epoch_loss(), sync_dist=True)

    # Evaluation

    def _without_autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, enabled=False)

    @contextmanager
    def scoring(self) -> Iterator[None]:
        """No dropout or gradient, full precision, and fixed random numbers."""
        training = self.training
        self.eval()
        try:
            with (
                torch.inference_mode(False),  # what `refresh` builds may be trained on later
                torch.no_grad(),
                self._without_autocast(),
                seeded(self.device, self.seed, "evaluation"),
            ):
                yield
        finally:
            self.train(training)

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        """The state in which scores count: `scoring`, after a `refresh`."""
        with self.scoring():
            self.refresh()
            yield

    @classmethod
    def ranks_histories(cls) -> bool:
        return cls.history_scorer is not Recommender.history_scorer

    @classmethod
    def scores_by_vectors(cls) -> bool:
        return cls.scorer is Recommender.scorer

    def item_points(self) -> Tensor | None:
        """The items on the unit hyperboloid, time first, if that is where the model has them."""
        items = self.encode()[1]
        on_it = torch.allclose(items[:, 0], lift(items[:, 1:])[:, 0], rtol=1e-2)
        return items if on_it else None

    def scorer_for(self, revealed: Tensor) -> Scorer:
        """A scorer for held-out users: by their `revealed` (user, item) rows, if there are any."""
        if not len(revealed):
            return self.scorer()
        score = self.history_scorer()
        histories = Histories.of(revealed.to(self.device), self.n_users, self.n_items)
        return lambda users: score(histories[users])

    def evaluate(self, split: HeldOut, rank: int = 0, world_size: int = 1) -> Evaluation:
        with self.evaluating():
            scorer = self.scorer_for(split.revealed)
            lists = split.ranker(scorer, split.depth, self.device, rank, world_size)
        return split.measure(lists)

    def _report(self, name: str, split: HeldOut) -> None:
        self.evaluation = self.evaluate(split, self.global_rank, self.trainer.world_size)
        figures = {f"{name}/{key}": value for key, value in self.evaluation.metrics.items()}
        self.log_dict(figures, batch_size=1, sync_dist=True)

    def validation_step(self, batch: HeldOut, batch_idx: int) -> None:
        self._report("valid", batch)

    def test_step(self, batch: HeldOut, batch_idx: int) -> None:
        self._report("test", batch)
