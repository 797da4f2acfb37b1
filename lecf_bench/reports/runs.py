"""Finding run records, and grouping the seeds of one experiment into a row."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from importlib import resources
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

import numpy as np

from lecf_bench.evaluation.groups import UserFigures
from lecf_bench.modeling.registry import MODELS
from lecf_bench.runs import migrations, records
from lecf_bench.runs.identity import differing, identities
from lecf_bench.support.errors import require
from lecf_bench.support.stored import PUBLISHED, RESULT

SHIPPED = Path(str(resources.files("lecf_bench.leaderboards"))) / "records"


@dataclass(frozen=True, eq=False)
class Run:
    path: Path
    record: records.Record
    yours: bool = False
    """Whether it is a user's run that stands beside the shipped ones."""


def find_runs(paths: Iterable[str | Path], yours: bool = False) -> list[Run]:
    """The records in or under each path. `book/lecf` finds shipped ones if it is not on disk."""
    files: dict[Path, Path] = {}
    for given in map(Path, paths):
        path, shipped = given, SHIPPED / given.as_posix().removeprefix("leaderboards/records/")
        if not path.exists():
            require(shipped.exists(), f"{given} does not exist, here or in the shipped records.")
            path = shipped
        found = [path] if path.is_file() else record_files(path)
        require(bool(found), f"There is no run in {given}.")
        for file in found:
            files.setdefault(file.resolve(), file)
    return [Run(file, records.read_record(file), yours) for file in files.values()]


def record_files(folder: Path) -> list[Path]:
    """Links to folders are followed, each once."""
    found, visited = [], set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        folders[:] = [] if real in visited else sorted(folders)
        if real not in visited:
            found += [Path(parent, n) for n in names if n == RESULT or fnmatch(n, PUBLISHED)]
        visited.add(real)
    return sorted(found)


@dataclass(eq=False)
class Row:
    """Finished runs that differ in nothing but their seed and their hardware."""

    name: str
    split: str
    """Rows with the same one can be compared."""
    settings: dict[str, Any]
    runs: list[Run] = field(default_factory=list)

    @property
    def first(self) -> records.Record:
        return self.runs[0].record

    @property
    def seeds(self) -> list[int]:
        return [run.record["seed"] for run in self.runs]

    @property
    def group(self) -> str:
        entry = MODELS.get(self.first["model"])
        return entry.group if entry else "other"

    @property
    def converged(self) -> bool:
        return all(run.record["converged"] for run in self.runs)

    @property
    def trials(self) -> int | None:
        """The tuning budget; None for a model with nothing to tune."""
        trials = min(run.record["config"]["tuning_trials"] for run in self.runs)
        return trials if set(self.first["config"]["model"]) - {"name"} else None

    @property
    def tuned_elsewhere(self) -> bool:
        """Whether a sweep chose its settings on another split or graph."""
        origins = {run.record["config"]["tuned_on"] for run in self.runs}
        return bool(self.trials and origins - {"", self.first["fingerprint"]})

    def values(self, metric: str, split: Literal["valid", "test"] = "test") -> list[float]:
        return [run.record[split][metric] for run in self.runs if metric in run.record[split]]

    def mean(self, metric: str, split: Literal["valid", "test"] = "test") -> float | None:
        values = self.values(metric, split)
        return fmean(values) if values else None


def user_figures(rows: Sequence[Row]) -> list[UserFigures]:
    """For each row, every user's figures as means over its seeds."""
    found = {run: records.read_users(run.path, run.record) for row in rows for run in row.runs}
    if any("users" in run.record for run in found):
        found |= {
            run: migrations.rounded(figures, run.record["test"])
            for run, figures in found.items()
            if "users" not in run.record
        }
    reference, means = found[rows[0].runs[0]], []
    for row in rows:
        seeds = [found[run] for run in row.runs]
        for run, figures in zip(row.runs, seeds, strict=True):
            require(
                np.array_equal(figures.group, reference.group),
                f"{run.path} and {rows[0].runs[0].path} do not list the same users.",
            )
        shared = [key for key in seeds[0].columns if all(key in s.columns for s in seeds)]
        columns = {key: np.mean([s.columns[key] for s in seeds], 0) for key in shared}
        means.append(UserFigures(reference.bounds, reference.group, columns))
    return means


def splits(runs: Sequence[Run]) -> dict[str, str]:
    """The split behind each fingerprint. One that only format 1 recorded stands for itself."""
    pairs = sorted((run.record["split_digest"], run.record["fingerprint"]) for run in runs)
    return {fingerprint: split or fingerprint for split, fingerprint in pairs}


def group_rows(runs: Iterable[Run]) -> tuple[list[Row], list[str]]:
    """The rows, and a sentence for each run that is in none of them."""
    rows: dict[tuple[Any, ...], Row] = {}
    left_out = []
    runs = sorted(runs, key=lambda run: run.record["seed"])
    split_of = splits(runs)
    for run, settings in zip(runs, identities([run.record["config"] for run in runs]), strict=True):
        record = run.record
        del settings["label"]
        settings["code"] = record["code"]
        what = f"Left out: {record['label']}, seed {record['seed']}, in {run.path.parent}"
        if record["status"] != "finished":
            state = "diverged" if record["status"] == "diverged" else "has not finished"
            left_out.append(f"{what}, which {state}.")
            continue
        name = record["label"] + (" (yours)" if run.yours else "")
        key = (record["fingerprint"], name, json.dumps(settings, sort_keys=True))
        row = rows.setdefault(key, Row(name, split_of[record["fingerprint"]], settings))
        if record["seed"] in row.seeds:
            left_out.append(f"{what}, which repeats the run in {row.runs[-1].path.parent}.")
        else:
            row.runs.append(run)

    for (fingerprint, name, _), row in rows.items():
        namesakes = {key: r for key, r in rows.items() if (r.split, key[1]) == (row.split, name)}
        keys = differing(*(other.settings for other in namesakes.values()))
        shown = [f"{key.removeprefix('model.')}={row.settings.get(key)}" for key in keys]
        if any(key[0] != fingerprint for key in namesakes):
            shown.append(f"graph={row.first['graph_digest'][:8] or fingerprint}")
        row.name += f" ({', '.join(shown)})" if shown else ""
    return list(rows.values()), left_out
