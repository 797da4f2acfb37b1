"""A run's folder: choosing it, locking it, and replacing a finished run without risking it."""

import itertools
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lecf_bench.runs.config import RunConfig
from lecf_bench.runs.records import read_record
from lecf_bench.support.errors import require
from lecf_bench.support.stored import CONFIG, RESULT, RUN_FILES
from lecf_bench.support.workers import claim, folder_name

CONTINUED = "continued"
"""The subfolder in which a finished run trains on. Its files move up once it has finished too."""


def new_folder(parent: Path, stem: str) -> Path:
    for number in itertools.count(1):
        folder = parent / (stem if number == 1 else f"{stem}-{number}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return folder


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    with claim(folder / ".lock") as mine:
        require(mine, f"Another process is training in {folder}.")
        for leftover in folder.glob(".*.partial"):
            leftover.unlink()
        yield


def is_finished(folder: Path) -> bool:
    return (folder / RESULT).exists() and read_record(folder)["status"] == "finished"


def adopt_continuation(folder: Path) -> None:
    """The record moves last, so that after a crash this can be done again."""
    for name in RUN_FILES:
        if (folder / CONTINUED / name).exists():
            (folder / CONTINUED / name).replace(folder / name)
    shutil.rmtree(folder / CONTINUED)


def clear(folder: Path) -> None:
    """Remove a run's own files, the record first."""
    shutil.rmtree(folder / CONTINUED, ignore_errors=True)
    for name in reversed(RUN_FILES):
        (folder / name).unlink(missing_ok=True)


def in_benchmark(out: Path, data: str, config: RunConfig) -> Path:
    """OUT/DATA/MODEL/seedN, or OUT/DATA/MODEL/splitK/seedN for a run that is pooled."""
    model = out / folder_name(data) / folder_name(config.label or config.model_name)
    return model / (f"split{config.data.split_seed}" * config.pooled) / f"seed{config.seed}"


def require_unused(folder: Path) -> None:
    """Someone's own users.tsv or data.npz must not make way for a run's."""
    require(
        not (folder / CONFIG).exists(),
        f"{folder} already holds a run. Choose another --out, or use --resume {folder}.",
    )
    for name in RUN_FILES:
        require(not (folder / name).exists(), f"{folder} holds {name}. Choose another --out.")
