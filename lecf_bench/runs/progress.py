"""A progress bar on standard error; off a terminal, a line per validation."""

import sys
from typing import Any

import lightning as L
from tqdm import tqdm

from lecf_bench.runs.monitor import Monitor


class Progress(L.Callback):
    def __init__(self, monitor: Monitor) -> None:
        self.monitor = monitor
        self.bar: tqdm | None = None

    def on_train_start(self, trainer: L.Trainer, pl_module: Any) -> None:
        self.bar = tqdm(unit="step", leave=False, dynamic_ncols=True, disable=None)

    def on_train_epoch_start(self, trainer: L.Trainer, pl_module: Any) -> None:
        assert self.bar is not None
        self.bar.set_description(f"Epoch {trainer.current_epoch + 1}", refresh=False)
        self.bar.reset(trainer.num_training_batches)

    def on_train_batch_end(self, *args: Any, **kwargs: Any) -> None:
        assert self.bar is not None
        self.bar.update()

    def on_validation_end(self, trainer: L.Trainer, pl_module: Any) -> None:
        assert self.bar is not None
        key = self.monitor.settings.select
        now = pl_module.evaluation.metrics[key]
        best = max(now, self.monitor.best.get("valid", {}).get(key, 0))
        text = f"valid {key} {now:.2%}, best {best:.2%}"
        if self.bar.disable:
            print(f"Epoch {trainer.current_epoch + 1}: {text}", file=sys.stderr)
        self.bar.set_postfix_str(text)

    def on_train_end(self, *args: Any) -> None:
        if self.bar is not None:
            self.bar.close()

    on_exception = on_train_end  # type: ignore[assignment]
