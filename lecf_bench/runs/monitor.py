"""Following a training run: its history, its best weights, early stopping and saving."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lightning as L
from lightning.pytorch.callbacks import Checkpoint

from lecf_bench.modeling.checkpoints import Checkpoints
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.settings import RankingSettings
from lecf_bench.runs.config import RunConfig
from lecf_bench.runs.stopping import LEAST_RATE, has_stalled, validation_gap
from lecf_bench.support.files import write_columns
from lecf_bench.support.signals import check_ctrl_c
from lecf_bench.support.stored import BEST, EPOCHS, LAST

EpochRow = dict[str, float]
"""`epoch` (from 1), `loss` and `seconds`; after a validation also `evaluation_seconds`,
`valid/<metric>` and `valid/best_<eval.select>`. Last comes what the model logged."""

_OWN_COLUMNS = ("epoch", "loss", "seconds", "evaluation_seconds")

SAVING_SHARE = 0.05
"""Checkpoints are written after every epoch, or as often as keeps them to this share of time."""


class Monitor(Checkpoint):
    """Reads validation figures only. Without a `folder` it writes nothing."""

    def __init__(
        self,
        config: RunConfig,
        checkpoints: Checkpoints,
        on_epoch: Callable[[EpochRow], None] | None,
    ) -> None:
        self.patience, self.settings = config.patience, config.eval
        self.lr_decay = config.model.lr_decay if isinstance(config.model, RankingSettings) else 1
        self.spaces_validations = "check_val_every_n_epoch" not in config.trainer
        self.checkpoints, self.on_epoch = checkpoints, on_epoch
        self.folder: Path | None = None
        self.history: list[EpochRow] = []
        self.best: dict[str, Any] = {}
        """The content of best.ckpt."""
        self._row: EpochRow = {}
        self._best_saved = False
        self._next_save = 0.0

    def state_dict(self) -> dict[str, Any]:
        return {"history": self.history}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.history = state_dict["history"]

    @property
    def out_of_patience(self) -> bool:
        """Whether the latest epoch was validated, and long enough after the best one."""
        row = self.history[-1] if self.history else {}
        if "evaluation_seconds" not in row:
            return False
        epoch, best_epoch, key = int(row["epoch"]), self.best["best_epoch"], self.settings.select
        if self.patience:
            return epoch - best_epoch >= self.patience
        figures = [row[f"valid/{key}"] for row in self.history if "evaluation_seconds" in row]
        rate_left = self.lr_decay**epoch
        return rate_left < LEAST_RATE or has_stalled(epoch, best_epoch, figures)

    def on_train_start(self, trainer: L.Trainer, pl_module: Any) -> None:
        closed_form = isinstance(pl_module, ClosedForm)
        trainer.should_stop = self.out_of_patience or (closed_form and bool(self.history))

    def on_train_epoch_start(self, trainer: L.Trainer, pl_module: Any) -> None:
        self._row = {"epoch": trainer.current_epoch + 1}
        if self.spaces_validations:
            trainer.check_val_every_n_epoch = validation_gap(trainer.current_epoch + 1)
        self._started = time.perf_counter()

    def _end_training_pass(self, model: Any) -> None:
        if "loss" not in self._row:
            self._row["loss"] = model.epoch_loss()
            self._row["seconds"] = time.perf_counter() - self._started

    def on_validation_start(self, trainer: L.Trainer, pl_module: Any) -> None:
        self._end_training_pass(pl_module)
        self._started = time.perf_counter()

    def on_validation_end(self, trainer: L.Trainer, pl_module: Any) -> None:
        metrics = pl_module.evaluation.metrics
        self._row["evaluation_seconds"] = time.perf_counter() - self._started
        self.consider(pl_module, metrics, int(self._row["epoch"]))
        self._row.update({f"valid/{key}": value for key, value in metrics.items()})
        self._row[self.settings.objective] = self.best["valid"][self.settings.select]

    def consider(self, model: Any, metrics: dict[str, float], epoch: int) -> None:
        """Keep the model's weights if they are the best so far."""
        if not self.best or self.settings.merit(metrics) > self.settings.merit(self.best["valid"]):
            self.keep(model, metrics, epoch)

    def keep(self, model: Any, metrics: dict[str, float], epoch: int) -> None:
        self.best = {
            "state_dict": {k: v.to("cpu", copy=True) for k, v in model.state_dict().items()},
            "hyper_parameters": dict(model.hparams),
            "pytorch-lightning_version": L.__version__,
            "best_epoch": epoch,
            "valid": metrics,
        }
        self._best_saved = False

    def on_train_epoch_end(self, trainer: L.Trainer, pl_module: Any) -> None:
        self._end_training_pass(pl_module)
        for name, value in trainer.callback_metrics.items():
            if name != "train/loss" and name.removeprefix("valid/") not in self.settings.keys:
                self._row[f"model/{name}" if name in _OWN_COLUMNS else name] = float(value)
        self.history.append(self._row)
        trainer.should_stop |= self.out_of_patience
        last = trainer.should_stop or self._row["epoch"] == trainer.max_epochs
        if trainer.strategy.broadcast(last or time.monotonic() >= self._next_save):
            started = time.monotonic()
            self.save(trainer)
            self._next_save = started + (time.monotonic() - started) / SAVING_SHARE
        if self.on_epoch and trainer.is_global_zero:
            self.on_epoch(self._row)
        check_ctrl_c()

    def save(self, trainer: L.Trainer) -> None:
        """Write best.ckpt, then last.ckpt: a crash between the two loses no best weights."""
        if self.folder is None:
            return
        self.save_best(trainer)
        trainer.save_checkpoint(self.folder / LAST, weights_only=False)
        self.save_history(trainer)

    def save_history(self, trainer: L.Trainer) -> None:
        if self.folder and self.history and trainer.is_global_zero:
            keys = dict.fromkeys(key for row in self.history for key in row)
            columns = {key: [row.get(key) for row in self.history] for key in keys}
            write_columns(self.folder / EPOCHS, columns)

    def save_best(self, trainer: L.Trainer) -> None:
        if self.folder and self.best and trainer.is_global_zero and not self._best_saved:
            self.checkpoints.save_checkpoint(self.best, self.folder / BEST)
            self._best_saved = True
