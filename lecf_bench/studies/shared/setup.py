"""What a study is given, and how it gets its runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from lecf_bench.data.dataset import Dataset
from lecf_bench.data.load import load_dataset
from lecf_bench.modeling.registry import MODELS, OUTSIDE, model_class
from lecf_bench.reports import rows as grouping
from lecf_bench.reports import runs as finding
from lecf_bench.runs.config import HARDWARE, given_layers, resolve_data
from lecf_bench.runs.records import Record, read_record
from lecf_bench.support.dotted import flatten
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.workers import folder_name, say

Row = dict[str, Any]
METRICS = ("recall@20", "ndcg@20")


@dataclass(frozen=True)
class Setup:
    data: str
    models: Sequence[str]
    """Names or labels. Empty for the study's own choice."""
    seeds: int
    runs: Path
    overrides: Mapping[str, Any]
    force: bool = False
    files: Sequence[str | Path] = ()
    vary: Sequence[str] = ()
    splits: dict[str, None] = field(default_factory=dict)
    """Of the runs that it has used, in words."""
    _told: set[str] = field(default_factory=set)

    @cached_property
    def given(self) -> dict[str, Any]:
        layers = given_layers(self.files, self.overrides)
        return {key: value for layer in layers for key, value in layer.items()}

    def load(self, **changes: Any) -> Dataset:
        settings = {key: value for key, value in self.given.items() if key.startswith("data.")}
        changed = {f"data.{key}": value for key, value in changes.items()}
        return load_dataset(resolve_data(self.data, settings | changed))

    @cached_property
    def dataset(self) -> Dataset:
        return self.load()

    def names(self, own: Sequence[str]) -> list[str]:
        named = self.given.get("model.name")
        return list(self.models or ([named] if named else own))

    def folder(self, name: str) -> Path:
        return self.runs / folder_name(self.dataset.name) / folder_name(name)

    def _earlier(self, name: str) -> Record | None:
        """The first run that `benchmark` or `evaluate` has made under this name."""
        paths = finding.record_files(self.folder(name))
        return read_record(paths[0]) if paths else None

    def model_of(self, name: str) -> str:
        earlier = self._earlier(name)
        return earlier["model"] if earlier else name

    def _settings_of(self, name: str) -> list[dict[str, Any]]:
        """An earlier run's settings, tuned or not, carry over. `--force` keeps only tuned ones."""
        earlier = self._earlier(name)
        if not earlier:
            return []
        require(
            earlier["model"] != OUTSIDE, f"{name} was ranked elsewhere; this study has to train it."
        )
        config = flatten(earlier["config"])
        if self.force and not (config["label"] or config["tuning_trials"]):
            return []
        if name not in self._told:
            self._told.add(name)
            say(f"{name}: starting from the settings of its runs in {self.folder(name)}")
        apart = {*HARDWARE, "seed", "pooled", "model.name"}
        return [{k: v for k, v in config.items() if k not in apart and not k.startswith("data.")}]

    def train(
        self, own: Sequence[str], inside: str = "", changes: Mapping[str, Any] | None = None
    ) -> dict[str, list[Any]]:
        """Each model's finished jobs, for the given models or else the study's `own`."""
        found = [self.train_one(name, inside, changes) for name in self.names(own)]
        return {jobs[0].model: jobs for jobs in found}

    def train_one(
        self, name: str, inside: str = "", changes: Mapping[str, Any] | None = None
    ) -> list[Any]:
        """Runs that are there are used again. Those with `changes` go `inside` a folder."""
        from lecf_bench.benchmark import benchmark

        model = self.model_of(name)
        layers = [*self._settings_of(name), *given_layers(self.files, self.overrides)]
        layers = [self._applicable(model, layer) for layer in layers]
        options: Any = {"out": self.runs / inside, "overrides": changes, "force": self.force}
        jobs = benchmark(self.data, [model], self.seeds, files=layers, **options)
        for job in jobs:
            if job.record is None:
                cause = job.error or "Another process is training it; try again when it ends."
                raise InputError(f"The study needs the run in {job.folder}. {cause}")
            self.splits[job.record["split"]] = None
        return jobs

    def _applicable(self, model: str, layer: dict[str, Any]) -> dict[str, Any]:
        """Less the settings that only other models have. One that no model has is an error."""

        def keys(name: str) -> set[str]:
            return {f"model.{setting.name}" for setting in fields(model_class(name).Settings)}

        lacking = {key for key in layer if key.startswith("model.")} - keys(model)
        others = map(self.model_of, self.models) if self.models else MODELS
        of_others = lacking and lacking & set().union(*(keys(n) for n in others if n != OUTSIDE))
        return {key: value for key, value in layer.items() if key not in of_others}

    def finished(self, name: str) -> grouping.Row:
        """For a study that needs no weights: earlier or shipped runs, or else new ones."""
        shipped = finding.SHIPPED / folder_name(self.dataset.name) / folder_name(name)
        as_it_is = all(key.startswith("data.") or key in HARDWARE for key in self.given)
        for folder in (self.folder(name), shipped) if as_it_is and not self.force else ():
            runs = finding.find_runs(finding.record_files(folder))
            runs = [r for r in runs if r.record["fingerprint"] == self.dataset.fingerprint]
            if rows := grouping.group_rows(runs)[0]:
                say(f"{name}: using {len(rows[0].runs)} run(s) in {folder}")
                self.splits[self.dataset.report["split"]] = None
                return rows[0]
        return row_of(self.train_one(name))


def row_of(jobs: Sequence[Any]) -> grouping.Row:
    return grouping.group_rows(finding.find_runs(job.folder for job in jobs))[0][0]


def over_seeds(figures: Sequence[Mapping[str, float]], metrics: Sequence[str] = METRICS) -> Row:
    """Each metric's mean and standard deviation, in percent. One seed has no deviation."""
    row: Row = {"seeds": len(figures)}
    for metric in metrics:
        values = [100 * one[metric] for one in figures]
        row[metric] = fmean(values) if values else None
        row[f"{metric} sd"] = stdev(values) if len(values) > 1 else None
    return row
