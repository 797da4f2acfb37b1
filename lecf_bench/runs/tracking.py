"""Logging a run to Weights & Biases, when asked to or under a sweep agent."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from lightning.pytorch.utilities import rank_zero_only

from lecf_bench.runs.config import RunConfig
from lecf_bench.runs.monitor import OBJECTIVE, EpochRow
from lecf_bench.runs.training import Training
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import DivergedError, InputError


def under_agent() -> bool:
    return bool(os.environ.get("WANDB_SWEEP_ID"))


class Tracker:
    """Passes figures to a W&B run; without one it does nothing."""

    def __init__(self, run: Any = None) -> None:
        self.run = run

    def on_epoch(self, row: EpochRow) -> None:
        if self.run:
            self.run.log(dict(row), step=int(row["epoch"]), commit=True)

    def conclude(self, record: Mapping[str, Any]) -> None:
        """Put the chosen checkpoint's figures in place of the last epoch's."""
        if self.run:
            apart = ("config", "versions", "hardware", "format")
            summary = flatten({key: value for key, value in record.items() if key not in apart})
            self.run.summary.update({key.replace(".", "/"): v for key, v in summary.items()})


@contextmanager
def tracked(config: RunConfig, enabled: bool = True) -> Iterator[Tracker]:
    """A W&B run for the length of the block. Of several processes, only the first logs."""
    rank = rank_zero_only.rank  # type: ignore[attr-defined]
    if not enabled or rank or os.environ.get("NODE_RANK", "0") != "0":
        yield Tracker()
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    try:
        run = wandb.init(
            project=os.environ.get("WANDB_PROJECT", "lecf-bench"), config=flatten(config.to_dict())
        )
    except wandb.Error as error:
        raise InputError(
            f"W&B did not start: {error} To log without an account, set WANDB_MODE=offline."
        ) from error
    tracker, exit_code = Tracker(run), 1
    try:
        yield tracker
        exit_code = 0
    finally:
        run.finish(exit_code)


def agent_trial(config: RunConfig) -> dict[str, Any] | None:
    """Train for a sweep agent: no files and no test figures. Only the first process returns.

    Divergence is a result, not a failure, since an agent quits after a few failures.
    """
    with tracked(config) as tracker:
        training = Training(config, on_epoch=tracker.on_epoch)
        record: dict[str, Any] = {"fingerprint": training.data.dataset.fingerprint}
        try:
            record |= {"status": "finished", **training.run()}
        except DivergedError as error:
            record |= {"status": "diverged", "error": str(error), OBJECTIVE: 0.0}
        tracker.conclude(record)
    return record if training.trainer.is_global_zero else None
