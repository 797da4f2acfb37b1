"""Tuning several models and training each with several seeds, in OUT/DATA/MODEL/seedN."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lecf_bench.data.frames import as_name
from lecf_bench.data.load import load_dataset
from lecf_bench.modeling.datamodule import KGDataModule
from lecf_bench.modeling.registry import MODELS, model_class
from lecf_bench.runs import cluster
from lecf_bench.runs.config import TUNING, RunConfig, given_layers, require_one_device, resolve
from lecf_bench.runs.folders import in_benchmark
from lecf_bench.runs.records import Record
from lecf_bench.runs.reuse import credit_sweep, ensure_run
from lecf_bench.runs.training import unsuited
from lecf_bench.support import pool
from lecf_bench.support.errors import require, unknown
from lecf_bench.support.signals import check_ctrl_c, remembering_ctrl_c
from lecf_bench.support.stored import SWEEP
from lecf_bench.support.workers import Part, folder_name, progress, reason, say

if TYPE_CHECKING:
    from lecf_bench.tuning.search import Search

_POLL_SECONDS = 1.0


@dataclass(frozen=True)
class Job:
    model: str
    seed: int
    folder: Path
    status: str
    """`finished`, `failed`, or `busy` while another worker has it."""
    record: Record | None = None
    error: str = ""
    split: int = 0
    """Its `data.split_seed`."""


@dataclass(frozen=True)
class _Request:
    data: str | None
    layers: dict[str, list[dict[str, Any]]]
    """The given settings that apply to each model."""
    seeds: list[int]
    splits: int
    skip_unsuited: bool
    """Whether to pass over models that cannot run on this data, as nobody named them."""
    out: Path
    force: bool
    wandb: bool
    tuning: dict[str, Any] | None
    """The options of each model's search."""
    workers: int


@remembering_ctrl_c()
@cluster.requeueing()
def benchmark(
    data: Any = None,
    models: Sequence[str] | None = None,
    seeds: int | Iterable[int] = 3,
    *,
    splits: int = 1,
    out: str | Path = "runs",
    files: Sequence[str | Path | Mapping[str, Any]] = (),
    overrides: Mapping[str, Any] | None = None,
    force: bool = False,
    tune: bool = False,
    trials: int | None = None,
    storage: str | None = None,
    workers: int = 1,
    wandb: bool = False,
) -> list[Job]:
    """Start, resume or skip each run. Other workers may share `out` at the same time.

    A `model.*` setting applies to those of the `models` that have it. A folder that holds a run of
    other settings, data or code is a failure, or under `force` is trained anew. Under `tune`, each
    model first gets a sweep of so many `trials`, in OUT/DATA/MODEL/sweep. With several `splits`,
    that is on the first, and runs go to OUT/DATA/MODEL/splitK/seedN. `data` is as for `resolve`.
    """
    seeds = list(range(seeds) if isinstance(seeds, int) else seeds)
    require(bool(seeds), "--seeds must be above 0.")
    require(splits > 0, "--splits must be above 0.")
    require(tune or (trials is None and not storage), "--trials and --storage go with --tune.")
    quiet = {"trainer.enable_progress_bar": False} if tune or workers > 1 else {}
    layers = [pool.threads_each(workers) | quiet, *given_layers(files, overrides)]
    given = {key: value for layer in layers for key, value in layer.items()}
    require("seed" not in given, "A benchmark sets each run's seed; --seeds gives their number.")
    layers, unnamed = [*layers, {"pooled": True}] if splits > 1 else layers, not models
    unnamed &= "model.name" not in given
    models = list(models or ([given["model.name"]] if "model.name" in given else MODELS))
    require(len(models) == 1 or not given.get("label"), "A label names one model; give --models.")
    tuning = {"trials": trials, "storage": storage, "prune": True, "wandb": wandb} if tune else None
    what = as_name(data), _own(models, layers), seeds, splits, unnamed
    request = _Request(*what, Path(out), force, wandb, tuning, workers)

    work = _Work(request)
    with pool.helpers(workers - 1, _help, request):
        jobs = work.run()
    return work.run() if workers > 1 else jobs  # which collects the helpers' runs


def _own(models: list[str], layers: list[dict]) -> dict[str, list[dict]]:
    own = {m: {f"model.{f.name}" for f in fields(model_class(m).Settings)} for m in models}
    known = set().union(*own.values())
    for key in (key for layer in layers for key in layer):
        if key.startswith("model.") and key not in {*known, "model.name"}:
            raise unknown("setting", key, sorted(known))
    return {
        model: [{k: v for k, v in layer.items() if k not in known - keys} for layer in layers]
        for model, keys in own.items()
    }


def _help(request: _Request) -> None:
    _Work(request).run()


class _Work:
    """One worker's part. Every model's settings are checked before anything trains."""

    def __init__(self, request: _Request) -> None:
        self.request = request
        self.configs = {model: self._config(model) for model in request.layers}
        first = next(iter(self.configs.values()))
        require_one_device(first)
        self.data = KGDataModule(first.data, first.eval)
        self.fingerprints = self._fingerprints(first)
        for model in list(self.configs):
            cause = unsuited(model, self.data)
            require(request.skip_unsuited or not cause, cause)
            if cause:
                say(f"Skipped: {cause}")
                del self.configs[model]
        self.searches = self._searches(request.tuning) if request.tuning else {}
        self.chosen: dict[str, RunConfig] = {}
        self.jobs: dict[tuple[int, int, str], Job] = {}

    def _fingerprints(self, config: RunConfig) -> dict[int, str]:
        """Of each split, by its seed."""
        first, start = self.data.dataset, config.data.split_seed
        found = {start: first.fingerprint}
        for seed in range(start + 1, start + self.request.splits):
            other = load_dataset(replace(config.data, split_seed=seed))
            require(
                not other.report["split"].startswith(("given", "by time", "leave-one-out by time")),
                f"The test split of {first.name} ({first.report['split']}) is not drawn at random. "
                "For --splits, add data.split=random or data.split=user.",
            )
            found[seed] = other.fingerprint
        return found

    def _config(self, model: str) -> RunConfig:
        layers = self.request.layers[model]
        return resolve(model, self.request.data, layers, tuned=not self.request.tuning)

    def _folder(self, name: str) -> Path:
        return self.request.out / folder_name(self.data.dataset.name) / folder_name(name)

    def _searches(self, options: dict[str, Any]) -> dict[str, "Search"]:
        """Each tunable model's search. An ablation without a sweep file shares its parent's."""
        from lecf_bench.tuning.automatic import sweep_for
        from lecf_bench.tuning.search import Search

        searches: dict[str, Search] = {}
        by_folder: dict[Path, Search] = {}
        for model in self.configs:
            layers = [
                {k: v for k, v in x.items() if k != "pooled"} for x in self.request.layers[model]
            ]
            if spec := sweep_for(model, self.request.data, layers):
                folder = self._folder(self.configs[model].label or str(spec.model)) / SWEEP
                if folder not in by_folder:
                    by_folder[folder] = Search(spec, folder, data=self.data, **options)
                searches[model] = by_folder[folder]
        return searches

    def run(self) -> list[Job]:
        waiting, rounds = list(self.configs), [*product(self.request.seeds, self.fingerprints)]
        while waiting:
            for search in dict.fromkeys(self.searches.values()):
                while search.run_next():
                    self._report()
            ready = [m for m in waiting if m not in self.searches or not self.searches[m].is_open()]
            for seed, split in rounds:  # every model gets a result before any gets its second
                for model in ready:
                    self._train(model, seed, split)
            waiting = [model for model in waiting if model not in ready]
            time.sleep(_POLL_SECONDS * bool(waiting and not ready))  # for others' last trials
        return [self.jobs[seed, split, model] for seed, split in rounds for model in self.configs]

    def _tuned(self, model: str) -> RunConfig:
        if model in self.chosen:
            return self.chosen[model]
        search = self.searches[model]
        outcome = search.conclude()
        errors = [trial.error for trial in outcome.trials]
        require(outcome.config is not None, f"No trial finished. {errors[-1]}")
        assert outcome.best and outcome.config
        for sentence in outcome.edges:
            say(f"{model}: {sentence}")
        pooled = {"pooled": self.configs[model].pooled}
        origin = {key: getattr(outcome.config, key) for key in TUNING}
        layers = [*search.spec.files, outcome.best.point | origin | pooled]
        self.chosen[model] = resolve(model, self.request.data, layers, tuned=False)
        return self.chosen[model]

    def _train(self, model: str, seed: int, split: int) -> None:
        request, earlier = self.request, self.jobs.get((seed, split, model))
        if earlier and earlier.status != "busy":
            return
        name, started = self.configs[model].label or model, time.monotonic()

        def seeded(config: RunConfig) -> RunConfig:
            return replace(config, seed=seed, data=replace(config.data, split_seed=split))

        folder = in_benchmark(request.out, self.data.dataset.name, seeded(self.configs[model]))
        try:
            config = self._tuned(model) if model in self.searches else self.configs[model]
            config, fingerprint = seeded(config), self.fingerprints[split]
            record = ensure_run(
                config, folder, fingerprint, force=request.force, wandb=request.wandb
            )
            if record and model in self.searches:
                record = credit_sweep(config, folder, record)
            job = Job(name, seed, folder, "finished" if record else "busy", record)
        except Exception as error:
            job = Job(name, seed, folder, "failed", error=reason(error))
            say(f"{folder}: failed. {job.error}")
        self.jobs[seed, split, model] = replace(job, split=split)
        check_ctrl_c()
        if time.monotonic() - started > _POLL_SECONDS:
            self._report()

    def _report(self) -> None:
        """A run is expected to take as long as its model's other runs, or else as its trials."""
        trials = {search: search.part() for search in self.searches.values()}
        parts = list(trials.values())
        for model in self.configs:
            jobs = [job for (*_, own), job in self.jobs.items() if own == model]
            seconds = [job.record.get("seconds", 0) if job.record else 0.0 for job in jobs]
            guess = trials[self.searches[model]].seconds if model in self.searches else ()
            parts.append(
                Part(seconds, len(self.request.seeds) * self.request.splits - len(jobs), guess)
            )
        say(progress(parts, self.request.workers, "trials and runs" if trials else "runs"))
