"""Logging a run to Weights & Biases, when asked to or under a sweep agent."""

import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from lecf_bench.runs import cluster
from lecf_bench.runs.config import RunConfig
from lecf_bench.runs.monitor import EpochRow
from lecf_bench.runs.training import Training
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import DivergedError, InputError
from lecf_bench.support.signals import forget_ctrl_c, handling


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

    def finish(self, exit_code: int) -> None:
        if self.run:
            self.run.finish(exit_code)
            self.run = None


@contextmanager
def tracked(config: RunConfig, enabled: bool = True, group: str | None = None) -> Iterator[Tracker]:
    """A W&B run for the length of the block. Of several processes, only the first logs."""
    if not (enabled and cluster.is_first(config.trainer)):
        yield Tracker()
        return
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    try:
        run = wandb.init(
            project=os.environ.get("WANDB_PROJECT", "lecf-bench"),
            group=group,
            config=flatten(config.to_dict()),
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
        tracker.finish(exit_code)


def agent_trial(config: RunConfig) -> dict[str, Any] | None:
    """Train for a sweep agent: no files and no test figures. Only the first process returns.

    An agent quits after a few failures. So divergence is a result, and so is being stopped, which
    is how W&B prunes: the agent sends SIGTERM, or the run interrupts itself.
    """
    record: dict[str, Any] = {}
    with handling(signal.SIGTERM, _stop), tracked(config) as tracker:
        try:
            training = Training(config, on_epoch=tracker.on_epoch)
            record["fingerprint"] = training.data.dataset.fingerprint
            record |= {"status": "finished", **training.run()}
        except DivergedError as error:
            record |= {"status": "diverged", "error": str(error), config.eval.objective: 0.0}
        except (KeyboardInterrupt, SystemExit):
            forget_ctrl_c()
            record |= {"status": "pruned", "error": "The trial was stopped early."}
        with handling(signal.SIGTERM, lambda *_: None), handling(signal.SIGINT, lambda *_: None):
            tracker.conclude(record)
            tracker.finish(0)
    return record if cluster.is_first(config.trainer) else None


def _stop(number: int, frame: Any) -> None:
    raise SystemExit(0)
