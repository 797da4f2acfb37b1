"""Finding run records."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from importlib import resources
from pathlib import Path

from lecf_bench.evaluation.groups import user_columns
from lecf_bench.evaluation.metrics import parse
from lecf_bench.runs import records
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


def with_metrics(run: Run, keys: Sequence[str]) -> Run:
    """With the figures among `keys` that its stored ranks give."""
    wanted = [
        key for key in keys if key not in run.record.get("test", keys) and parse(key)[0].of_ranks
    ]
    ranks = records.read_ranks(run.path, run.record) if wanted else None
    if not ranks:
        return run
    columns = user_columns(ranks, [key for key in wanted if parse(key)[1] <= ranks.depth])
    more = {key: float(columns[key][ranks.history > 0].mean()) for key in wanted if key in columns}
    return replace(run, record={**run.record, "test": run.record["test"] | more})
