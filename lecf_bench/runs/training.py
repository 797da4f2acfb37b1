"""Training one model under the protocol, with Lightning's Trainer."""

import atexit
import logging
import signal
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import lightning as L
import torch.distributed
from lightning.pytorch.strategies import DDPStrategy
from lightning.pytorch.utilities.exceptions import MisconfigurationException, SIGTERMException

from lecf_bench.evaluation.held_out import Evaluation, HeldOut
from lecf_bench.modeling.checkpoints import Checkpoints
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.registry import model_class
from lecf_bench.runs.config import RunConfig, resolve
from lecf_bench.runs.monitor import EpochRow, Monitor
from lecf_bench.runs.progress import Progress
from lecf_bench.runs.records import Trained
from lecf_bench.support import machine
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.stored import BEST, LAST


def build_model(name: str, data: KGDataModule, seed: int = 0, **settings: Any) -> Recommender:
    """A model with the settings that `fit` would give it on this data, and any changes."""
    config = resolve(name, data.dataset.name, overrides={"model": settings})
    return model_class(name)(data.train_data, config.model, seed)


def _leave_process_group() -> None:
    """Stop Gloo's threads: one that frees a tensor while Python shuts down aborts the process."""
    if torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()


class Training:
    """A model, its data and its Trainer. `run` leaves the model with its best weights.

    It computes no test figure unless asked to, and writes nothing unless given a folder.
    """

    def __init__(
        self,
        config: RunConfig,
        data: KGDataModule | None = None,
        on_epoch: Callable[[EpochRow], None] | None = None,
    ) -> None:
        machine.prepare(config.threads)
        self.config = config
        self.data = data or KGDataModule(config.data, config.eval)
        _ = self.data.valid  # a split that cannot be evaluated fails before any training
        self.checkpoints = Checkpoints(config.model_name, self.data.dataset.fingerprint)
        self.monitor = Monitor(config.patience, self.checkpoints, None, on_epoch)
        self.trainer = self._trainer()
        started = time.perf_counter()
        cls = model_class(config.model_name)
        self.model = cls(self.data.train_data, config.model, config.seed)
        self.build_seconds = time.perf_counter() - started

    def _trainer(self) -> L.Trainer:
        logging.getLogger("lightning.pytorch").setLevel(logging.WARNING)
        logging.getLogger("lightning.fabric").setLevel(logging.WARNING)
        warnings.filterwarnings("ignore", ".*(LeafSpec|GPU available but not used).*")
        options = {"deterministic": self.config.trainer["accelerator"] == "cpu"}
        options.update(self.config.trainer)
        for key in ("max_epochs", "check_val_every_n_epoch", "limit_train_batches", "max_steps"):
            value = options.get(key, 1)
            valid = isinstance(value, int | float) and value > 0
            require(valid, f"trainer.{key} must be a number above 0, not {value!r}.")
        strategy: Any = options.pop("strategy", "auto")
        require(strategy in ("auto", "ddp"), f"trainer.strategy is auto or ddp, not {strategy!r}.")
        if strategy == "ddp" or options["devices"] != 1 or options.get("num_nodes", 1) != 1:
            # A phase may leave parameters unused, and every process builds the same graphs.
            strategy = DDPStrategy(find_unused_parameters=True, broadcast_buffers=False)
            warnings.filterwarnings("ignore", "`broadcast_buffers` is deprecated")
            atexit.register(_leave_process_group)
        show = options.pop("enable_progress_bar", True)
        try:
            trainer = L.Trainer(
                strategy=strategy,
                callbacks=[self.monitor],
                plugins=[self.checkpoints],
                logger=False,
                enable_progress_bar=False,
                enable_model_summary=False,
                num_sanity_val_steps=0,
                use_distributed_sampler=False,
                **options,  # type: ignore[arg-type]
            )
        except (MisconfigurationException, ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"Bad trainer settings: {error}") from error
        if show and trainer.is_global_zero:
            trainer.callbacks.insert(0, Progress(self.monitor))  # type: ignore[attr-defined]
        return trainer

    def run(self, folder: Path | None = None) -> Trained:
        """Train, continuing from the checkpoints in `folder` if it has any."""
        monitor, trainer = self.monitor, self.trainer
        monitor.folder = folder
        last = folder / LAST if folder and (folder / LAST).exists() else None
        if last:
            history = self.checkpoints.load_checkpoint(last)["callbacks"]["Monitor"]["history"]
            # Before the first validation, best.ckpt holds only where a shorter run ended.
            if any("evaluation_seconds" in row for row in history):
                monitor.best = self.checkpoints.load_checkpoint(last.with_name(BEST))
        handler = signal.getsignal(signal.SIGINT)
        try:
            trainer.fit(self.model, datamodule=self.data, ckpt_path=last, weights_only=True)
        except SIGTERMException:  # it would exit with status 0, as if the run had finished
            raise SystemExit(128 + signal.SIGTERM) from None
        except SystemExit as error:
            if not isinstance(error.__context__, KeyboardInterrupt):
                raise
            signal.signal(signal.SIGINT, handler)  # Lightning leaves Ctrl-C switched off
            raise KeyboardInterrupt from None
        self.model.to(trainer.strategy.root_device)
        if not monitor.best:  # training ended before its first validation
            metrics = self.evaluate(self.data.valid).metrics
            monitor.consider(self.model, metrics, len(monitor.history))
        monitor.save_best(trainer)
        self.model.load_state_dict(monitor.best["state_dict"])
        return self._summary()

    def evaluate(self, split: HeldOut) -> Evaluation:
        return self.model.evaluate(split, self.trainer.global_rank, self.trainer.world_size)

    def _summary(self) -> Trained:
        history, fixed = self.monitor.history, isinstance(self.model, ClosedForm)
        seconds = [row["seconds"] for row in history]
        ranking = [row["evaluation_seconds"] for row in history if "evaluation_seconds" in row]
        return {
            "valid": self.monitor.best["valid"],
            "best_epoch": self.monitor.best["best_epoch"],
            "epochs": len(history),
            "converged": fixed or self.monitor.out_of_patience,
            "seconds_per_epoch": self.build_seconds if fixed else median(seconds),
            "seconds_per_evaluation": median(ranking) if ranking else None,
            "seconds_to_best": self.build_seconds + sum(seconds[: self.monitor.best["best_epoch"]]),
            "seconds": self.build_seconds + sum(seconds) + sum(ranking),
            "peak_memory_mb": machine.peak_memory_mb(),
        }
