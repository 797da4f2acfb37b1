"""Training one model under the protocol, with Lightning's Trainer."""

import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

import lightning as L
from lightning.pytorch.utilities.exceptions import MisconfigurationException, SIGTERMException

from lecf_bench.evaluation.held_out import Evaluation, HeldOut
from lecf_bench.modeling.checkpoints import Checkpoints
from lecf_bench.modeling.closed_form import ClosedForm
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.recommender import Recommender
from lecf_bench.modeling.registry import model_class, needs_graph
from lecf_bench.runs import cluster
from lecf_bench.runs.config import RunConfig, resolve
from lecf_bench.runs.monitor import EpochRow, Monitor
from lecf_bench.runs.progress import Progress
from lecf_bench.runs.records import Trained
from lecf_bench.runs.trainer import make_trainer
from lecf_bench.support import machine
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.memory import explaining_exhaustion
from lecf_bench.support.stored import BEST, LAST
from lecf_bench.support.workers import say


def build_model(name: str, data: KGDataModule, seed: int = 0, **settings: Any) -> Recommender:
    """A model with the settings that `fit` would give it on this data, and any changes."""
    config = resolve(name, data.dataset.name, overrides={"model": settings})
    check_suits(name, data)
    return model_class(name)(data.train_data, config.model, seed)


def unsuited(name: str, data: KGDataModule) -> str:
    """Why the model cannot run on this data; empty if it can."""
    if data.dataset.report.get("lacks_graph") and needs_graph(name):
        return (
            f"{name} needs a graph, and {data.dataset.name} has none. Add items.csv, kg.csv or "
            "kg_final.txt, or take a model that needs none, such as kg-paths or lightgcn."
        )
    if len(data.revealed) and not model_class(name).ranks_histories():
        return f"{name} can rank only for the users it was trained on, and this split's are new."
    return ""


def check_suits(name: str, data: KGDataModule) -> None:
    reason = unsuited(name, data)
    require(not reason, reason)
    if data.has_valid:
        _ = data.valid  # a split that cannot be evaluated fails before any training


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
        check_suits(config.model_name, self.data)
        self.checkpoints = Checkpoints(config.model_name, self.data.dataset.fingerprint)
        self.monitor = Monitor(config, self.checkpoints, on_epoch)
        show = config.trainer.get("enable_progress_bar", True) and cluster.is_first(config.trainer)
        progress: list[L.Callback] = [Progress(self.monitor)] if show else []
        limits = config.trainer | ({} if self.data.has_valid else {"limit_val_batches": 0})
        self.trainer = make_trainer(limits, [*progress, self.monitor], self.checkpoints)
        started = time.perf_counter()
        cls = model_class(config.model_name)
        self.model = cls(self.data.train_data, config.model, config.seed)
        self.build_seconds = time.perf_counter() - started
        require(
            isinstance(self.model, ClosedForm) or any(True for _ in self.model.parameters()),
            f"{config.model_name} has no parameter to train. Create one in build, or make the "
            "model a lecf_bench.ClosedForm.",
        )
        self._last: Path | None = None

    def restore(self, folder: Path) -> str | None:
        """Prepare to continue from the checkpoints in `folder`. Returns the code that made them."""
        checkpoints, limits = self.checkpoints, self.config.trainer
        best = checkpoints.load_checkpoint(folder / BEST) if (folder / BEST).exists() else {}
        if not (folder / LAST).exists():
            return best.get("code")
        last = checkpoints.load_checkpoint(folder / LAST)
        history = last["callbacks"]["Monitor"]["history"]
        epochs = max(len(history), best.get("best_epoch", 0))
        for key, done in (("max_epochs", epochs), ("max_steps", last["global_step"])):
            require(
                limits.get(key, done) >= done,
                f"{folder} has already trained for {done} {key.removeprefix('max_')}, so "
                f"trainer.{key} cannot be {limits.get(key)}. Start a new run for a shorter one.",
            )
        # Before the first validation, best.ckpt holds only where a shorter run ended.
        if any("evaluation_seconds" in row for row in history):
            self.monitor.best = best or checkpoints.load_checkpoint(folder / BEST)
        self._last = folder / LAST
        checkpoints.opened[self._last] = last
        if last["code"].rpartition("+")[2] != checkpoints.code:  # a run of both versions
            checkpoints.code = f"{last['code']}+{checkpoints.code}"
        else:
            checkpoints.code = last["code"]
        return last["code"]

    def run(self, folder: Path | None = None) -> Trained:
        """Train, with checkpoints in `folder`. Whatever ends it, the best weights are saved."""
        monitor, trainer = self.monitor, self.trainer
        monitor.folder = folder
        if not (self.data.has_valid or isinstance(self.model, ClosedForm)):
            say(f"Without validation, training takes trainer.max_epochs: {trainer.max_epochs}.")
        try:
            self._fit()
        except BaseException:
            with suppress(OSError):
                monitor.save_best(trainer)
                monitor.save_history(trainer)
            raise
        self.model.to(trainer.strategy.root_device)
        if not self.data.has_valid:
            monitor.keep(self.model, {}, len(monitor.history))
        elif not monitor.best:  # training ended before its first validation
            metrics = self.evaluate(self.data.valid).metrics
            monitor.consider(self.model, metrics, len(monitor.history))
        monitor.save_best(trainer)
        self.model.load_state_dict(monitor.best["state_dict"])
        return self._summary()

    def _fit(self) -> None:
        handler = signal.getsignal(signal.SIGINT)
        try:
            with cluster.requeueing(), explaining_exhaustion():
                self.trainer.fit(
                    self.model, datamodule=self.data, ckpt_path=self._last, weights_only=True
                )
        except MisconfigurationException as error:
            raise InputError(f"Lightning refuses this run: {error}") from error
        except SIGTERMException:  # it would exit with status 0, as if the run had finished
            raise SystemExit(128 + signal.SIGTERM) from None
        except SystemExit as error:
            if not isinstance(error.__context__, KeyboardInterrupt):
                raise
            signal.signal(signal.SIGINT, handler)  # Lightning leaves Ctrl-C switched off
            raise KeyboardInterrupt from None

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
            "converged": fixed or self.monitor.out_of_patience or not self.data.has_valid,
            "seconds_per_epoch": self.build_seconds * fixed + median(seconds),
            "seconds_per_evaluation": median(ranking) if ranking else None,
            "seconds_to_best": self.build_seconds + sum(seconds[: self.monitor.best["best_epoch"]]),
            "seconds": self.build_seconds + sum(seconds) + sum(ranking),
            "peak_memory_mb": machine.peak_memory_mb(),
        }
