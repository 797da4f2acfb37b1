"""A run's record, and the one place that reads it. Nothing here needs torch."""

import base64
import lzma
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal, TypedDict

from lecf_bench.evaluation.groups import UserFigures, user_columns
from lecf_bench.evaluation.ranks import Ranks
from lecf_bench.runs import migrations
from lecf_bench.runs.config import RunConfig
from lecf_bench.support.errors import InputError, require
from lecf_bench.support.stored import RANKS, RESULT, read_stored


class Started(TypedDict):
    """What every record holds. docs/running.md explains each field."""

    format: int
    status: Literal["running", "finished", "diverged"]
    model: str
    label: str
    data: str
    split: str
    seed: int
    code: str
    fingerprint: str
    split_digest: str
    graph_digest: str
    source_digest: str
    command: str
    config: dict[str, Any]
    versions: dict[str, str]
    hardware: dict[str, Any]


class Trained(TypedDict, total=False):
    valid: dict[str, float]
    best_epoch: int
    epochs: int
    converged: bool
    seconds_per_epoch: float | None
    seconds_per_evaluation: float | None
    seconds_to_best: float
    seconds: float
    peak_memory_mb: float | None


class Record(Started, Trained, total=False):
    error: str
    test: dict[str, float]
    test_users: int
    test_all_users: dict[str, float]
    all_test_users: int
    chosen: list[str]
    """In a refit: the settings that the first run's validation chose."""
    rules: dict[str, int]
    """For a ranking made elsewhere: how often each rule for faulty lists applied."""
    ranks: str
    """In a published record: `ranks.npz`, in base 64."""
    users: dict[str, Any]
    """In its place, for a run of format 1: rounded figures of each user."""


_FINISHED = ("valid", "test", "test_users", "converged", "seconds_per_epoch")


def read_record(path: Path) -> Record:
    """The record in a JSON file or in a run's folder, in today's format."""
    path = path / RESULT if path.is_dir() else path
    record = migrations.record(read_stored(path))
    for key in (*Started.__annotations__, *_FINISHED * (record.get("status") == "finished")):
        require(key in record, f"{path} is not a run's record: it has no '{key}'.")
    config = record["config"]  # settings that came later get their defaults
    for key, default in asdict(RunConfig()).items():
        if key in ("data", "eval"):
            config[key] = default | config.get(key, {})
        elif key != "model_name":
            config.setdefault(key, default)
    return record


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, KeyError, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read the figures of users for {path}: {error}") from error


def read_ranks(path: Path, record: Record) -> Ranks | None:
    """For the `record` that is in the file `path`. A run of format 1 has none."""
    with _reading(path):
        if "ranks" in record:
            return Ranks.from_bytes(base64.b64decode(record["ranks"]))
        stored = "users" not in record and path.with_name(RANKS).exists()
        return Ranks.from_bytes(path.with_name(RANKS).read_bytes()) if stored else None


def read_users(path: Path, record: Record, bounds: list[int] | None = None) -> UserFigures:
    """Each user's test figures. `bounds` sets the groups of a run that has ranks."""
    ranks, means = read_ranks(path, record), record["test"]
    with _reading(path):
        if ranks:
            figures = UserFigures.of(user_columns(ranks, means), ranks.step.cumsum(), bounds)
        else:
            figures = migrations.user_figures(path, record)
    require(
        len(figures.group) == record["test_users"]
        and all(abs(v.mean() - means[k]) < 1e-6 for k, v in figures.columns.items() if k in means),
        f"The figures of users do not add up to the record in {path}.",
    )
    return figures


def with_users(path: Path, record: Record) -> Record:
    """The record with its users' ranks inside, so that it needs no folder."""
    figures, ranks = read_users(path, record), path.with_name(RANKS)
    if "ranks" in record or "users" in record:
        return record
    if ranks.exists():
        return {**record, "ranks": base64.b64encode(ranks.read_bytes()).decode()}
    return {**record, "users": migrations.pack(figures)}
