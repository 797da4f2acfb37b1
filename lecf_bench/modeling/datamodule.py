"""The one LightningDataModule."""

from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from typing import Any, Self

import lightning as L
import torch
from torch import Tensor

from lecf_bench.data.dataset import Dataset, Indices
from lecf_bench.data.load import from_frames, load_dataset
from lecf_bench.data.settings import DataSettings
from lecf_bench.data.training import TrainData
from lecf_bench.evaluation.held_out import HeldOut
from lecf_bench.evaluation.ranks import DEPTH
from lecf_bench.evaluation.settings import EvalSettings
from lecf_bench.modeling.batches import Batches
from lecf_bench.ops import unique_rows
from lecf_bench.support.errors import require


class KGDataModule(L.LightningDataModule):
    """Serves training batches to a model, and held-out splits to the evaluator.

    `source` is a registered name, a folder, settings or a loaded `Dataset`. Keyword arguments
    replace fields of `DataSettings`, as in `KGDataModule("book", split_seed=1)`.
    """

    def __init__(
        self,
        source: str | PathLike[str] | DataSettings | Dataset = "demo",
        evaluation: EvalSettings | None = None,
        **settings: Any,
    ) -> None:
        super().__init__()
        if isinstance(source, str | PathLike):
            source = DataSettings(name=fspath(source))
        train_on = settings.pop("train_on", getattr(source, "train_on", "train"))
        if isinstance(source, DataSettings):
            source = load_dataset(replace(source, train_on=train_on, **settings))
        elif settings:
            raise TypeError("A loaded Dataset is already split, so it takes no settings.")
        self.dataset, self.evaluation = source, evaluation or EvalSettings()
        self.has_valid = train_on == "train" and len(source.valid) > 0
        self.has_test = train_on != "all"
        self.train_data = self._training_split = TrainData.of(source)
        self.revealed = torch.tensor(source.revealed)
        """The histories of the held-out users whom the model does not train on."""
        if train_on != "train":
            self._train_also_on(source.valid, *[source.test] * (train_on == "all"))

    def _train_also_on(self, *splits: Indices) -> None:
        more = torch.cat([*map(torch.tensor, splits)])
        joins = torch.isin(self.revealed[:, 0], more[:, 0])
        rows = torch.cat([self.train_data.interactions, more, self.revealed[joins]])
        self.train_data = replace(self.train_data, interactions=unique_rows(rows)[0])
        self.revealed = self.revealed[~joins]

    @classmethod
    def from_frames(cls, *args: Any, evaluation: EvalSettings | None = None, **kwargs: Any) -> Self:
        """Build from data frames; see `lecf_bench.data.load.from_frames` for the arguments."""
        return cls(from_frames(*args, **kwargs), evaluation)

    def _held_out(self, target: Tensor, seen: Tensor, depth: int = 0) -> HeldOut:
        known: Any = {"trained": self.train_data, "revealed": self.revealed}
        return HeldOut(self._training_split, target, seen, self.evaluation, depth, **known)

    @cached_property
    def valid(self) -> HeldOut:
        require(self.has_valid, "There is no validation split: the model trains on its rows.")
        seen = torch.cat([self.train_data.interactions, self.revealed])
        target = torch.tensor(self.dataset.valid)
        has_history = torch.isin(target[:, 0], seen[:, 0])  # no figure reads the others
        return self._held_out(target[has_history], seen)

    @cached_property
    def seen(self) -> Tensor:
        """The rows that the test and recommendations leave out."""
        valid = [torch.tensor(self.dataset.valid)] * self.has_valid
        return torch.cat([self.train_data.interactions, self.revealed, *valid])

    @cached_property
    def test(self) -> HeldOut:
        require(self.has_test, "There is no test split: the model trains on everything.")
        return self._held_out(torch.tensor(self.dataset.test), self.seen, DEPTH)

    def train_dataloader(self) -> Batches:
        trainer = self.trainer
        if trainer is None:
            raise RuntimeError("Batches depend on the model: pass this module to Trainer.fit.")
        model: Any = trainer.lightning_module
        return Batches(
            self.train_data,
            model.phases(),
            seed=model.seed,
            epoch=lambda: trainer.current_epoch,
            device=model.device,
            rank=trainer.global_rank,
            world_size=trainer.world_size,
        )

    # A split is one batch, so that a model propagates once per evaluation.
    # It comes in a set, since Lightning would read a list as a list of loaders.
    def val_dataloader(self) -> set[HeldOut]:
        return {self.valid} if self.has_valid else set()

    def test_dataloader(self) -> set[HeldOut]:
        return {self.test}

    def transfer_batch_to_device(
        self, batch: Any, device: torch.device, dataloader_idx: int
    ) -> Any:
        return batch
