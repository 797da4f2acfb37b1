"""The one LightningDataModule."""

from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from typing import Any, Self

import lightning as L
import torch

from lecf_bench.data.dataset import Dataset
from lecf_bench.data.load import from_frames, load_dataset
from lecf_bench.data.settings import DataSettings
from lecf_bench.data.training import TrainData
from lecf_bench.evaluation.held_out import HeldOut
from lecf_bench.evaluation.ranks import DEPTH
from lecf_bench.evaluation.settings import EvalSettings
from lecf_bench.modeling.batches import Batches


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
        if isinstance(source, DataSettings):
            source = load_dataset(replace(source, **settings))
        elif settings:
            raise TypeError("A loaded Dataset is already split, so it takes no settings.")
        self.dataset = source
        self.evaluation = evaluation or EvalSettings()
        self.train_data = TrainData.of(source)

    @classmethod
    def from_frames(cls, *args: Any, evaluation: EvalSettings | None = None, **kwargs: Any) -> Self:
        """Build from data frames; see `lecf_bench.data.load.from_frames` for the arguments."""
        return cls(from_frames(*args, **kwargs), evaluation)

    @cached_property
    def valid(self) -> HeldOut:
        data = self.train_data
        target = torch.tensor(self.dataset.valid)
        target = target[data.user_degree()[target[:, 0]] > 0]  # no figure reads the others
        return HeldOut(data, target, data.interactions, self.evaluation)

    @cached_property
    def test(self) -> HeldOut:
        data = self.train_data
        seen = torch.cat([data.interactions, torch.tensor(self.dataset.valid)])
        return HeldOut(data, torch.tensor(self.dataset.test), seen, self.evaluation, DEPTH)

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
        return {self.valid}

    def test_dataloader(self) -> set[HeldOut]:
        return {self.test}

    def transfer_batch_to_device(
        self, batch: Any, device: torch.device, dataloader_idx: int
    ) -> Any:
        return batch
