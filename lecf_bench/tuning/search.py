"""Running a W&B sweep file with no account, on one machine or on many."""

import gc
import hashlib
import json
import math
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock
from optuna.pruners import BasePruner, NopPruner

from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.registry import MODELS, code_of
from lecf_bench.runs import cluster
from lecf_bench.runs.config import RunConfig, require_one_device, resolve
from lecf_bench.runs.identity import changes, identity
from lecf_bench.runs.monitor import EpochRow
from lecf_bench.runs.tracking import Tracker, tracked
from lecf_bench.runs.training import Training, check_suits
from lecf_bench.support import pool
from lecf_bench.support.dotted import flatten, parse_overrides
from lecf_bench.support.errors import DivergedError, InputError, require
from lecf_bench.support.files import write_json
from lecf_bench.support.signals import check_ctrl_c, remembering_ctrl_c
from lecf_bench.support.stored import FORMAT, read_stored
from lecf_bench.support.workers import Part, folder_name, progress, reason, say
from lecf_bench.tuning import migrations
from lecf_bench.tuning.outcome import SweepOutcome, conclude
from lecf_bench.tuning.pruning import OutOfReach, halving
from lecf_bench.tuning.space import Point
from lecf_bench.tuning.sweep_file import SweepFile, read_sweep_file
from lecf_bench.tuning.trials import SharedTrials, Trial, read_trials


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
    workers: int = 1,
    storage: str | None = None,
    prune: bool = True,
    wandb: bool = False,
) -> SweepOutcome:
    """Run what is left of a sweep's `trials`. Other workers may share `out` or `storage`.

    The `seed` setting seeds both the search and every trial's model.
    """
    spec, given = read_sweep_file(file), flatten(overrides or {})
    for key in given:
        require(key not in spec.space.parameters, f"{file} searches {key}; change it there.")
    spec = replace(
        spec,
        data=data or given.get("data.name") or spec.data,
        files=[*spec.files, *map(str, files)],
        overrides=pool.threads_each(workers) | spec.overrides | given,
    )
    options: Any = {"trials": trials, "storage": storage, "prune": prune, "wandb": wandb}
    search = Search(spec, out, **options)
    with pool.helpers(workers - 1, _help, spec, search.folder, options):
        search.run()
    search.run()  # whatever a helper left when it died
    return search.conclude()


def _help(spec: SweepFile, folder: Path, options: Any) -> None:
    Search(spec, folder, **options).run()


class _Pruned(Exception):
    pass


class Search:
    """One worker's part in a sweep."""

    def __init__(
        self,
        spec: SweepFile,
        out: str | Path | None,
        *,
        trials: int | None,
        storage: str | None,
        prune: bool,
        wandb: bool,
        data: KGDataModule | None = None,
    ) -> None:
        self.spec, self.prune, self.wandb = spec, prune, wandb
        total = min(trials if trials is not None else spec.run_cap or math.inf, spec.space.size)
        require(total > 0, f"--trials must be above 0, not {trials}.")
        require(total < math.inf, f"{spec.path} has no run_cap, so give --trials.")
        for name, parameter in spec.space.parameters.items():  # fail now, not in the last trial
            for value in (parameter.examples[0], parameter.examples[-1]):
                require_one_device(self.config({name: value}))
        self.base = self.config({})
        self.data = data or KGDataModule(self.base.data, self.base.eval)
        require(self.data.has_valid, "A sweep needs a validation split to choose by.")
        check_suits(self.base.model_name, self.data)
        stem = Path(folder_name(self.data.dataset.name), spec.path.stem)
        self.folder = Path(out or "sweeps" / stem)
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            definition = json.dumps(self._agree_with_folder(), sort_keys=True)
            name = f"{stem.as_posix()}/{hashlib.sha256(definition.encode()).hexdigest()[:12]}"
            self.shared = SharedTrials(self.folder, name, self.spec.space, storage)
        self.total = int(min(total, self.spec.space.size))
        self.grid = self.spec.space.grid(self.base.seed) if spec.method == "grid" else []
        self.tried: set[int] = set()
        self.bad_input: InputError | None = None

    def config(self, point: Point) -> RunConfig:
        """Values take the way that they take from a W&B agent: as text, through the parser."""
        spec = self.spec
        swept = parse_overrides(f"{key}={value}" for key, value in point.items())
        config = resolve(spec.model, spec.data, spec.files, spec.overrides | swept, tuned=False)
        return replace(config, trainer={"enable_progress_bar": False, **config.trainer})

    def _agree_with_folder(self) -> dict[str, Any]:
        """All that the trials of one sweep must share. A folder with trials has to have it too."""
        path, earlier = self.folder / "sweep.json", read_trials(self.folder)
        begun = path.exists() and any(trial.status != "failed" for trial in earlier)
        stored = read_stored(path) if begun else {}
        if stored.get("format") == 1:
            self.spec = migrations.as_started(self.spec, stored)
            self.base, stored = self.config({}), migrations.definition(stored)
        spec, settings = self.spec, identity(self.base.to_dict())
        definition = {
            "format": FORMAT,
            **settings,
            **{name: str(parameter) for name, parameter in spec.space.parameters.items()},
            "seed": self.base.seed,
            "fingerprint": self.data.dataset.fingerprint,
            "code": code_of(self.base.model_name),
            "method": spec.method,
            "early_terminate": spec.bands and list(spec.bands),
        }
        if begun:
            defaults = identity(resolve(self.base.model_name, shipped=False).to_dict())
            changed = changes(defaults | stored, definition)
            require(
                not changed, f"{self.folder} holds another sweep: {changed}. Choose a new --out."
            )
        else:
            for trial in earlier:
                (self.folder / "trials" / f"{trial.number}.json").unlink()
            write_json(path, definition)
        return definition

    def run(self) -> None:
        while self.run_next():
            say(progress([self.part()], 1 + len(self.shared.held()), "trials"))

    def part(self) -> Part:
        done = [trial.seconds for trial in self.shared.trials()[: self.total] if trial.done]
        return Part(done, self.total - len(done))

    def is_open(self) -> bool:
        """Whether a trial is running, or is left for this worker."""
        return bool(self.shared.held() or self._untried())

    def _untried(self) -> set[int]:
        done = {trial.number for trial in self.shared.trials() if trial.done}
        return set(range(self.total)) - done - self.tried

    def run_next(self) -> bool:
        """Run the first trial that is neither done nor held by a living worker, if there is one."""
        held, trials = self.shared.held(), {trial.number: trial for trial in self.shared.trials()}
        free = self._untried() - held
        if not free:
            return self.shared.settle() and self.run_next()
        number = min(free)
        point = (
            trials[number].point if number in trials else self._point(number, [*trials.values()])
        )
        trial = Trial(number, point)
        with self.shared.attempt(trial) as attempt:
            if attempt is None:
                return self.run_next()
            self.tried.add(number)
            name = f"{self.base.model_name}, trial {number}"
            say(f"{name}: {' '.join(f'{k}={v}' for k, v in trial.point.items())}")
            self._train(trial, attempt)
            result = trial.error or f"valid {self.base.eval.select} {trial.value:.2%}"
            say(f"{name}: {trial.status} after {trial.epochs} epochs; {result}")
        gc.collect()  # a Trainer and its model refer to each other
        check_ctrl_c()
        return True

    def starts(self) -> list[Point]:
        """The model's defaults, then its authors' published settings, where the space has them."""
        defaults, entry = flatten(self.base.to_dict()), MODELS.get(self.base.model_name)
        published = defaults | flatten({"model": entry.published if entry else {}})
        points = [self.spec.space.nearest(settings) for settings in (defaults, published)]
        return [point for n, point in enumerate(points) if point and point not in points[:n]]

    def _point(self, number: int, trials: list[Trial]) -> Point:
        starts = self.grid or self.starts()
        taken = [trial.point for trial in trials]
        if number < len(starts) and starts[number] not in taken:
            return starts[number]
        results = [
            (trial.point, 0.0 if trial.status == "diverged" else trial.value or 0.0)
            for trial in trials
            if trial.done and self.spec.method == "bayes"
        ]
        reserved = starts[number + 1 :]
        return self.spec.space.draw(f"{self.base.seed}/{number}", results, taken + reserved)

    def _pruner(self, config: RunConfig) -> BasePruner:
        if self.prune and self.spec.bands:
            return halving(*self.spec.bands)
        whole = self.grid or not self.prune
        return NopPruner() if whole else OutOfReach(config.trainer["max_epochs"])

    def _train(self, trial: Trial, attempt: int) -> None:
        started, select = time.perf_counter(), self.base.eval.select

        def on_epoch(row: EpochRow) -> None:
            tracker.on_epoch(row)
            trial.epochs = int(row["epoch"])
            if "evaluation_seconds" not in row:
                return
            best, trainer = training.monitor.best, training.trainer
            trial.value, trial.tie_break = self.base.eval.merit(best["valid"])
            trial.best_epoch = best["best_epoch"]
            trial.curve.append((trial.epochs, trial.value))
            figure = trial.value if self.spec.bands else row[f"valid/{select}"]
            behind = self.shared.report(attempt, trial.epochs, figure, pruner.prune)
            if behind and not (trainer.should_stop or trial.epochs == trainer.max_epochs):
                raise _Pruned

        tracker, group = Tracker(), f"{self.data.dataset.name}/{self.spec.path.stem}"
        with ExitStack() as logging:
            try:
                config = self.config(trial.point)
                tracker = logging.enter_context(tracked(config, self.wandb, group))
                pruner, training = self._pruner(config), Training(config, self.data, on_epoch)
                summary = training.run()
            except _Pruned:
                trial.status = "pruned"
            except DivergedError as error:
                trial.status, trial.error = "diverged", reason(error)
            except Exception as error:
                trial.status, trial.error = "failed", reason(error)
                self.bad_input = error if isinstance(error, InputError) else self.bad_input
            else:
                trial.status = "finished"
                trial.value, trial.tie_break = self.base.eval.merit(summary["valid"])
                trial.best_epoch, trial.converged = summary["best_epoch"], summary["converged"]
            trial.seconds = round(time.perf_counter() - started, 1)
            tracker.conclude({"trial": trial.number, "status": trial.status})

    def conclude(self) -> SweepOutcome:
        with FileLock(self.folder / ".lock"):  # the last worker here writes the complete result
            outcome = conclude(self.shared, self.config, self.data.dataset)
        if self.bad_input and not any(trial.done for trial in outcome.trials):
            raise self.bad_input
        return outcome
