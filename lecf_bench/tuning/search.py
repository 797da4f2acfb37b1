"""Running a W&B sweep file on this machine, with no account."""

import gc
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.registry import code_of
from lecf_bench.runs import cluster
from lecf_bench.runs.config import RunConfig, require_one_device, resolve
from lecf_bench.runs.identity import identity
from lecf_bench.runs.monitor import EpochRow
from lecf_bench.runs.training import Training
from lecf_bench.support.dotted import flatten, parse_overrides
from lecf_bench.support.errors import DivergedError, InputError, require
from lecf_bench.support.signals import check_ctrl_c, remembering_ctrl_c
from lecf_bench.support.workers import folder_name, reason, say
from lecf_bench.tuning.ledger import Ledger, Trial
from lecf_bench.tuning.outcome import SweepOutcome, conclude
from lecf_bench.tuning.space import Point
from lecf_bench.tuning.sweep_file import SweepFile, read_sweep_file


@remembering_ctrl_c()
@cluster.requeueing()
def sweep(
    file: str | Path,
    data: str | None = None,
    *,
    trials: int | None = None,
    out: str | Path | None = None,
    files: Sequence[str | Path] = (),
    overrides: Mapping[str, Any] | None = None,
) -> SweepOutcome:
    """Run what is left of a sweep's `trials`. Other workers may share `out` at the same time.

    The `seed` setting seeds both the search and every trial's model.
    """
    spec = read_sweep_file(file)
    given = flatten(overrides or {})
    for key in given:
        require(key not in spec.space.parameters, f"{file} searches {key}; change it there.")
    total = min(trials if trials is not None else spec.run_cap or math.inf, spec.space.size)
    require(total > 0, f"--trials must be above 0, not {trials}.")
    require(total < math.inf, f"{file} has no run_cap, so give --trials.")
    spec = replace(
        spec,
        data=data or given.get("data.name") or spec.data,
        files=[*spec.files, *map(str, files)],
        overrides=spec.overrides | given,
    )
    search = _Search(spec)
    name = folder_name(search.data.dataset.name)
    ledger = Ledger(Path(out or Path("sweeps", name, Path(file).stem)), search.definition())

    tried: set[int] = set()
    while search.run_next(ledger, int(total), tried):
        gc.collect()  # a Trainer and its model refer to each other
        check_ctrl_c()
    outcome = conclude(ledger, search.config, search.data.dataset.fingerprint)
    if search.bad_input and not any(trial.done for trial in outcome.trials):
        raise search.bad_input
    return outcome


class _Pruned(Exception):
    pass


class _Search:
    def __init__(self, spec: SweepFile) -> None:
        self.spec = spec
        self.base = self.config({})
        for name, parameter in spec.space.parameters.items():  # fail now, not in the last trial
            for value in (parameter.examples[0], parameter.examples[-1]):
                require_one_device(self.config({name: value}))
        self.grid = spec.space.grid(self.base.seed) if spec.method == "grid" else []
        self.data = KGDataModule(self.base.data, self.base.eval)
        self.bad_input: InputError | None = None

    def config(self, point: Point) -> RunConfig:
        """Values take the way that they take from a W&B agent: as text, through the parser."""
        spec = self.spec
        swept = parse_overrides(f"{key}={value}" for key, value in point.items())
        config = resolve(spec.model, spec.data, spec.files, spec.overrides | swept, tuned=False)
        return replace(config, trainer={"enable_progress_bar": False, **config.trainer})

    def definition(self) -> dict[str, Any]:
        """All that the trials of one sweep must share."""
        spec = self.spec
        return {
            **identity(self.base.to_dict()),
            **{name: str(parameter) for name, parameter in spec.space.parameters.items()},
            "seed": self.base.seed,
            "fingerprint": self.data.dataset.fingerprint,
            "code": code_of(self.base.model_name),
            "method": spec.method,
            "early_terminate": f"at epochs {spec.pruning.bands[:8]} with eta {spec.pruning.eta}",
        }

    def run_next(self, ledger: Ledger, total: int, tried: set[int]) -> bool:
        """Run the first trial that is neither done nor held by a living worker, if there is one."""
        done = {trial.number for trial in ledger.trials() if trial.done}
        for number in sorted(set(range(total)) - done - tried):
            with ledger.claim(number) as mine:
                if not mine:
                    continue
                tried.add(number)
                with ledger.lock:  # two workers must not choose the same point
                    earlier = ledger.get(number)
                    trial = Trial(number, earlier.point if earlier else self._point(number, ledger))
                    ledger.save(trial)
                name = f"Trial {number} of 0-{total - 1}"
                say(f"{name}: {' '.join(f'{k}={v}' for k, v in trial.point.items())}")
                self._train(trial, ledger)
                ledger.save(trial)
                result = trial.error or f"valid {self.base.eval.select} {trial.value:.2%}"
                say(f"{name}: {trial.status} after {trial.epochs} epochs; {result}")
                return True
        return False

    def _point(self, number: int, ledger: Ledger) -> Point:
        if self.grid:
            return self.grid[number]
        space, trials = self.spec.space, ledger.trials()
        defaults = space.nearest(flatten(self.base.to_dict()))
        if defaults and number == 0:
            return defaults
        results = [
            (trial.point, 0.0 if trial.status == "diverged" else trial.value or 0.0)
            for trial in trials
            if trial.done and self.spec.method == "bayes"
        ]
        taken = [trial.point for trial in trials] + ([defaults] if defaults else [])
        return space.draw(f"{self.base.seed}/{number}", results, taken)

    def _train(self, trial: Trial, ledger: Ledger) -> None:
        pruning, started = self.spec.pruning, time.perf_counter()

        def on_epoch(row: EpochRow) -> None:
            trial.epochs = int(row["epoch"])
            if "evaluation_seconds" not in row:
                return
            best = training.monitor.best
            trial.value, trial.tie_break = self.base.eval.merit(best["valid"])
            trial.best_epoch = best["best_epoch"]
            trial.curve.append((trial.epochs, trial.value))
            ending = training.trainer.should_stop or trial.epochs == training.trainer.max_epochs
            if pruning.due(trial.curve) and not ending:
                others = [t.curve for t in ledger.trials() if t.status in ("finished", "pruned")]
                if pruning.stops(trial.curve, others):
                    raise _Pruned

        try:
            training = Training(self.config(trial.point), self.data, on_epoch)
            summary = training.run()
        except _Pruned:
            trial.status = "pruned"
        except DivergedError as error:
            trial.status, trial.error = "diverged", reason(error)
        except Exception as error:
            trial.status, trial.error = "failed", reason(error)
            if isinstance(error, InputError):
                self.bad_input = error
        else:
            trial.status = "finished"
            trial.value, trial.tie_break = self.base.eval.merit(summary["valid"])
            trial.best_epoch, trial.converged = summary["best_epoch"], summary["converged"]
        trial.seconds = round(time.perf_counter() - started, 1)
