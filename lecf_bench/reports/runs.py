"""Finding run records, and grouping the seeds of one experiment into a row."""

import json
import lzma
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from lecf_bench import records
from lecf_bench.errors import InputError, require
from lecf_bench.registry import MODELS
from lecf_bench.reports.identity import differing, identity
from lecf_bench.reports.users import UserFigures

SHIPPED = Path(str(resources.files("lecf_bench.leaderboards"))) / "records"

_EVERY_RECORD = ("status", "model", "label", "data", "seed", "fingerprint", "config", "command")
_FINISHED = ("valid", "test", "test_users", "converged", "seconds_per_epoch", "hardware")


@dataclass(frozen=True, eq=False)
class Run:
    path: Path
    record: records.Record
    yours: bool = False
    """Whether it is a user's run that stands beside the shipped ones."""

    @property
    def packed(self) -> bool:
        return "users" in self.record

    def users(self, rounded: bool = False) -> UserFigures:
        """`rounded` gives exact figures the precision of packed ones, for comparing the two."""
        source = self.path if self.packed else self.path.with_name(records.USERS)
        try:
            if self.packed:
                figures = UserFigures.unpack(self.record["users"], self.record["test"])
            else:
                figures = UserFigures.read(source)
        except (OSError, ValueError, KeyError, lzma.LZMAError) as error:
            raise InputError(f"Cannot read the figures of users in {source}: {error}") from error
        means = self.record["test"]
        require(
            len(figures.group) == self.record["test_users"]
            and all(
                abs(v.mean() - means[k]) < 1e-6 for k, v in figures.columns.items() if k in means
            ),
            f"The figures of users in {source} do not add up to the run's record.",
        )
        return UserFigures.unpack(figures.pack(), means) if rounded and not self.packed else figures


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
    return [_read(file, yours) for file in files.values()]


def record_files(folder: Path) -> list[Path]:
    return sorted([*folder.rglob(records.RESULT), *folder.rglob("seed[0-9]*.json")])


def _read(path: Path, yours: bool) -> Run:
    record = records.read_record(path)
    for key in _EVERY_RECORD + (_FINISHED if record.get("status") == "finished" else ()):
        require(key in record, f"{path} is not a run's record: it has no '{key}'.")
    return Run(path, record, yours)


@dataclass(eq=False)
class Row:
    """Finished runs that differ in nothing but their seed and their hardware."""

    name: str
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
        config = self.first["config"]
        return config["tuning_trials"] if set(config["model"]) - {"name"} else None

    def values(self, metric: str, split: str = "test") -> list[float]:
        return [run.record[split][metric] for run in self.runs if metric in run.record[split]]

    def mean(self, metric: str, split: str = "test") -> float | None:
        values = self.values(metric, split)
        return fmean(values) if values else None


def user_figures(rows: Sequence[Row]) -> list[UserFigures]:
    """For each row, every user's figures as means over its seeds."""
    rounded = any(run.packed for row in rows for run in row.runs)
    reference, means = rows[0].runs[0].users(), []
    for row in rows:
        seeds = [run.users(rounded) for run in row.runs]
        for run, figures in zip(row.runs, seeds, strict=True):
            require(
                np.array_equal(figures.group, reference.group),
                f"{run.path} and {rows[0].runs[0].path} do not list the same users.",
            )
        columns = {key: np.mean([s.columns[key] for s in seeds], 0) for key in seeds[0].columns}
        means.append(UserFigures(reference.bounds, reference.group, columns))
    return means


def group_rows(runs: Iterable[Run]) -> tuple[list[Row], list[str]]:
    """The rows, and a sentence for each run that is in none of them."""
    rows: dict[tuple[Any, ...], Row] = {}
    left_out = []
    for run in sorted(runs, key=lambda run: run.record["seed"]):
        record, settings = run.record, identity(run.record["config"])
        del settings["label"]
        what = f"Left out: {record['label']}, seed {record['seed']}, in {run.path.parent}"
        if record["status"] != "finished":
            state = "diverged" if record["status"] == "diverged" else "has not finished"
            left_out.append(f"{what}, which {state}.")
            continue
        name = record["label"] + (" (yours)" if run.yours else "")
        key = (record["fingerprint"], name, json.dumps(settings, sort_keys=True))
        row = rows.setdefault(key, Row(name, settings))
        if record["seed"] in row.seeds:
            left_out.append(f"{what}, which repeats the run in {row.runs[-1].path.parent}.")
        else:
            row.runs.append(run)

    for (fingerprint, name, _), row in rows.items():
        namesakes = [
            other.settings for key, other in rows.items() if key[:2] == (fingerprint, name)
        ]
        if keys := differing(*namesakes):
            shown = (f"{key.removeprefix('model.')}={row.settings.get(key)}" for key in keys)
            row.name += f" ({', '.join(shown)})"
    return list(rows.values()), left_out
