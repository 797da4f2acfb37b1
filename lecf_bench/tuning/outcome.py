"""What a sweep leaves behind: its table of trials and its best settings."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from lecf_bench.data.dataset import Dataset
from lecf_bench.evaluation.settings import HEADLINE
from lecf_bench.runs.config import HARDWARE, TUNING, RunConfig
from lecf_bench.support.files import delimited, write_text
from lecf_bench.support.stored import BEST_SETTINGS, TRIALS
from lecf_bench.tuning.space import Point
from lecf_bench.tuning.trials import SharedTrials, Trial, read_trials


@dataclass(frozen=True)
class SweepOutcome:
    folder: Path
    trials: list[Trial]
    best: Trial | None
    """The best finished trial. `best.yaml` exists if there is one."""
    config: RunConfig | None
    """The settings of `best`."""
    edges: list[str]
    """A sentence for each of them that lies at an end of its range."""
    split: str

    def table(self, figure: Callable[[float], Any] = float) -> list[list[Any]]:
        names = list(self.trials[0].point) if self.trials else []
        select = self.config.eval.select if self.config else HEADLINE
        head = ["trial", "status", f"valid/{select}", "best_epoch", "epochs", "seconds", *names]
        return [head] + [
            [
                trial.number,
                "out of epochs" if trial.converged is False else trial.status,
                "" if trial.value is None else figure(trial.value),
                trial.best_epoch or "",
                trial.epochs,
                trial.seconds,
                *(str(trial.point[name]) for name in names),
            ]
            for trial in self.trials
        ]


def conclude(
    shared: SharedTrials, config_of: Callable[[Point], RunConfig], dataset: Dataset
) -> SweepOutcome:
    folder, trials = shared.folder, shared.trials()
    saved = {trial.number for trial in read_trials(folder) if trial.done}
    for trial in trials:
        if trial.done and trial.number not in saved:  # by a worker with a folder of its own
            shared.save(trial)
    finished = [trial for trial in trials if trial.status == "finished"]
    best = max(finished, key=lambda trial: (trial.value or 0, trial.tie_break), default=None)
    config = config_of(best.point) if best else None
    edges = shared.space.edges(best.point) if best else []
    outcome = SweepOutcome(folder, trials, best, config, edges, dataset.report["split"])
    write_text(folder / TRIALS, delimited(outcome.table()))
    if best and config:
        config.tuning_trials = sum(trial.done for trial in trials)
        config.tuned_model, config.tuned_on = config.model_name, dataset.fingerprint
        notes = [
            f"Validation {config.eval.select} {best.value:.2%}, in trial {best.number}.",
            *edges,
        ]
        write_text(
            folder / BEST_SETTINGS, "".join(f"# {note}\n" for note in notes) + _settings(config)
        )
    return outcome


def _settings(config: RunConfig) -> str:
    """Every setting of the model and its training, and none of the data, seed or machine."""
    values = config.to_dict()
    del values["model"]["name"]
    values["trainer"] = {k: v for k, v in config.trainer.items() if f"trainer.{k}" not in HARDWARE}
    values["eval"] = {"select": config.eval.select} if config.eval.select != HEADLINE else {}
    keys = (*TUNING, "patience", "eval", "trainer", "model")
    return yaml.safe_dump({key: values[key] for key in keys if values[key]}, sort_keys=False)
